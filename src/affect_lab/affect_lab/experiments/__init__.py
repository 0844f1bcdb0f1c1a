"""The papers' experiments. Each has a `run` that returns the parts of its report."""
