<?xml version="1.0"?>
<package format="3">
  <name>affect_mimicry</name>
  <version>0.1.0</version>
  <description>The iCub's face and neck from generated facial actions, over YARP</description>
  <maintainer email="maintainers@example.org">The affective-mimicry maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>affect_core</exec_depend>
  <exec_depend>affect_msgs</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>std_msgs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
