"""`affect evaluate`: scores on held-out people, as a table and a page."""

import argparse

from affect_core import model_file
from affect_lab.drawing.figures import agreement
from affect_lab.evaluation import bodies, faces, report
from affect_lab.learning.observer import corpus_kind
from affect_lab.output import new_file

CAVEAT = "These are estimates of displayed affect, not of what a person feels."


def run(args: argparse.Namespace) -> int:
    kind, observer = corpus_kind(args.corpus), model_file.load(args.model, args.preset)
    protocol = faces if kind == "FER+" else bodies
    with (
        new_file(args.out / "scores.csv", args.overwrite) as table,
        new_file(args.out / "report.html", args.overwrite) as page,
    ):
        rows, shown = protocol.evaluate(args.corpus, observer, args.preset)
        report.write_table(table, rows)
        title = f"{args.model.name if args.model else f'The {observer.preset} observer'} on {kind}"
        report.write_page(page, title, [protocol.METHOD, rows, agreement(shown), CAVEAT])
    print(report.table_text(rows))
    return 0
