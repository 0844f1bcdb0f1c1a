# An estimate of displayed affect, not of what a person feels. One message for each Face; with no
# camera, one for each Body.

std_msgs/Header header  # The image's own.
bool face               # Whether a usable face was seen.
float64 evidence_age_s  # Since anything was measured, or infinity. Above 0, this is a prediction.

float64 valence         # Posterior mean, -1 to 1.
float64 arousal
float64[4] covariance   # Row-major, valence first.
float64[2] valence_band # The 5% and 95% points of the posterior, which need not be Gaussian.
float64[2] arousal_band

# Facial actions, ordered as in Face.
float32[] actions           # The emotional face that the model generates: no blinks, no speech.
float32[] predicted_actions # What it expected to measure, before it saw this frame.
float32[] corrected_actions # That prediction, corrected by the measurement.
float32[3] pose             # The head's pose, as in Face; zero without a face.

# For the visceromotor node, which must load the same model: n means, then n variances.
float32[] rr_drive
float32[] eda_drive
