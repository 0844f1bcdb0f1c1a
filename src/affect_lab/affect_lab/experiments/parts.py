"""What a report is made of, and how it reaches the disk."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure
from tqdm import tqdm

from affect_lab.evaluation import report
from affect_lab.evaluation.scores import Row
from affect_lab.experiments.tally import Tally
from affect_lab.output import new_file
from affect_lab.workers import map_in_order

READING = (
    "A score is a mean over people, with its 95% bootstrap interval in brackets. In-sample scores "
    "come from a model that learnt from the person scored. Held-out, ridge and constant scores "
    "come from one that did not. A cell with no meaning, such as the r of a constant, is empty."
)
NOT_REPRODUCED = (
    "The paper column quotes what the authors printed, for their own data, tracker and protocol. "
    "It is there for reference: this run does not reproduce those numbers."
)


@dataclass(frozen=True)
class Parameters:
    """A table of learnt values, which have no baseline. `name` is that of its CSV file."""

    name: str
    rows: list[Row]


type Part = str | Figure | Tally | Parameters


def write_tables(folder: Path, parts: Sequence[Part], overwrite: bool) -> None:
    """Every table as CSV. A failure leaves none of them."""
    tables: dict[str, list[Row]] = {}
    for part in parts:
        if isinstance(part, Tally):
            tables |= {part.name: part.rows(), f"{part.name}-by-person": part.by_person()}
        elif isinstance(part, Parameters):
            tables[part.name] = part.rows
    with ExitStack() as stack:
        for name, rows in tables.items():
            if not rows:
                raise ValueError(f"{name}: no recording is long enough to be scored")
            path = stack.enter_context(new_file(folder / f"{name}.csv", overwrite))
            report.write_table(path, rows)


def write_page(path: Path, title: str, data: Sequence[str], parts: Sequence[Part]) -> None:
    """`data` says what the experiment ran on."""
    report.write_page(path, title, [*data, f"{READING} {NOT_REPRODUCED}", *map(_shown, parts)])


def _shown(part: Part) -> str | Figure | list[Row]:
    if isinstance(part, Tally):
        return part.shown()
    return part.rows if isinstance(part, Parameters) else part


def in_parallel[Job, Result](
    work: Callable[[Job], Result], jobs: Sequence[Job], title: str
) -> Iterable[Result]:
    return tqdm(map_in_order(work, jobs), title, len(jobs), unit="model", disable=None)
