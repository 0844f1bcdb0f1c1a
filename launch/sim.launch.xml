<launch>
  <!-- The pipeline and the simulated iCub, on a YARP name server of their own. -->
  <arg name="yarp_port" default="10942" description="The name server's port"/>
  <arg name="window" default="true" description="Show the simulated head, if there is a display"/>
  <arg name="neck" default="true" description="Move the neck"/>
  <arg name="eyelids" default="true" description="Move the eyelids"/>
  <arg name="log_level" default="info" description="Of the simulator"/>
  <let name="name_server" value="127.0.0.1:$(var yarp_port)"/>

  <executable name="yarpserver" output="log" on_exit="shutdown"
              cmd="yarpserver --ip 127.0.0.1 --socket $(var yarp_port) --write --silent">
    <!-- Under this name it neither replaces a lab's name server nor answers in its place. -->
    <env name="YARP_NAMESPACE" value="/affect_sim"/>
  </executable>
  <include file="$(dirname)/pipeline.launch.xml"/>
  <node pkg="affect_sim" exec="simulator" output="screen" on_exit="shutdown"
        ros_args="--log-level $(var log_level)">
    <param from="$(var config)"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <param name="head" value="$(var head)" type="str"/>
    <param name="window" value="$(var window)"/>
    <param name="name_server" value="$(var name_server)" type="str"/>
  </node>
</launch>
