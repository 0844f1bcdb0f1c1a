"""The head as a YARP 3 control board: the requests on `rpc:i`, and the text of the state streams.

YARP's own fakeMotionControl will not do: it jumps to a target at any speed, past any limit, and
never reports a motion done. Nothing here imports YARP; Bottles are lists going in, text going out.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from affect_sim.joints import FASTEST_DEG_S, LIMITS_DEG, Joint

PROTOCOL = "1 9 0"
FAIL = "[fail]"
POWERED = {"pos": True, "idl": False, "fidl": False}
STIFF = "stif"


def _mode(joint: Joint) -> str:
    return "pos" if joint.powered else "idl"


def _set_mode(joint: Joint, mode: str) -> None:
    if joint.powered != POWERED[mode]:
        joint.powered = POWERED[mode]
        joint.stop()


def _set_speed(joint: Joint, speed: float) -> None:
    joint.speed = min(abs(speed), FASTEST_DEG_S)


READERS: dict[str, Callable[[Joint], str]] = {
    "pos": lambda joint: f"{joint.target:f}",
    "vel": lambda joint: f"{joint.speed:f}",
    "acc": lambda joint: f"{joint.acceleration:f}",
    "enc": lambda joint: f"{joint.position:f}",
    "esp": lambda joint: f"{joint.velocity:f}",
    "cmod": lambda joint: f"[{_mode(joint)}]",
    "name": lambda joint: f'"{joint.name}"',
    "type": lambda joint: "[atrv]",  # Revolute.
    "llim": lambda joint: "{:f} {:f}".format(*LIMITS_DEG[joint.name]),
    "vlim": lambda joint: f"0.0 {FASTEST_DEG_S:f}",
}
WRITERS: dict[str, Callable[[Joint, Any], None]] = {
    "pos": Joint.aim,
    "rel": lambda joint, change: joint.aim(joint.target + change),
    "vel": _set_speed,
    "acc": lambda joint, value: setattr(joint, "acceleration", float(value)),
    "cmod": _set_mode,
}

# A word is about one joint; with "g" it is about a group, and with "s" about all.
SCOPES = {
    stem + suffix: (stem, suffix)
    for stem in ("pos", "rel", "vel", "acc", "enc", "esp", "don", "sto")
    for suffix in ("", "g", "s")
} | {"cmog": ("cmod", "g"), "cmds": ("cmod", "s")}


def answer(joints: Sequence[Joint], request: list[Any]) -> str:
    """Carry out one request, wholly or not at all, and give the reply."""
    match request:
        case ["get", "prot"]:
            return f"[prot] {PROTOCOL} [ok]"
        case ["get", "axes"]:
            return f"[is] [axes] {len(joints)} [ok]"
        case [("get" | "set") as verb, "icmd", str(word), *rest] | [
            ("get" | "set") as verb,
            str(word),
            *rest,
        ]:
            stem, scope = SCOPES.get(word, (word, ""))
        case _:
            return FAIL
    match scope, rest:
        case "", [index, *values]:
            indices = [index]
        case "g", [count, list(indices), *values] if count == len(indices):
            pass
        case "s", values:
            indices = list(range(len(joints)))
        case _:
            return FAIL
    if not all(isinstance(index, int) and 0 <= index < len(joints) for index in indices):
        return FAIL
    chosen = [joints[index] for index in indices]
    if verb == "set":
        return _set(stem, chosen, values[0] if scope and values else values)
    if stem == "don":
        return f"[is] [{word}] {int(all(j.position == j.target for j in chosen))} [ok]"
    if stem not in READERS:
        return FAIL
    found = " ".join(map(READERS[stem], chosen))
    about = indices[0] if word == "cmod" else f"[{word}]"
    return f"[is] {about} ({found}) [ok]" if scope else f"[is] {about} {found} [ok]"


def _set(stem: str, joints: list[Joint], values: Any) -> str:
    if stem == "sto":
        for joint in joints:
            joint.stop()
        return "[ok]"
    if stem not in WRITERS or not isinstance(values, list) or len(values) != len(joints):
        return FAIL
    if stem == "cmod":
        valid = all(isinstance(value, str) and value in POWERED for value in values)
    else:
        valid = all(isinstance(value, int | float) and math.isfinite(value) for value in values)
    if not valid:
        return FAIL
    for joint, value in zip(joints, values, strict=True):
        WRITERS[stem](joint, value)
    return "[ok]"


def state(joints: Sequence[Joint]) -> str:
    """What `state:o` carries: the encoders."""
    return " ".join(map(READERS["enc"], joints))


def extended_state(joints: Sequence[Joint]) -> str:
    """What `stateExt:o` carries: YARP's jointData, eleven vectors that each say if they hold."""
    speeds = " ".join(map(READERS["esp"], joints))
    unknown = f"({' '.join('0.0' for _ in joints)}) [fail] "
    modes, stiff = _codes(map(_mode, joints)), _codes(STIFF for _ in joints)
    return f"({state(joints)}) [ok] ({speeds}) [ok] {7 * unknown}({modes}) [ok] ({stiff}) [ok]"


def _codes(words: Iterable[str]) -> str:
    return " ".join(str(int.from_bytes(word.encode(), "little")) for word in words)
