<launch>
  <!-- Plays a video or a webcam into the simulation, and shows the person beside the robot. -->
  <arg name="video" default="" description="A video file; empty for the demo clip"/>
  <arg name="camera" default="-1" description="A webcam's number, in place of a video"/>
  <arg name="out" default="" description="A video file to write"/>
  <arg name="overwrite" default="false" description="Replace that file if it exists"/>
  <arg name="headless" default="false" description="Open no window"/>
  <arg name="body" default="false" description="Sense ECG and EDA, if any arrive"/>

  <include file="$(dirname)/sim.launch.xml">
    <arg name="window" value="false"/>
    <arg name="log_level" value="warn"/>
  </include>
  <node pkg="affect_lab" exec="demo" output="screen" on_exit="shutdown">
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <param name="video" value="$(var video)" type="str"/>
    <param name="camera" value="$(var camera)"/>
    <param name="out" value="$(var out)" type="str"/>
    <param name="overwrite" value="$(var overwrite)"/>
    <param name="headless" value="$(var headless)"/>
    <remap from="image" to="$(var image)"/>
  </node>
</launch>
