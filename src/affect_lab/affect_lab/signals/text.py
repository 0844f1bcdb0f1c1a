"""Delimited text: its first lines, and its columns as numbers."""

import gzip
import re
import warnings
import zipfile
from argparse import Namespace
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import Any

import numpy as np

from affect_core.types import Array
from affect_lab.signals.channel import MAX_BYTES, MAX_SAMPLES, check_size

HEAD_CHARACTERS = 200_000
MISSING = ("", "-", "--", "?", ".", "na", "n/a", "nan", "null", "none")
_GROUPED = r"[-+]?[1-9]\d{0,2}([.,]\d{3})+"


class Text:
    """A text file, plain, gzipped or inside a zip."""

    def __init__(self, path: Path | zipfile.Path, options: Namespace) -> None:
        self._path, self._options = path, options
        with self._open() as file:
            start = file.read(HEAD_CHARACTERS)
        if "\0" in start:
            raise ValueError("is not text; for UTF-16, pass --encoding utf-16")
        if not start.strip():
            raise ValueError("is empty")
        self.head = start.split("\n")[: -1 if len(start) == HEAD_CHARACTERS else None]

    def lines(self) -> Iterator[str]:
        """Every line, without its end."""
        with self._open() as file:
            yield from (line.rstrip("\n") for line in file)

    def columns(self, separator: str, skip: int, wanted: Collection[int]) -> dict[int, Any]:
        """The cells of some columns below the first `skip` lines, as pandas series."""
        import pandas as pd

        with self._open() as file, warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # `numbers` sorts them out.
            for _ in range(skip):
                file.readline()
            table = pd.read_csv(
                file,
                sep=r"\s+" if separator == " " else separator,
                header=None,
                names=range(max(wanted) + 1),
                usecols=sorted(wanted),
                index_col=False,
                comment="#",
                skipinitialspace=True,
                dtype=str if self._options.decimal == "comma" else None,
                nrows=MAX_SAMPLES + 1,
            )
        check_size(len(table), MAX_SAMPLES, "rows")
        return {index: table[index] for index in wanted}

    def numbers(self, cells: Any, name: str) -> Array:
        """A column's values, NaN where a cell is empty. Any other text is an error."""
        import pandas as pd

        if cells.dtype.kind in "iuf":
            return self._ungrouped(cells.to_numpy(float), name)
        cells = cells.fillna("").astype(str).str.strip()
        text = (
            cells.str.normalize("NFKC").str.replace("−", "-").str.replace(r"[ ']", "", regex=True)
        )
        decimal = self._options.decimal or self._decimal_mark(text, name)
        grouping, mark = (".", ",") if decimal == "comma" else (",", ".")
        grouped = text.str.partition(mark)[0].str.fullmatch(_GROUPED)
        stray = text.str.contains(grouping, regex=False) & ~grouped
        plain = text.str.replace(grouping, "").str.replace(mark, ".")
        values = pd.to_numeric(plain, errors="coerce")
        bad = (values.isna() | stray) & ~text.str.lower().isin(MISSING)
        if bad.any():
            raise ValueError(f"{self.where(cells[bad].iloc[0], name)} is not a number")
        return values.to_numpy(float, na_value=np.nan)

    def where(self, cell: str, name: str) -> str:
        """Point at the last line that holds a cell; an earlier one could be the header."""
        pattern = re.compile(rf"(?<![\w.]){re.escape(cell)}(?![\w.])")
        lines = (
            n for n, line in enumerate(self.lines(), 1) if cell in line and pattern.search(line)
        )
        number = max(lines, default=None)
        return f"{f'line {number}: ' if number else ''}{cell[:40]!r} in column {name!r}"

    def _decimal_mark(self, text: Any, name: str) -> str:
        has_comma = text.str.contains(",", regex=False)
        if not has_comma.any() or text.str.contains(r",.*\.").any():
            return "point"
        # 1,114 beside 987 may be a thousand; beside 0,987 or alone it is not.
        if text[has_comma].str.fullmatch(_GROUPED).all() and text.str.fullmatch(r"-?\d{3}").any():
            raise self._ambiguous(text[has_comma].iloc[0], name)
        return "comma"

    def _ungrouped(self, values: Array, name: str) -> Array:
        """Likewise 1.114 beside 987."""
        size = np.abs(values[np.isfinite(values)])
        whole, broken = size[size % 1 == 0], size[size % 1 > 0]
        like_thousands = broken.size > 0 and bool(1 < broken.min() <= broken.max() < 100)
        like_thousands &= np.allclose(broken, broken.round(3), 0, 1e-9)
        if not self._options.decimal and like_thousands and ((whole >= 100) & (whole < 1000)).any():
            raise self._ambiguous(f"{broken[0]:.3f}", name)
        return values

    def _ambiguous(self, cell: str, name: str) -> ValueError:
        advice = "pass --decimal point or --decimal comma"
        return ValueError(f"{self.where(cell, name)} may be thousands or a fraction; {advice}")

    @contextmanager
    def _open(self) -> Iterator[TextIOWrapper]:
        if isinstance(self._path, zipfile.Path):
            check_size(self._path.root.getinfo(self._path.at).file_size, MAX_BYTES, "bytes")
        encoding = self._options.encoding
        with self._path.open("rb") as raw:
            data: Any = gzip.GzipFile(fileobj=raw) if self._path.suffix.lower() == ".gz" else raw
            try:
                with TextIOWrapper(data, encoding) as file:
                    yield file
            except UnicodeError as error:
                raise ValueError(
                    f"is not {encoding.removesuffix('-sig')} text; "
                    "pass --encoding, such as cp1252 or utf-16"
                ) from error
