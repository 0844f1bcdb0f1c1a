"""The options that settle what a recording leaves open. Light enough for `--help`."""

import argparse
from typing import Any

TIME_UNITS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}


def add_signal_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that `read_signals` and `sense_files` take."""
    group = parser.add_argument_group("body signals", "Needed only where a file does not say.")
    units = {
        "ecg": "mV, uV, V or counts; ms or s for RR intervals; bpm for a pulse rate",
        "eda": "uS, nS, mS or S; Ohm, kOhm or MOhm for a resistance",
    }
    for lead, choices in units.items():
        group.add_argument(
            f"--{lead}-column",
            metavar="NAME",
            help=f"the {lead.upper()}'s column or channel, by name or by number from 1",
        )
        group.add_argument(f"--{lead}-unit", metavar="UNIT", help=choices)
        group.add_argument(
            f"--{lead}-rate",
            type=_rate,
            metavar="HZ",
            help="samples a second, in place of the file's own times",
        )
    group.add_argument("--time-column", metavar="NAME", help="by name or by number from 1")
    group.add_argument("--time-unit", choices=TIME_UNITS, help="of the time column")
    add_text_options(group)


def add_text_options(group: Any) -> None:
    """Add the options that any table in a text file may need."""
    group.add_argument(
        "--decimal", choices=("point", "comma"), help="the decimal mark; the other groups digits"
    )
    group.add_argument("--encoding", default="utf-8-sig", help="of text files (default: UTF-8)")


def signal_options(**given: object) -> argparse.Namespace:
    """The options' defaults with some replaced, for callers in Python: `ecg_unit="uV"`."""
    parser = argparse.ArgumentParser()
    add_signal_options(parser)
    defaults = vars(parser.parse_args([]))
    if unknown := given.keys() - defaults.keys():
        raise ValueError(f"Unknown option {min(unknown)}: use {', '.join(defaults)}")
    return argparse.Namespace(**defaults | given)


def _rate(text: str) -> float:
    try:
        rate_hz = float(text)
    except ValueError:
        rate_hz = 0.0
    if not 0 < rate_hz < float("inf"):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number of hertz")
    return rate_hz
