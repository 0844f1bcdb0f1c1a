"""What ./run needs. It runs on the user's own Python, with the standard library alone."""
