"""`affect train`: learn an observer."""

import argparse
from collections.abc import Sequence

from affect_core import model_file
from affect_core.observer import Observer
from affect_lab.corpora import Corpus, Recording, ferplus, measure, open_corpus
from affect_lab.corpora.layouts import FERPLUS
from affect_lab.learning.observer import train
from affect_lab.output import new_file
from affect_lab.signals.channel import listed
from affect_lab.workers import use_one_thread

FEWEST_PEOPLE = 8


def run(args: argparse.Namespace) -> int:
    with new_file(args.out, args.overwrite) as partial:
        observer = _learn(args)
        model_file.save(observer, partial)
    print(f"Wrote {args.out}, with the branches {', '.join(observer.branches)}")
    taught = {name: note for name, note in observer.notes.items() if "lag_s" in note}
    for name, note in taught.items():
        count = len(note["people"])
        who = note["people"][0] if count == 1 else f"{count} people"
        print(f"  {name}: {who} of {note['corpus']}, ratings taken {note['lag_s']:g} s late")
    if any(len(note["people"]) < FEWEST_PEOPLE for note in taught.values()):
        print(f"From fewer than {FEWEST_PEOPLE} people, bands are too narrow for anyone else.")
    return 0


def _learn(args: argparse.Namespace) -> Observer:
    corpora = [open_corpus(path, args) for path in args.corpora]
    stills = [each.path for each in corpora if each.name == FERPLUS]
    if len({each.name for each in corpora}) < len(corpora):
        raise ValueError("give at most one corpus of faces and one of body signals")
    recordings = _chosen(corpora, args.people, args.split)
    pictures = ferplus.read(stills[0], "train") if stills else None
    sessions = measure(recordings, args.openface)
    use_one_thread()
    return train(sessions, args.preset or "default", lag_s=args.lag, pictures=pictures)


def _chosen(
    corpora: Sequence[Corpus], people: Sequence[str] | None, split: str | None
) -> list[Recording]:
    recordings = [each for corpus in corpora for each in corpus.recordings]
    for corpus in corpora:
        if corpus.recordings and not any(each.ratings for each in corpus.recordings):
            raise ValueError(f"{corpus.path}: has no ratings to learn from")
    rated = [each for each in recordings if each.ratings and split in (None, each.split)]
    if split and not rated:
        raise ValueError(f"--split {split}: no rated recording is in it")
    known = list(dict.fromkeys(each.person for each in rated))
    if unknown := [person for person in people or () if person not in known]:
        raise ValueError(f"--people {listed(unknown)}: the rated people are {listed(known)}")
    return [each for each in rated if not people or each.person in people]
