# The last 4 s of one measured body signal.

bool present        # False: no sensor, and the fields below are empty or zero.
float32 value       # The latest RR interval in seconds, or phasic EDA in microsiemens.
float32 quality     # 0 (unusable) to 1.
float32[] wavelets  # The db3 approximation of the window, z-scored for this person: 14 values.
float32[] slow      # Levels and trends over 2 to 100 s, z-scored for this person.
string fault        # Empty, or why the channel must be left out. The numbers are then NaN.
