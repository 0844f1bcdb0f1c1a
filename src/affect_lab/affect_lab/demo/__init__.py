"""The demo: a person beside the robot, through the ROS graph or in one process."""
