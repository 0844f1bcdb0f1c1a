"""The parts of `affect evaluate`'s page for a corpus of recordings."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from affect_lab.drawing.figures import BLUE, ORANGE, agreement
from affect_lab.evaluation import traces
from affect_lab.evaluation.held_out import GIVEN, TRAINED, Comparison
from affect_lab.evaluation.scores import AXES, Row
from affect_lab.evaluation.traces import Trace

RECORDINGS_DRAWN = 3
METHODS = (
    "The given model is the packaged observer, or --model. The deep GP is trained on this corpus. "
    "The ridge sees the same features, and gives the training mean where they are missing."
)


def by_recording(found: Comparison) -> list[Row]:
    return [
        {"recording": each.recording} | traces.row(method, [each])
        for method, own in found.traces.items()
        for each in own
        if each.rated.any()
    ]


def figures(found: Comparison) -> list[Figure]:
    """For the observers in the setting with the most signals."""
    banded = [method for method in found.traces if method.endswith((GIVEN, TRAINED))]
    if not banded:
        return []
    setting = max((method.partition(":")[0] for method in banded), key=len)
    shown = {method: found.traces[method] for method in banded if method.startswith(f"{setting}:")}
    names = list(dict.fromkeys(each.recording for own in shown.values() for each in own))
    joined = [traces.joined(*each) for each in shown.items()]
    return [agreement(joined), _courses(names[:RECORDINGS_DRAWN], shown)]


def _courses(names: Sequence[str], shown: dict[str, list[Trace]]) -> Figure:
    figure = Figure((12, 2.2 * len(names) + 1), layout="constrained")
    figure.suptitle("The first held-out recordings, with 90% bands")
    legend = {}
    for name, row in zip(names, figure.subplots(len(names), 2, squeeze=False), strict=True):
        own = [(m, each) for m, found in shown.items() for each in found if each.recording == name]
        for i, axes in enumerate(row):
            for method, each in own:
                some = slice(None, None, len(each.time_s) // 2000 + 1)
                time_s, colour = each.time_s[some], ORANGE if method.endswith(GIVEN) else BLUE
                if each.bands is not None:
                    band = np.transpose(each.bands[some, i])
                    axes.fill_between(time_s, *band, color=colour, alpha=0.15, lw=0)
                [legend[method]] = axes.plot(time_s, each.means[some, i], color=colour, lw=1)
            [legend["rating"]] = axes.plot(time_s, each.labels[some, i], "k", lw=1.2)
            axes.set(xlabel="time (s)", ylabel=AXES[i])
            axes.set_title(name, parse_math=False)
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=3, frameon=False)
    return figure
