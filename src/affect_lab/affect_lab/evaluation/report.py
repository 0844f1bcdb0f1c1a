"""A table as CSV, and tables and figures as one page that needs nothing else."""

import base64
import csv
import io
import math
from collections.abc import Sequence
from html import escape
from pathlib import Path

from matplotlib.figure import Figure

from affect_lab.evaluation.scores import Row
from affect_lab.output import spreadsheet_text

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin: 1.5rem 0 }
th, td { padding: .3rem .7rem; border-bottom: 1px solid #ccd; text-align: right }
table { font-size: .8rem } td { white-space: nowrap }
th:first-child, td:first-child { text-align: left }
img { max-width: 100% }
"""


class Heading(str):
    """A part that opens a section."""


def write_table(path: Path, rows: Sequence[Row]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(rows[0])
        for row in rows:
            writer.writerow(
                spreadsheet_text(v) if isinstance(v, str) else _shown(v, 4) for v in row.values()
            )


def table_text(rows: Sequence[Row]) -> str:
    cells = [list(rows[0]), *([_shown(value) for value in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in cells)


def write_page(path: Path, title: str, parts: Sequence[str | Sequence[Row] | Figure]) -> None:
    """Each part is a paragraph, a table or a figure. Text stays text."""
    head = f'<meta charset="utf-8"><title>{escape(title)}</title><style>{_STYLE}</style>'
    body = "\n".join([f"<h1>{escape(title)}</h1>", *map(_html, parts)])
    path.write_text(f'<!doctype html><html lang="en">{head}\n{body}\n</html>\n', "utf-8", "replace")


def _html(part: str | Sequence[Row] | Figure) -> str:
    if isinstance(part, Heading):
        return f"<h2>{escape(part)}</h2>"
    if isinstance(part, str):
        return f"<p>{escape(part)}</p>"
    if isinstance(part, Figure):
        part.savefig(png := io.BytesIO(), format="png", dpi=110)
        data = base64.b64encode(png.getvalue()).decode()
        return f'<img alt="{escape(part.get_suptitle())}" src="data:image/png;base64,{data}">'
    header = "".join(f"<th>{escape(name.replace('_', ' '))}</th>" for name in part[0])
    lines = ("".join(f"<td>{escape(_shown(v))}</td>" for v in row.values()) for row in part)
    return f"<table><tr>{header}</tr>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def _shown(value: str | float, decimals: int = 3) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:z.{decimals}f}"
    return str(value)
