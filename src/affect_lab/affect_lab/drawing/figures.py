"""Figures for reports."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from affect_core.types import Array
from affect_lab.evaluation.scores import AXES, Estimates

BLUE, ORANGE, PURPLE = "#0072b2", "#d55e00", "#aa4499"


def agreement(results: Sequence[Estimates]) -> Figure:
    """For each method and axis, how often each estimate goes with each label."""
    figure = Figure((9, 3.8 * len(results) + 0.4), layout="constrained")
    figure.suptitle("Estimates against labels (darker is more often)")
    for result, row in zip(results, figure.subplots(len(results), 2, squeeze=False), strict=True):
        for i, axes in enumerate(row):
            pairs = result.labels[:, i], result.means[:, i]
            axes.hexbin(
                *pairs, gridsize=30, extent=(-1, 1, -1, 1), bins="log", cmap="Blues", vmin=0.3
            )
            axes.axline((0, 0), slope=1, color=ORANGE, linewidth=1)
            axes.set(
                title=f"{result.method}, {AXES[i]}", xlabel="label", ylabel="estimate", aspect=1
            )
    return figure


def courses(title: str, time_s: Array, panels: dict[str, dict[str, Array]]) -> Figure:
    """Stacked time courses. The keys `low` and `high` in a panel make a band."""
    figure = Figure((10, 2.1 * len(panels) + 0.5), layout="constrained")
    figure.suptitle(title)
    column = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
    step = max(1, len(time_s) // 5000)
    for axes, (label, panel) in zip(column, panels.items(), strict=True):
        shown = {name: np.asarray(values)[::step] for name, values in panel.items()}
        if "low" in shown:
            band = shown.pop("low"), shown.pop("high")
            axes.fill_between(
                time_s[::step], *band, color=PURPLE, alpha=0.15, lw=0, label="90% band"
            )
        for name, values in shown.items():
            axes.plot(time_s[::step], values, label=name, linewidth=1.2)
        axes.set_ylabel(label)
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize="small")
    column[-1].set_xlabel("time (s)")
    return figure
