"""`affect train`: learn an observer."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from affect_core import model_file
from affect_core.observer import Observer
from affect_lab.analysis import VIDEOS
from affect_lab.corpora import Corpus, Recording, ferplus, measure, open_corpus
from affect_lab.corpora.layouts import FERPLUS
from affect_lab.learning.adapting import adapt, check_one_person
from affect_lab.learning.observer import train
from affect_lab.output import new_file
from affect_lab.signals.channel import listed
from affect_lab.video import Video
from affect_lab.workers import use_one_thread

FEWEST_PEOPLE = 8


def run(args: argparse.Namespace) -> int:
    if args.model and not args.adapt:
        raise ValueError("--model names the observer to adapt; add --adapt")
    with new_file(args.out, args.overwrite) as partial:
        observer = _adapt(args) if args.adapt else _learn(args)
        model_file.save(observer, partial)
    if args.adapt:
        print(f"Wrote {args.out}, adapted to {observer.notes['face']['adapted_to'][-1]}")
        return 0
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
    if len(corpora) > 1:
        corpora = _one_for_each(corpora)
    for corpus in corpora:
        if corpus.recordings and not any(each.ratings for each in corpus.recordings):
            raise ValueError(f"{corpus.path}: has no ratings to learn from")
    recordings = _chosen([r for each in corpora for r in each.recordings if r.ratings], args)
    pictures = ferplus.read(stills[0], "train") if stills else None
    sessions = measure(recordings, args.openface)
    use_one_thread()
    return train(sessions, args.preset or "default", lag_s=args.lag, pictures=pictures)


def _one_for_each(corpora: Sequence[Corpus]) -> list[Corpus]:
    """The corpus with body signals gives only those, and the other gives the faces."""
    bodily = [each for each in corpora if any(r.signal_files for r in each.recordings)]
    if (len(corpora), len(bodily)) != (2, 1):
        raise ValueError("give one corpus, or one of faces and one of body signals")
    faceless = tuple(replace(each, video=None, openface=None) for each in bodily[0].recordings)
    return [replace(each, recordings=faceless) if each is bodily[0] else each for each in corpora]


def _adapt(args: argparse.Namespace) -> Observer:
    observer = model_file.load(args.model, args.preset)
    check_one_person(args.people or ())
    person = args.people[0] if args.people else args.corpora[0].stem
    recordings: list[Recording] = []
    for path in args.corpora:
        if path.suffix.lower() in VIDEOS:
            recordings.append(_lone_video(path, person))
        else:
            recordings += open_corpus(path, args).recordings
    recordings = [replace(each, signal_files=()) for each in _chosen(recordings, args)]
    check_one_person([each.person for each in recordings])
    return adapt(observer, measure(recordings, args.openface), args.lag)


def _lone_video(path: Path, person: str) -> Recording:
    Video(path).close()
    return Recording("", str(path), person, video=path)


def _chosen(recordings: Sequence[Recording], args: argparse.Namespace) -> list[Recording]:
    chosen = [each for each in recordings if args.split in (None, each.split)]
    if args.split and not chosen:
        raise ValueError(f"--split {args.split}: no rated recording is in it")
    known = list(dict.fromkeys(each.person for each in chosen))
    if unknown := [person for person in args.people or () if person not in known]:
        raise ValueError(f"--people {listed(unknown)}: choose from {listed(known) or 'nobody'}")
    return [each for each in chosen if not args.people or each.person in args.people]
