<launch>
  <!-- From a camera topic and body signals to an iCub's YARP ports. Other files include it. -->
  <arg name="image" default="image_raw" description="The camera's topic"/>
  <arg name="compressed" default="false" description="Read JPEG or PNG from IMAGE/compressed"/>
  <arg name="body" default="true" description="Sense ECG and EDA, if any arrive"/>
  <arg name="model" default="" description="A file from `affect train`; empty for the packaged one"/>
  <arg name="preset" default="" description="`paper` for the published model and its printed loop"/>
  <arg name="head" default="classic" description="The kind of face board: classic or rfe"/>
  <arg name="neck" default="false" description="Move the neck"/>
  <arg name="eyelids" default="false" description="Move the eyelids"/>
  <arg name="name_server" default="" description="YARP's, as host:port; empty for its own setting"/>
  <arg name="record" default="" description="A new folder, for a bag of the outputs"/>
  <arg name="record_images" default="false" description="Put the camera's images in it too"/>
  <arg name="config" default="$(find-pkg-share affect_lab)/config/affect.yaml" description="Parameter file"/>
  <arg name="use_sim_time" default="false" description="Take the time from /clock"/>

  <node pkg="affect_perception" exec="perception" output="screen" on_exit="shutdown">
    <param from="$(var config)"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <param name="compressed" value="$(var compressed)"/>
    <remap from="image" to="$(var image)"/>
  </node>
  <node pkg="affect_perception" exec="body" output="screen" on_exit="shutdown" if="$(var body)">
    <param from="$(var config)"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
  </node>
  <node pkg="affect_core" exec="core_affect" output="screen" on_exit="shutdown">
    <param from="$(var config)"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <param name="model" value="$(var model)" type="str"/>
    <param name="preset" value="$(var preset)" type="str"/>
  </node>
  <node pkg="affect_core" exec="visceromotor" output="screen" on_exit="shutdown">
    <param from="$(var config)"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <param name="model" value="$(var model)" type="str"/>
    <param name="preset" value="$(var preset)" type="str"/>
  </node>
  <node pkg="affect_mimicry" exec="mimicry" output="screen" on_exit="shutdown">
    <param from="$(var config)"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <param name="head" value="$(var head)" type="str"/>
    <param name="neck" value="$(var neck)"/>
    <param name="eyelids" value="$(var eyelids)"/>
    <param name="name_server" value="$(var name_server)" type="str"/>
  </node>
  <!-- The slashes are for Jazzy, which finds '' equal to nothing, not even itself. -->
  <node pkg="affect_lab" exec="recorder" output="screen" on_exit="shutdown"
        if="$(not-equals '/$(var record)' '/')">
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <param name="bag" value="$(var record)" type="str"/>
    <param name="images" value="$(var record_images)"/>
    <param name="compressed" value="$(var compressed)"/>
    <remap from="image" to="$(var image)"/>
  </node>
</launch>
