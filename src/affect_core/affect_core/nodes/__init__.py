"""ROS 2 nodes: the only code here that imports rclpy."""
