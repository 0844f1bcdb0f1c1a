"""What a raw face frame does to the LEDs and lids of a classic or an RFE head."""

import re
from dataclasses import dataclass, replace
from typing import Any

KINDS = ("classic", "rfe")

# Both kinds are held as RFE masks: 20 LEDs a part, one bit each.
ALL_LEDS = 0xFFFFF
ARCH, INNER_RAISED, LEVEL, LOWERED = 0x11111, 0x22222, 0x44444, 0x88888
FLAT, SMILE, FROWN, OPEN = 0x40640, 0x45645, 0x70670, 0xAE9AE

# The LEDs behind each bit of a classic frame, lowest bit first.
CLASSIC_BROW = (LOWERED, LEVEL, INNER_RAISED, ARCH)
CLASSIC_MOUTH = (0x01001, 0x04004, 0x8A98A, FLAT, 0x20020, 0x10010)

# Left brow, right brow and mouth of each RFE expression number.
RFE_EXPRESSIONS = (
    (INNER_RAISED, INNER_RAISED, FLAT),
    (INNER_RAISED, INNER_RAISED, SMILE),
    (LEVEL, LEVEL, FROWN),
    (ARCH, ARCH, OPEN),
    (LOWERED, LOWERED, FROWN),
    (LOWERED, LOWERED, SMILE),
    (INNER_RAISED, INNER_RAISED, FROWN),
    (INNER_RAISED, LOWERED, FROWN),
)
COLOURS = (
    *("black", "white", "red", "lime", "blue", "yellow", "cyan", "magenta"),
    *("silver", "gray", "maroon", "olive", "green", "purple", "teal", "navy"),
)
BRIGHTEST = 5
LIDS_SHUT, LIDS_OPEN = 0x24, 0x48

_PARTS = {"L": "left_brow", "R": "right_brow", "M": "mouth"}


@dataclass(frozen=True)
class Leds:
    """One brow, or the mouth."""

    mask: int
    colour: str = "red"
    brightness: int = 3


@dataclass(frozen=True)
class Face:
    """What the frames so far have asked for. Sides are the robot's own."""

    left_brow: Leds = Leds(LEVEL)
    right_brow: Leds = Leds(LEVEL)
    mouth: Leds = Leds(FLAT)
    lids: float = 1.0  # 0 is shut and 1 is open.


def apply(face: Face, frame: str, kind: str) -> Face:
    """The face after one frame. A frame that this kind of head does not take changes nothing."""
    if kind == "rfe" and re.fullmatch("Z[0-9A-F]{36}", frame):
        return _whole_face(face, frame[1:])
    if not re.fullmatch("[A-Z][0-9A-F]{2}", frame):
        return face
    return (_rfe if kind == "rfe" else _classic)(face, frame[0], int(frame[1:], 16))


def _classic(face: Face, letter: str, value: int) -> Face:
    if letter == "S":
        opening = (value - LIDS_SHUT) / (LIDS_OPEN - LIDS_SHUT)
        return replace(face, lids=min(max(opening, 0.0), 1.0))
    if letter not in _PARTS:
        return face
    segments = CLASSIC_MOUTH if letter == "M" else CLASSIC_BROW
    return _light(face, letter, mask=sum(m for bit, m in enumerate(segments) if value >> bit & 1))


def _rfe(face: Face, letter: str, value: int) -> Face:
    for index, part in enumerate(_PARTS):
        if letter in (part, "E") and value < len(RFE_EXPRESSIONS):
            face = _light(face, part, mask=RFE_EXPRESSIONS[value][index])
        elif letter == "C" and value < len(COLOURS):
            face = _light(face, part, colour=COLOURS[value])
        elif letter == "B" and value <= BRIGHTEST:
            face = _light(face, part, brightness=value)
    return face


def _whole_face(face: Face, digits: str) -> Face:
    for index, part in enumerate(_PARTS):
        colour, brightness, *mask = bytes.fromhex(digits[12 * index : 12 * index + 12])
        if colour < len(COLOURS) and brightness <= BRIGHTEST:
            lit = int.from_bytes(mask) & ALL_LEDS
            face = _light(face, part, mask=lit, colour=COLOURS[colour], brightness=brightness)
    return face


def _light(face: Face, part: str, **changes: Any) -> Face:
    name = _PARTS[part]
    return replace(face, **{name: replace(getattr(face, name), **changes)})
