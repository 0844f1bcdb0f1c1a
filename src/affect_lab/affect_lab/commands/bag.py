"""`affect bag`: a corpus as one rosbag2 folder for each recording."""

import argparse
import re
import signal
from collections import Counter
from functools import partial
from pathlib import Path

from tqdm import tqdm

from affect_lab.bags import is_bag
from affect_lab.bags.corpus import Pictures, has_content, write_recording
from affect_lab.bags.writer import check_free
from affect_lab.cli import complain
from affect_lab.corpora import Recording, open_corpus
from affect_lab.signals.channel import listed
from affect_lab.workers import map_in_order, use_one_thread


def run(args: argparse.Namespace) -> int:
    """One unreadable recording does not stop the others, and makes the status 1."""
    if args.overwrite and args.resume:
        raise ValueError("pass --overwrite or --resume, not both")
    if args.out.exists() and not args.out.is_dir():
        raise NotADirectoryError(f"{args.out}: is not a folder")
    pictures = Pictures(args.images, args.quality, args.height)
    jobs = [(args.out / _folder_name(each), each) for each in _recordings(args, pictures)]
    if (commonest := Counter(path for path, _ in jobs).most_common(1)[0])[1] > 1:
        raise ValueError(f"{commonest[0]}: would be the name of several recordings; use --only")
    if args.resume:
        jobs = [job for job in jobs if not is_bag(job[0])]
    for path, _ in jobs:
        if is_bag(path) and not args.overwrite:
            raise FileExistsError(f"{path}: exists already; pass --overwrite or --resume")
        check_free(path, args.overwrite)

    use_one_thread()
    results = map_in_order(partial(_write, pictures, args.overwrite), jobs)
    faults = list(tqdm(results, total=len(jobs), unit="bag", disable=None))
    for fault in filter(None, faults):
        complain(fault)
    written = [path for (path, _), fault in zip(jobs, faults, strict=True) if not fault]
    size = sum(file.stat().st_size for path in written for file in path.iterdir())
    print(f"{args.out}: {len(written)} new bag{'s' * (len(written) != 1)}, {size / 1e6:.1f} MB")
    return int(any(faults))


def _recordings(args: argparse.Namespace, pictures: Pictures) -> list[Recording]:
    recordings = open_corpus(args.corpus, args).recordings
    usable = {each.id: each for each in recordings if has_content(each, pictures)}
    if not usable:
        raise ValueError(f"{args.corpus}: has no video or signals to put in a bag")
    if unknown := set(args.only or ()) - usable.keys():
        raise ValueError(
            f"{args.corpus}: has no video or signals of {min(unknown)!r}; "
            f"it has {listed(list(usable))}"
        )
    if not args.only and (empty := [each.id for each in recordings if each.id not in usable]):
        complain(f"left out, as they have no video or signals to write: {listed(empty)}")
    return [each for each in usable.values() if not args.only or each.id in args.only]


def _folder_name(recording: Recording) -> str:
    return re.sub(r"[^\w-]", "_", recording.id)


def _write(pictures: Pictures, overwrite: bool, job: tuple[Path, Recording]) -> str:
    # A worker would die of Ctrl-C at once, and leave its unfinished bag behind.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        write_recording(*job, pictures, overwrite)
    except (OSError, ValueError) as error:
        return f"{job[0]}: not written: {error}"
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, handler)
        signal.raise_signal(signal.SIGINT)
        raise
    finally:
        signal.signal(signal.SIGINT, handler)
    return ""
