"""`affect fetch`: download ahead, for a machine that will be offline."""

import argparse

from affect_perception import downloads


def run(args: argparse.Namespace) -> int:
    for download in downloads.DOWNLOADS:
        path = downloads.fetch(download)
        if not args.quiet:
            print(path)
    return 0
