"""Valence and arousal from face and body, through a deep Gaussian process."""
