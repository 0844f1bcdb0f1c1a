"""An iCub head in MuJoCo, behind the iCub simulator's YARP ports."""
