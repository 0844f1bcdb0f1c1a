"""Pictures: the demo's dashboard, generated faces, and figures."""
