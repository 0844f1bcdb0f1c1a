# What a corpus's raters gave for one moment. Nothing in the graph reads it.

std_msgs/Header header  # When it was given: the raters' lag is not taken off.
float64 valence         # -1 to 1.
float64 arousal
