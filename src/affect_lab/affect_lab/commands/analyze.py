"""`affect analyze`: videos, images, bags and folders to one row a frame."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from affect_core import model_file
from affect_lab import analysis
from affect_lab.analysis import Job
from affect_lab.bags import Wanted, is_bag
from affect_lab.cli import complain
from affect_lab.output import new_file
from affect_lab.video import Video
from affect_lab.workers import use_one_thread


def run(args: argparse.Namespace) -> int:
    """Write every row that can be had. The status is 1 if any file could not be read whole."""
    signals = [path for path in (args.ecg, args.eda) if path]
    if not args.inputs and not signals:
        raise ValueError("name a video, an image, a bag or a folder, or give --ecg or --eda")
    found = {path: analysis.find_media(path) if path.is_dir() else [path] for path in args.inputs}
    files = [file for path in args.inputs for file in found[path]]
    inside = [part for file in files if file.is_dir() for part in file.iterdir()]
    if args.out.exists() and any(
        path.exists() and path.samefile(args.out) for path in files + inside + signals
    ):
        raise ValueError(f"{args.out}: is one of the inputs")
    faults = [f"{path}: holds no pictures, videos or bags" for path in found if not found[path]]
    for fault in faults:
        complain(fault)

    rows = 0
    with suppress(_NothingRead), new_file(args.out, args.overwrite) as partial:
        jobs = _jobs(files, args)
        use_one_thread()
        with (
            partial.open("w", encoding="utf-8", errors="backslashreplace", newline="") as out,
            tqdm(total=_frames(files), unit="frame", disable=None) as bar,
        ):
            out.write(",".join(analysis.COLUMNS) + "\n")
            for line in analysis.lines_of_all(jobs):
                if isinstance(line, str):
                    out.write(line)
                    rows += 1
                    bar.update()
                else:
                    faults.append(str(line))
                    with tqdm.external_write_mode(sys.stderr):
                        complain(line)
        if not rows:
            raise _NothingRead
    return int(bool(faults))


class _NothingRead(Exception):
    """No file is written, so an earlier one is not replaced by a bare header."""


def _jobs(files: Sequence[Path], args: argparse.Namespace) -> list[Job]:
    observer = model_file.load(args.model, args.preset)  # A bad model fails here, once.
    only_faces = not (args.ecg or args.eda or all(map(is_bag, files)))
    needs = {"rr": args.ecg, "eda": args.eda, "face": only_faces}
    for name in (name for name, given in needs.items() if given):
        if name not in observer.branches:
            raise ValueError(f"{args.model}: the model has no {name} branch")
    whole = Job(files, args.model, args.preset, topics=Wanted.from_options(args), text_options=args)
    if not all(map(analysis.is_openface, files)):  # Download the weights before any worker starts.
        analysis.pipeline_for(whole).reset()
    if not (args.ecg or args.eda):
        return [replace(whole, files=some) for some in analysis.share_out(files)]
    if args.inputs and (len(files) != 1 or analysis.is_picture(files[0])):
        raise ValueError("--ecg and --eda go with one video, or with no other input")
    from affect_lab.signals.sense import sense_files  # Its readers are slow to import.

    bodies = sense_files(args.ecg, args.eda, args)
    if not bodies:
        raise ValueError(f"{args.ecg or args.eda}: lasts less than a second")
    return [replace(whole, bodies=bodies, signals_name=str(args.ecg or args.eda))]


def _frames(files: Sequence[Path]) -> int | None:
    """For the progress bar; None where that is slow or impossible to know."""
    videos = [path for path in files if not analysis.is_picture(path)]
    total = len(files) - len(videos)
    if len(videos) > 200 or any(map(is_bag, videos)) or not sys.stderr.isatty():
        return None
    for path in videos:
        with suppress(ValueError), Video(path) as video:
            if not video.frames:
                return None
            total += video.frames
    return total or None
