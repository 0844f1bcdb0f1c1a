"""Score the body branches on a corpus of physiology, such as CASE."""

from dataclasses import replace
from pathlib import Path

from affect_core.observer import Observer
from affect_lab.corpora import measure, open_corpus
from affect_lab.evaluation import traces
from affect_lab.evaluation.held_out import compare
from affect_lab.evaluation.scores import Estimates, Row


def evaluate(
    corpus: Path, observer: Observer, preset: str | None
) -> tuple[list[Row], list[Estimates]]:
    """A row for each method, and the estimates of those that have bands."""
    rated = [each for each in open_corpus(corpus).recordings if each.ratings]
    sessions = measure([replace(each, video=None, openface=None) for each in rated])
    found = compare(sessions, observer, preset).traces
    joined = [traces.joined(*each) for each in found.items()]
    return [traces.row(*each) for each in found.items()], [e for e in joined if e.bands is not None]
