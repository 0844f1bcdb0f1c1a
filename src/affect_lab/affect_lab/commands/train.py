"""`affect train`: learn an observer."""

import argparse

from affect_core import model_file
from affect_lab.learning.observer import learn
from affect_lab.output import new_file

FEWEST_PEOPLE = 8


def run(args: argparse.Namespace) -> int:
    with new_file(args.out, args.overwrite) as partial:
        observer = learn(args.corpora, args.preset)
        model_file.save(observer, partial)
    print(f"Wrote {args.out}, with the branches {', '.join(observer.branches)}")
    people = observer.notes.get("eda", {}).get("people")
    if people and len(people) < FEWEST_PEOPLE:
        print(f"With only {len(people)} people, its bands will be too narrow for anyone else.")
    return 0
