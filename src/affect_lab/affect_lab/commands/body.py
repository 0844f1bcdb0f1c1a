"""`affect body`: a device's export to RR and phasic EDA, once a second."""

import argparse
import csv
from contextlib import ExitStack
from typing import Any

from affect_core.types import BodyChannel
from affect_lab.output import new_file
from affect_lab.signals.read import read_signals
from affect_lab.signals.sense import sense, usability

COLUMNS = ("time", "rr", "rr_quality", "rr_fault", "eda_phasic", "eda_quality", "eda_fault")


def run(args: argparse.Namespace) -> int:
    """Write the table, and the beats if asked; print how much of each signal was usable."""
    paths = [args.out, args.beats] if args.beats else [args.out]
    if len({path.resolve() for path in (args.file, *paths)}) <= len(paths):
        raise ValueError(f"{args.out}: the recording, --out and --beats must be different files")
    with ExitStack() as stack:
        writers: list[Any] = []
        for path in paths:
            partial = stack.enter_context(new_file(path, args.overwrite))
            file = stack.enter_context(partial.open("w", newline="", encoding="utf-8"))
            writers.append(csv.writer(file, lineterminator="\n"))
        signals = read_signals(args.file, args)
        if args.beats and not any(signal.kind in ("ecg", "rr") for signal in signals):
            raise ValueError(f"{args.file}: has no ECG or RR intervals, so --beats has no beats")
        bodies, beats_s = sense(signals)
        if not bodies:
            raise ValueError(f"{args.file}: lasts less than a second")
        writers[0].writerow(COLUMNS)
        writers[0].writerows([int(t), *_cells(body.rr), *_cells(body.eda)] for t, body in bodies)
        if args.beats:
            writers[1].writerows([["time"], *([f"{time_s:.4f}"] for time_s in beats_s)])
    for signal in signals:
        print(usability(signal, bodies)[1])
    return 0


def _cells(channel: BodyChannel | None) -> list[str]:
    if channel is None:
        return ["", "", ""]
    value = "" if channel.fault else f"{channel.value:z.4f}"
    return [value, f"{channel.quality:.2f}", channel.fault]
