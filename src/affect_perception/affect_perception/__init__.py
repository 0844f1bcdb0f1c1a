"""Facial actions and head pose from images; body signals from ECG and EDA."""
