# The coming second of a typical body with the estimated affect.
# This is a simulation. It does not measure the person.

std_msgs/Header header  # The start of the second.
SimulatedSignal heart_rate_bpm
float32[] beats_s       # When the sample's heart beats, from the start of the second.
SimulatedSignal eda_phasic_us
float32[] eda_level     # Skin conductance over its usual level: median, 5% and 95% points.
