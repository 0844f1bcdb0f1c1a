<?xml version="1.0"?>
<package format="3">
  <name>affect_core</name>
  <version>0.1.0</version>
  <description>Valence and arousal from face and body, through a deep Gaussian process</description>
  <maintainer email="maintainers@example.org">The affective-mimicry maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>affect_msgs</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pywt</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-threadpoolctl</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
