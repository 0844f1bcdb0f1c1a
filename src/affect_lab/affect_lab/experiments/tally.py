"""Scores by person, and the tables that set them beside the paper's number and two baselines."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from affect_core.types import Array
from affect_lab.evaluation.scores import Row, concordance

IN_SAMPLE, HELD_OUT, RIDGE, CONSTANT = COLUMNS = ("in_sample", "held_out", "ridge", "constant")
RESAMPLES = 2000
FEWEST_ROWS = 10

type Key = tuple[str, ...]
type Score = tuple[Key, str, str, float]  # Its row, ending in the measure; column; person; value.


def agreement(estimates: Array, truth: Array) -> dict[str, float]:
    """r, CCC and RMSE of series (n,) or (n, k). r and CCC are means over the columns that vary."""
    estimates, truth = (np.column_stack([each]) for each in (estimates, truth))
    rows = np.isfinite(estimates + truth).all(1)
    if rows.sum() < FEWEST_ROWS:
        return dict.fromkeys(("r", "CCC", "RMSE"), np.nan)
    estimates, truth = estimates[rows], truth[rows]
    varies = truth.std(0) > 1e-6
    moving = varies & (estimates.std(0) > 1e-6)
    return {
        "r": mean_of((z_scores(estimates) * z_scores(truth)).mean(0)[moving]),
        "CCC": mean_of(concordance(estimates, truth)[varies]),
        "RMSE": float(np.sqrt(np.mean((estimates - truth) ** 2))),
    }


def z_scores(values: Array) -> Array:
    """Along the first axis. A constant column becomes 0."""
    sd = np.nanstd(values, 0)
    return (values - np.nanmean(values, 0)) / np.where(sd > 1e-6, sd, np.inf)


def coverage(low: Array, high: Array, truth: Array) -> float:
    return mean_of(((low <= truth) & (truth <= high))[np.isfinite(truth + low)])


def mean_of(values: Iterable[float]) -> float:
    """The mean of those that are finite, or NaN."""
    finite = [each for each in values if np.isfinite(each)]
    return float(np.mean(finite)) if finite else np.nan


def scores(row: Key, column: str, person: str, measures: Mapping[str, float]) -> list[Score]:
    return [((*row, name), column, person, value) for name, value in measures.items()]


@dataclass
class Tally:
    """One table.

    Attributes:
        name: Of its CSV file.
        headers: Of the columns that name a row, before `measure`.
        paper: The printed numbers, by row.
        seed: For the bootstrap.
    """

    name: str
    headers: Key
    paper: Mapping[Key, float]
    seed: int
    _values: dict[Key, dict[str, dict[str, list[float]]]] = field(default_factory=dict)

    def add(self, found: Iterable[Score]) -> None:
        for row, column, person, value in found:
            by_person = self._values.setdefault(row, {}).setdefault(column, defaultdict(list))
            by_person[person].append(value)

    def interval(self, row: Key, column: str) -> tuple[float, float, float]:
        """The mean over people, and its 95% bootstrap interval. One person gives no interval."""
        values = np.array(list(self._people(row, column).values()))
        if len(values) < 2:
            return mean_of(values), np.nan, np.nan
        draws = np.random.default_rng(self.seed).choice(values, (RESAMPLES, len(values)))
        low, high = np.quantile(draws.mean(1), [0.025, 0.975]).tolist()
        return mean_of(values), low, high

    def rows(self) -> list[Row]:
        """With a column for each number."""
        return [
            self._start(row)
            | {
                column + end: value
                for column in COLUMNS
                for end, value in zip(
                    ("", "_low", "_high"), self.interval(row, column), strict=True
                )
            }
            for row in self._values
        ]

    def shown(self) -> list[Row]:
        """With each interval beside its mean, to be read."""
        return [
            self._start(row) | {column: _text(*self.interval(row, column)) for column in COLUMNS}
            for row in self._values
        ]

    def by_person(self) -> list[Row]:
        return [
            self._names(row) | {"column": column, "person": person, "value": value}
            for row in self._values
            for column in COLUMNS
            for person, value in self._people(row, column).items()
        ]

    def _people(self, row: Key, column: str) -> dict[str, float]:
        found = self._values.get(row, {}).get(column, {})
        means = {person: mean_of(found[person]) for person in sorted(found)}
        return {person: value for person, value in means.items() if np.isfinite(value)}

    def _names(self, row: Key) -> Row:
        return dict(zip((*self.headers, "measure"), row, strict=True))

    def _start(self, row: Key) -> Row:
        people = max(len(self._people(row, column)) for column in COLUMNS)
        return self._names(row) | {"people": people, "paper": self.paper.get(row, np.nan)}


def _text(mean: float, low: float, high: float) -> str:
    if np.isnan(low):
        return "" if np.isnan(mean) else f"{mean:z.3f}"
    return f"{mean:z.3f} [{low:z.3f}, {high:z.3f}]"
