# One second of a simulated signal, at 40 Hz. Empty if the model has no branch for it.

float32[] sample  # One draw from the model.
float32[] mean
float32[] low     # The 5% and 95% points.
float32[] high
