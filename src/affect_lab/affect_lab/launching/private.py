"""Run one of our launch files apart from the user's own ROS and YARP."""

import os
import tempfile
from collections.abc import Mapping

from affect_lab.launching import description, supervisor


def run_privately(launch: str, given: Mapping[str, str]) -> int:
    with tempfile.TemporaryDirectory(prefix=f"affect-{launch}-") as folder:
        # Nothing of a lab's ROS or YARP set-up applies, and nothing is written to it.
        for name in [name for name in os.environ if name.startswith(("ROS_", "YARP_NAME"))]:
            del os.environ[name]
        os.environ.update(
            YARP_CONFIG_HOME=folder,
            ROS_LOG_DIR=folder,
            ROS_DOMAIN_ID=str(77 + os.getpid() % 24),
            ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST",
            RCUTILS_CONSOLE_OUTPUT_FORMAT="{name}: {message}",
        )
        return supervisor.supervise(description.read(description.locate(launch), given))
