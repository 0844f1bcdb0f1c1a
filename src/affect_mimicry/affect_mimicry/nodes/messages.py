"""`Command` as its message."""

from typing import Any

import numpy as np
from affect_msgs.msg import RobotCommand

from affect_mimicry.command import Command


def command_to_message(header: Any, command: Command) -> Any:
    return RobotCommand(
        header=header,
        left_brow=command.left_brow,
        right_brow=command.right_brow,
        mouth=command.mouth,
        eyelids=command.eyelids,
        neck=np.radians(command.neck_deg),
    )
