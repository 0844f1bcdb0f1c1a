"""The part of a bag that is played, in the form that the graph takes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from affect_lab.bags import Wanted
from affect_lab.bags.messages import (
    COMPRESSED_IMAGE,
    NANOSECONDS,
    RATING,
    RAW_IMAGE,
    image_data,
    stamp_ns,
    with_stamp,
)
from affect_lab.bags.reader import Bag, Message
from affect_lab.bags.topics import choose
from affect_perception.image_messages import decode


class Playback:
    """Checks the topics, the span and the first frame, so that a fault shows before any node does.

    Args:
        start_s, end_s: From the bag's first message; an end of 0 is the bag's own.

    Attributes:
        roles: For each topic played: "image", "ecg", "eda" or "ratings".
        compressed: Whether the bag's images are.
    """

    def __init__(self, bag: Bag, wanted: Wanted, start_s: float = 0, end_s: float = 0) -> None:
        self._bag, self.roles = bag, choose(bag, wanted)
        if bag.kinds.get("/ratings") == RATING:
            self.roles["/ratings"] = "ratings"
        self._end_ns = bag.end_ns
        if end_s:
            self._end_ns = min(bag.end_ns, bag.start_ns + round(end_s * NANOSECONDS))
        self.start_ns = self.position_ns(start_s)
        self.compressed = any(bag.kinds[topic] == COMPRESSED_IMAGE for topic in self.roles)
        if not any(self.messages(self.start_ns)):
            raise ValueError(f"{bag.path}: has nothing to play from {start_s:g} s")
        for topic in (topic for topic, role in self.roles.items() if role == "image"):
            first = next(bag.messages([topic]))
            try:
                decode(first.fields())
            except ValueError as error:
                raise ValueError(f"{bag.path}: {topic}: {error}") from error

    def position_ns(self, offset_s: float) -> int:
        """The logged time that lies `offset_s` into the bag."""
        length_s = (self._end_ns - self._bag.start_ns) / NANOSECONDS
        if not 0 <= offset_s <= length_s:
            raise ValueError(
                f"{self._bag.path}: {offset_s:g} s is outside the 0 to {length_s:g} s played"
            )
        return self._bag.start_ns + round(offset_s * NANOSECONDS)

    def messages(self, from_ns: int) -> Iterator[Message]:
        whole = from_ns == self._bag.start_ns  # Only then can the bag tell that it is cut short.
        found = self._bag.messages(self.roles, None if whole else from_ns)
        return takewhile(lambda each: each.logged_ns <= self._end_ns, found)


def in_form(frame: Message, compressed: bool) -> Message:
    """The frame as a `CompressedImage` or an `Image`, with no further loss."""
    kind, form = (COMPRESSED_IMAGE, "png") if compressed else (RAW_IMAGE, "raw")
    if frame.kind == kind:
        return frame
    data = with_stamp(image_data(0, decode(frame.fields()), form), stamp_ns(frame.data))
    return replace(frame, kind=kind, data=data)
