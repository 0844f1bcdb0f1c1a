"""Recordings of ECG, beats and EDA, as devices export them."""
