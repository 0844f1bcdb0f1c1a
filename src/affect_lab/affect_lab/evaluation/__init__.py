"""Scores on people that a model never saw, and the pages that report them."""
