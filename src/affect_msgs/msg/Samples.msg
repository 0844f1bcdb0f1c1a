# Consecutive samples of one body signal. A message may hold any number of them.

std_msgs/Header header  # The stamp is the first sample's.
float64 rate            # Samples a second: from 100 for ECG, from 4 for EDA.

# ECG: mV (also if empty), uV or V. EDA: uS (also if empty), nS, mS, S, Ohm, kOhm or MOhm.
# In place of ECG: bpm for a pulse rate, or ms or s for RR intervals, which need no rate and are
# stamped with the beat that ends the first one.
string unit

float32[] values        # NaN marks a lost sample.
