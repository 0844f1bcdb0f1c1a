# What perception found in one image. One message for each image processed, face or not.

std_msgs/Header header  # The image's own.
bool present            # False: no face, and the fields below are empty or zero.

uint32 track            # Changes when the face may be another person's.
string tracker          # Names the weights and the fit. A model refuses another tracker.
float32 confidence      # That this is a face, 0 to 1.
float32[] landmarks     # 468 points of x, y, z in pixels, in MediaPipe's order; z grows away.
float32[] shape         # Identity: 14 shape units, in standard deviations.

# Yaw, pitch and roll in radians; zero faces the camera. Positive: the person turns to their own
# left, looks up, and leans to their own right.
float32[3] pose

# Action units 1 2 4 5 6 7 9 10 12 15 20 23 26 45: 0 at rest, about 1 at their fullest.
float32[] actions

# Shares of neutral, happiness, surprise, sadness, anger, disgust, fear and contempt.
float32[] appearance
