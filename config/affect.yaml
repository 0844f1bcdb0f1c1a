# Every parameter that is not a launch argument, at its default. Copy this file and pass
# config:=FILE. docs/ros.md lists the launch arguments and the topics.

/**/perception:
  ros__parameters:
    predict: true  # Spare the mesh in frames where the face has only drifted.

/**/mimicry:
  ros__parameters:
    face_gain: 1.0  # 0 to 3. Below 1, the robot answers only strong expressions.
    neck_gain: 0.8  # 0 to 1.5. Degrees of the neck for each degree of the person's head.
    mirror: true    # Turn and lean as a reflection does; false, to the robot's own side.
    resend_s: 1.0   # 0 to 60. The whole face is sent again this often, in case a frame was lost.
    robot: icubSim  # First part of the YARP ports' names.

/**/body:
  ros__parameters:
    patience: 2.0       # Seconds that one lead waits for the other; more than a message spans.
    lsl_ecg: ""         # Name or type of an LSL stream to read in place of the topic.
    lsl_ecg_channel: 0
    lsl_ecg_unit: ""    # In place of the unit that the stream states.
    lsl_eda: ""
    lsl_eda_channel: 0
    lsl_eda_unit: ""

/**/visceromotor:
  ros__parameters:
    seed: 0  # Of the simulated signals.

/**/simulator:
  ros__parameters:
    rate_hz: 30.0   # 1 to 100. The most pictures and joint states a second.
    robot: icubSim
