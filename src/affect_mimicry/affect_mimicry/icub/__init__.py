"""The YARP client. Each link runs on its own thread, so a stalled robot stalls nothing else."""
