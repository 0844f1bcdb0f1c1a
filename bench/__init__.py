"""Every target beside its peer, measured in one run."""
