"""The iCub's face and neck from generated facial actions, over YARP."""
