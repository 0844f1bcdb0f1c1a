<launch>
  <!-- A bag into the simulation, under simulated time. With no bag, it waits for an outside
       `ros2 bag play` that publishes /clock. -->
  <arg name="bag" default="" description="A rosbag2 folder, or an .mcap, .db3 or .bag file"/>
  <arg name="rate" default="1.0" description="Seconds of the bag for each real one: 0.01 to 100"/>
  <arg name="loop" default="false" description="Start again at the end"/>
  <arg name="start" default="0.0" description="Begin this many seconds into the bag"/>
  <arg name="end" default="0.0" description="Stop this many seconds into it; 0 for its end"/>
  <arg name="image_topic" default="" description="In the bag, if it has several; or `none`"/>
  <arg name="ecg_topic" default="" description="The same for ECG, RR or pulse"/>
  <arg name="eda_topic" default="" description="The same for EDA"/>
  <arg name="compressed" default="true" description="Read IMAGE/compressed, as `affect bag` writes"/>
  <arg name="use_sim_time" default="true" description="Take the time from /clock"/>

  <include file="$(dirname)/sim.launch.xml"/>
  <node pkg="affect_lab" exec="player" output="screen" on_exit="shutdown"
        if="$(not-equals '/$(var bag)' '/')">
    <!-- It is the source of /clock, so it alone keeps real time. -->
    <param name="use_sim_time" value="false"/>
    <param name="bag" value="$(var bag)" type="str"/>
    <param name="rate" value="$(var rate)"/>
    <param name="loop" value="$(var loop)"/>
    <param name="start" value="$(var start)"/>
    <param name="end" value="$(var end)"/>
    <param name="image_topic" value="$(var image_topic)" type="str"/>
    <param name="ecg_topic" value="$(var ecg_topic)" type="str"/>
    <param name="eda_topic" value="$(var eda_topic)" type="str"/>
    <param name="compressed" value="$(var compressed)"/>
    <param name="body" value="$(var body)"/>
    <param name="recorded" value="$(not-equals '/$(var record)' '/')"/>
    <remap from="image" to="$(var image)"/>
  </node>
</launch>
