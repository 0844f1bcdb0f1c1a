<?xml version="1.0"?>
<package format="3">
  <name>affect_perception</name>
  <version>0.1.0</version>
  <description>Facial actions and head pose from images; body signals from ECG and EDA</description>
  <maintainer email="maintainers@example.org">The affective-mimicry maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>affect_core</exec_depend>
  <exec_depend>affect_msgs</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>python3-flatbuffers</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-platformdirs</exec_depend>
  <exec_depend>python3-pywt</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
