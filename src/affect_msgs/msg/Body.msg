# Measured body signals, once a second.

std_msgs/Header header  # The stamp is the window's end: a whole second of the input's clock.
BodyChannel rr
BodyChannel eda
