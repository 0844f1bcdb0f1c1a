<?xml version="1.0"?>
<package format="3">
  <name>affect_sim</name>
  <version>0.1.0</version>
  <description>An iCub head in MuJoCo, behind the iCub simulator's YARP ports</description>
  <maintainer email="maintainers@example.org">The affective-mimicry maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-opengl</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-tk</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
