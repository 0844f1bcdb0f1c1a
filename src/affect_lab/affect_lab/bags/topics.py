"""Which of a bag's topics are the camera, the heart and the skin."""

import logging

from affect_lab.bags import NONE, Wanted
from affect_lab.bags.messages import COMPRESSED_IMAGE, RAW_IMAGE, SAMPLES
from affect_lab.bags.reader import Bag
from affect_lab.signals.channel import kind_of, listed

_LEADS = {"ecg": "ecg", "rr": "ecg", "pulse": "ecg", "eda": "eda"}
_DEPTH = ("16UC1", "32FC1")

log = logging.getLogger(__name__)


def choose(bag: Bag, wanted: Wanted) -> dict[str, str]:
    """The role of each topic to read: "image", "ecg" or "eda". Refuses to guess among several."""
    roles: dict[str, str] = {}
    for role in ("image", "ecg", "eda"):
        kinds = (RAW_IMAGE, COMPRESSED_IMAGE) if role == "image" else (SAMPLES,)
        fitting = sorted(topic for topic, kind in bag.kinds.items() if kind in kinds)
        name = getattr(wanted, role)
        if name == NONE:
            continue
        if name:
            found = [topic for topic in fitting if topic.strip("/") == name.strip("/")]
            if not found:
                raise ValueError(
                    f"{bag.path}: has no {role} topic {name!r}; "
                    f"it has {listed(fitting) or f'no {kinds[0]} at all'}"
                )
        else:
            found = _cameras(bag, fitting) if role == "image" else _leads(bag, role)
        if len(found) > 1:
            raise ValueError(
                f"{bag.path}: has several {role} topics, so name one with --{role}-topic: "
                + listed(found)
            )
        roles |= dict.fromkeys(found, role)
    if not roles:
        has = listed(sorted(bag.kinds)) or "no messages"
        raise ValueError(f"{bag.path}: holds no camera images, ECG or EDA; it has {has}")
    return roles


def _cameras(bag: Bag, topics: list[str]) -> list[str]:
    """Without depth maps, our simulator's picture, and compressed copies of a raw topic."""
    copies = {f"{topic}/compressed" for topic in topics}
    return [
        topic
        for topic in topics
        if topic not in copies and not topic.endswith("/sim/image") and not _is_depth(bag, topic)
    ]


def _is_depth(bag: Bag, topic: str) -> bool:
    first = next(bag.messages([topic]))
    try:
        fields = first.fields()
    except ValueError:  # Whoever reads the topic reports it.
        return False
    return (fields.encoding if first.kind == RAW_IMAGE else fields.format).startswith(_DEPTH)


def _leads(bag: Bag, lead: str) -> list[str]:
    named = sorted(t for t in bag.kinds if _LEADS.get(kind_of(t) or "") == lead)
    found = [topic for topic in named if bag.kinds[topic] == SAMPLES]
    if named and not found:
        kind = bag.kinds[named[0]]
        log.warning("%s: %s is left out: it is %s, not %s", bag.path, named[0], kind, SAMPLES)
    return found
