"""`./run bench`: measure each part, print a table, and exit 1 if a target is missed."""

import argparse
import importlib
import json
import os
import sys
from pathlib import Path

from affect_lab.evaluation.report import table_text
from affect_lab.workers import use_one_thread

# Each part, and whether it needs data that the repository may not hold.
PARTS = {
    "path": False,
    "graph": False,
    "accuracy": True,
    "body": True,
    "training": False,
    "corpora": True,
    "bags": True,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("parts", nargs="*", choices=PARTS, help="default: all")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the rows here")
    default = os.environ.get("AFFECT_DATA") or Path(__file__).parents[2] / "shared/data"
    parser.add_argument(
        "--data", type=Path, default=default, help="the folder of `faces` and `body`"
    )
    args = parser.parse_args()
    use_one_thread()
    rows = []
    for part in args.parts or PARTS:
        if PARTS[part] and not args.data.is_dir():
            print(f"Skipping {part}: it needs the data in {args.data}", file=sys.stderr)
            continue
        print(f"Measuring {part}", file=sys.stderr, flush=True)
        rows += importlib.import_module(f"bench.{part}").measure(args.data)
        if args.json:
            args.json.write_text(json.dumps(rows, indent=1) + "\n")
    if rows:
        print(table_text([{key: "" if v is None else v for key, v in row.items()} for row in rows]))
    return int(not all(row["met"] for row in rows))


if __name__ == "__main__":
    sys.exit(main())
