"""`affect evaluate`: scores on held-out people, as tables and a page."""

import argparse

from affect_core import model_file
from affect_core.observer import Observer
from affect_lab.corpora import Corpus, measure, open_corpus
from affect_lab.corpora.layouts import FERPLUS
from affect_lab.drawing.figures import agreement
from affect_lab.evaluation import faces, pages, report, traces
from affect_lab.evaluation.held_out import compare
from affect_lab.output import new_file

CAVEAT = "These are estimates of displayed affect, not of what a person feels."


def run(args: argparse.Namespace) -> int:
    observer = model_file.load(args.model, args.preset)
    corpus = open_corpus(args.corpus, args)
    model = args.model.name if args.model else f"The {observer.preset} observer"
    title = f"{model} on {corpus.name}{' (synthetic)' if corpus.synthetic else ''}"
    (_pictures if corpus.name == FERPLUS else _recordings)(corpus, observer, title, args)
    return 0


def _pictures(corpus: Corpus, observer: Observer, title: str, args: argparse.Namespace) -> None:
    with (
        new_file(args.out / "scores.csv", args.overwrite) as table,
        new_file(args.out / "report.html", args.overwrite) as page,
    ):
        rows, shown = faces.evaluate(corpus.path, observer, args.preset)
        report.write_table(table, rows)
        report.write_page(page, title, [faces.METHOD, rows, agreement(shown), CAVEAT])
    print(report.table_text(rows))


def _recordings(corpus: Corpus, observer: Observer, title: str, args: argparse.Namespace) -> None:
    if not (rated := [each for each in corpus.recordings if each.ratings]):
        raise ValueError(f"{corpus.path}: has no ratings to score against")
    with (
        new_file(args.out / "scores.csv", args.overwrite) as table,
        new_file(args.out / "recordings.csv", args.overwrite) as details,
        new_file(args.out / "report.html", args.overwrite) as page,
    ):
        found = compare(measure(rated, args.openface), observer, args.preset, args.lag)
        rows = [traces.row(*each) for each in found.traces.items()]
        report.write_table(table, rows)
        report.write_table(details, pages.by_recording(found))
        remarks = " ".join(found.remarks)
        figures = pages.figures(found)
        report.write_page(
            page, title, [remarks, pages.METHODS, rows, traces.CONVENTIONS, *figures, CAVEAT]
        )
    print(report.table_text(rows), remarks, traces.CONVENTIONS, sep="\n")
