"""What every format's reader offers: named channels, loaded only if they are chosen."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from affect_core.types import Array

# A day of ECG at 1 kHz is 86 million samples, and about 1.5 GB as text.
MAX_BYTES = 4_000_000_000
MAX_SAMPLES = 200_000_000

_KINDS = {
    "rr": r"\b(rr|rri|r r|ibi|nn|nni|inter ?beat)\b",
    "pulse": r"\b(hr|bpm|pulse rate|heart ?rate|ecg rate)\b|^pulse$",
    "ecg": r"\b(ecg|ekg|electrocardiogram)|^(lead |ml)?(i{1,3}|v[1-6]|av[rlf])$",
    "eda": r"\b(eda|gsr|electrodermal|(skin ?)?conductance|skin ?resistance)",
}
_DERIVED = r"\b(range|status|quality|fault|phasic|tonic|scr|peaks?|uncal|time|timestamp)\b"


@dataclass(frozen=True, slots=True)
class Channel:
    """One column, lead or stream.

    Attributes:
        kind: "ecg", "eda", "rr", "pulse" or "beats", or None if the file does not tell.
        unit: As the file spells it; may be empty.
        times: Gives each value's time in seconds from the recording's start, if the file has them.
        rate_hz: For a channel without times, if the file states it.
        rank: Among channels of one kind the lowest is taken; a tie is the user's to settle.
    """

    name: str
    kind: str | None
    unit: str
    values: Callable[[], Array]
    times: Callable[[], Array] | None = None
    rate_hz: float | None = None
    rank: int = 0


def words(name: str) -> str:
    """A name as lower-case words: "Skin_Conductance" and "skinConductance" give the same."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def kind_of(name: str) -> str | None:
    """The kind of signal that a channel's name announces."""
    text = words(name)
    if re.search(_DERIVED, text):
        return None
    return next((kind for kind, pattern in _KINDS.items() if re.search(pattern, text)), None)


def lead_rank(name: str, index: int) -> int:
    """For one person's leads: lead II, where the QRS is usually tallest, else the first."""
    return -1 if re.search(r"\b(ml)?ii\b|\bll ra\b", words(name)) else index


def find_name(names: Sequence[str], wanted: str, option: str) -> int:
    """The index of the name, or of the number from 1, that the user gave to `option`."""
    found = [i for i, name in enumerate(names) if name == wanted]
    found = found or [i for i, name in enumerate(names) if words(name) == words(wanted)]
    if len(found) == 1:
        return found[0]
    if not found and wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    problem = "names several channels, so give a number" if found else "is not there"
    raise ValueError(f"{option} {wanted!r} {problem}; the file has {listed(names)}")


def listed(names: Sequence[str]) -> str:
    """Names for a message of one line."""
    return ", ".join(repr(name[:60]) for name in names[:24]) + (", ..." if names[24:] else "")


def check_size(amount: int, limit: int, unit: str) -> None:
    """Refuse what would not fit in memory."""
    if amount > limit:
        raise ValueError(f"has {amount:,} {unit} and the limit is {limit:,}; split the recording")
