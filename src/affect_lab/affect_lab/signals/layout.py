"""Find a table's separator, header and units among the first lines of a file."""

import csv
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

from affect_lab.signals.channel import kind_of, words
from affect_lab.signals.text import MISSING

_DATUM = re.compile(r"[-+−']?[.,]?\d[\d.,:/'+\- TZe]*", re.IGNORECASE)
_TIME = re.compile(r"time|stamp|\bzeit|\belapsed|^(t|ts|s|secs?|seconds|ms|start)( (s|ms))?$")


@dataclass(frozen=True, slots=True)
class Layout:
    """`skip` lines come before the data. Without a header, columns are named by number."""

    separator: str
    skip: int
    names: list[str]
    units: list[str]
    has_header: bool


def is_time(name: str) -> bool:
    """Whether a column's name announces times."""
    return bool(_TIME.search(words(name)))


def find_layout(head: list[str], decimal: str | None) -> Layout:
    """Data start at the first of several rows of numbers; the header is above them."""
    separator = find_separator(head, decimal)
    rows = {n: cells for n, line in enumerate(head) if any(cells := split_cells(line, separator))}
    content = [n for n in rows if not head[n].lstrip().startswith("#")]
    data = [n for n in content if any(_DATUM.fullmatch(cell) for cell in rows[n])]
    if not data:
        raise ValueError("has no rows of numbers")
    # A preamble may hold numbers ("Rate,250"), but not in the columns that the data fill.
    filled = Counter(i for n in data for i in _numeric(rows[n]))
    usual = {i for i, count in filled.items() if count > len(data) / 2} or set(filled)
    headers = [n for n in rows if n not in data and n < data[len(data) // 2] and _known(rows[n])]
    header = max(headers, key=lambda n: (len(rows[n]) > max(usual), _known(rows[n])), default=-1)
    first = next((n for n in data if n > header and _is_row(rows[n], usual)), data[0])
    if header >= 0:  # Below a header, a number marks data even in a row that also holds text.
        numbered = (n for n in content if n > header and re.search(r"(?<![\w^])\d", head[n]))
        first = min(first, next(numbered, first))
    above = [n for n in content if n < first]
    if header < 0 or len(rows[header]) <= max(usual):
        header = above[-1] if above and len(rows[above[-1]]) > max(usual) else header
    width = max(len(rows[n]) for n in data if n >= first)
    if header < 0:
        return Layout(separator, first, [str(i + 1) for i in range(width)], [""] * width, False)
    names = [rows[header][0].lstrip("# "), *rows[header][1:]]
    if len(names) == 1 and (width == 1 or (separator, width) == (",", 2)):
        separator, width = ("\t" if width == 2 else separator), 1  # Those are decimal commas.
    if width > len(names):
        line = next(n for n in data if n >= first and len(rows[n]) > len(names)) + 1
        raise ValueError(f"line {line} has more cells than the header on line {header + 1}")
    below = next((rows[n] for n in above if n > header), [])
    units = [cell.strip("()[]") for cell in below] + [""] * len(names)
    units = ["" if unit.lower() in (*MISSING, "inf", "no_units") else unit for unit in units]
    return Layout(separator, first, names, units[: len(names)], True)


def find_separator(head: list[str], decimal: str | None) -> str:
    """What parts the cells of the later lines; a space stands for any run of blanks."""
    lines = [re.sub(r'"[^"]*"', "0", line).strip(" ") for line in head if re.search(r"\d", line)]
    lines = lines[len(lines) // 2 :]
    for mark in "\t;|" if decimal == "comma" else "\t;|,":
        if sum(mark in line for line in lines) > len(lines) / 2:
            spaced = mark == "," and all(re.search(r"\d +-?\d+,", line) for line in lines)
            if not spaced or any(":" in line for line in lines):
                return mark
    return " " if sum(" " in line for line in lines) > 0.9 * len(lines) else "\t"


def split_cells(line: str, separator: str) -> list[str]:
    """A line's cells, without empty ones at its end."""
    if separator == " ":
        line = re.sub(r" +(?=[(\[])", "", line.strip().lstrip("# "))  # "ECG (mV)" is one name.
    row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    cells = [unicodedata.normalize("NFKC", cell).strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _numeric(cells: list[str]) -> set[int]:
    return {i for i, cell in enumerate(cells) if _DATUM.fullmatch(cell)}


def _is_row(cells: list[str], usual: set[int]) -> bool:
    """Whether no column of numbers holds text here."""
    numeric = _numeric(cells)
    return all(i in numeric or cells[i].lower() in MISSING for i in usual if i < len(cells))


def _known(cells: list[str]) -> int:
    """How many cells read as the name of a column, rather than as a title."""
    return sum(bool(kind_of(cell) or is_time(cell)) and ":" not in cell for cell in cells)
