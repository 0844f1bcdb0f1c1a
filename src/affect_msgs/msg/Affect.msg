# An estimate of displayed affect, not of what a person feels. One message for each Face.

std_msgs/Header header  # The image's own.
bool face               # False: no usable face, so the estimate is a prediction.

float64 valence         # Posterior mean, -1 to 1.
float64 arousal
float64[4] covariance   # Row-major, valence first.
float64[2] valence_band # The 5% and 95% points of the posterior, which need not be Gaussian.
float64[2] arousal_band

float32[] actions       # The facial actions that the model generates, ordered as in Face.
float32[3] pose         # The head's pose, as in Face; zero without a face.
