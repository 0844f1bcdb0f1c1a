"""`Body` to and from its message."""

from typing import Any

import numpy as np
from affect_msgs import msg

from affect_core.nodes.support import set_stamp
from affect_core.types import Body, BodyChannel


def body_to_message(time_s: float, body: Body) -> Any:
    """The message for the window that ends at `time_s`."""
    message = msg.Body(rr=_channel_to_message(body.rr), eda=_channel_to_message(body.eda))
    set_stamp(message.header.stamp, time_s)
    return message


def body_from_message(message: Any) -> Body:
    """The message's channels; its time is in its header."""
    return Body(_channel_from_message(message.rr), _channel_from_message(message.eda))


def _channel_to_message(channel: BodyChannel | None) -> Any:
    if channel is None:
        return msg.BodyChannel()
    return msg.BodyChannel(
        present=True,
        value=channel.value,
        quality=channel.quality,
        wavelets=channel.wavelets.tolist(),
        slow=channel.slow.tolist(),
        fault=channel.fault,
    )


def _channel_from_message(message: Any) -> BodyChannel | None:
    if not message.present:
        return None
    wavelets, slow = np.array(message.wavelets, np.float32), np.array(message.slow, np.float32)
    return BodyChannel(message.value, message.quality, wavelets, slow, message.fault)
