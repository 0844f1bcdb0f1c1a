<?xml version="1.0"?>
<package format="3">
  <name>affect_lab</name>
  <version>0.1.0</version>
  <description>The affect command, launch files, training and evaluation</description>
  <maintainer email="maintainers@example.org">The affective-mimicry maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>affect_core</exec_depend>
  <exec_depend>affect_mimicry</exec_depend>
  <exec_depend>affect_msgs</exec_depend>
  <exec_depend>affect_perception</exec_depend>
  <exec_depend>affect_sim</exec_depend>
  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>launch_xml</exec_depend>
  <exec_depend>python3-av</exec_depend>
  <exec_depend>python3-matplotlib</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-pandas</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-threadpoolctl</exec_depend>
  <exec_depend>python3-tqdm</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
