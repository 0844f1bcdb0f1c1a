"""A `Command` as the raw frames that an iCub's face board reads."""

from affect_mimicry.command import Command

HEADS = ("classic", "rfe")
SIMULATOR_LIDS = (0x24, 0x48)  # Shut and open. Every real head has a range of its own.

# A classic head reads a bit mask for each part; an RFE head's `Z` frame has one bit for each LED.
_CLASSIC = {
    **{"arch": "08", "inner_raised": "04", "level": "02", "lowered": "01"},
    **{"flat": "08", "smile": "0B", "frown": "38", "open": "16"},
}
_RFE = {
    **{"arch": "00011111", "inner_raised": "00022222", "level": "00044444", "lowered": "00088888"},
    **{"flat": "00040640", "smile": "00045645", "frown": "00070670", "open": "000AE9AE"},
}
_WHITE_AT_USUAL_BRIGHTNESS = "0103"


def encode(command: Command, head: str, lids: tuple[int, int] | None = None) -> list[str]:
    """The whole face, the most telling part first. Without their range, the lids are left alone."""
    if head == "rfe":  # One frame, since the serial link drops bursts. Its lids are a motor.
        shapes = (command.left_brow, command.right_brow, command.mouth)
        return ["Z" + "".join(_WHITE_AT_USUAL_BRIGHTNESS + _RFE[shape] for shape in shapes)]
    parts = {"M": command.mouth, "L": command.left_brow, "R": command.right_brow}
    frames = [letter + _CLASSIC[shape] for letter, shape in parts.items()]
    if lids:
        shut, wide = lids
        frames.append(f"S{round(shut + (wide - shut) * min(max(command.eyelids, 0), 1)):02X}")
    return frames
