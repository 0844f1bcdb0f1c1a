"""A bag's messages as what the stages take: frames, and a window of the body each second."""

import logging
import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from affect_core.stage import STALE_BODY_S
from affect_core.types import Body, Image
from affect_lab.bags import Wanted
from affect_lab.bags.reader import Bag, Message
from affect_lab.bags.topics import choose
from affect_perception.body.chunks import add_chunk, chunk_from_message
from affect_perception.body.sensing import BodySensing
from affect_perception.image_messages import decode

log = logging.getLogger(__name__)

type Windows = list[tuple[float, Body]]


def windows_after(sensing: BodySensing, lead: str, message: Message) -> Windows:
    """The seconds that this message completes, as the `body` node would publish them."""
    add_chunk(sensing, lead, chunk_from_message(message.stamp_s, message.fields()))
    return sensing.step()


def steps(path: Path, wanted: Wanted) -> Iterator[tuple[int, float, Image | None, Windows]]:
    """Each frame's number, stamp and pixels, with the body's windows since the last frame.

    With no camera, each window is a step. A bad message is passed over, and reported at the end.
    """
    with Bag(path) as bag:
        roles = choose(bag, wanted)
        sensing, number, gap_s = BodySensing(), 0, math.inf
        windows: Windows = []
        bad: Counter[str] = Counter()
        causes: dict[str, str] = {}
        for message in bag.messages(roles):
            role, time_s = roles[message.topic], message.stamp_s
            try:
                if role == "image":
                    number += 1
                    yield number - 1, time_s, decode(message.fields()), windows
                    gap_s = min([gap_s, *(abs(time_s - end_s) for end_s, _ in windows)])
                    windows = []
                else:
                    # Older ones would be stale, and must not pile up while the camera is silent.
                    windows = windows[-64:] + windows_after(sensing, role, message)
            except ValueError as error:
                bad[message.topic] += 1
                causes.setdefault(message.topic, str(error))
            if "image" not in roles.values():
                for window in windows:
                    yield number, window[0], None, [window]
                    number += 1
                windows = []
        if STALE_BODY_S < gap_s < math.inf:
            log.warning("%s: the body is left out: its stamps are not on the camera's clock", path)
        if bad:
            faults = (
                f"{count} of {bag.counts[topic]} messages on {topic} are unusable ({causes[topic]})"
                for topic, count in bad.items()
            )
            raise ValueError(f"{path}: {'; '.join(faults)}")
        if not number:
            raise ValueError(f"{path}: its signals last less than a second")
