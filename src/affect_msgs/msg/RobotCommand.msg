# What mimicry wants the robot to show. One message for each Affect.

std_msgs/Header header  # The image's own. Its stamp is the envelope of the YARP face frames too.

string left_brow        # The robot's own left: level, arch, inner_raised or lowered.
string right_brow
string mouth            # flat, smile, frown or open.
float64 eyelids         # 0 shut, 1 open.

# Pitch, roll and yaw in radians, with the iCub's signs: up, to its right, to its left.
float64[3] neck
