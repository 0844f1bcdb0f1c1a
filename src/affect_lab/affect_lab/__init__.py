"""The affect command, launch files, training and evaluation."""
