"""The papers' figures of results. Every face in them is synthesised."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from affect_core.types import ACTIONS, Array
from affect_lab.drawing.face import draw_face
from affect_lab.drawing.figures import BLUE, ORANGE
from affect_lab.evaluation.scores import AXES
from affect_lab.experiments.action_space import ActionSpace
from affect_lab.experiments.tally import CONSTANT, HELD_OUT, RIDGE, Tally

GREEN, GREY = "#009e73", "#888888"
SIGNALS = {"eda": "phasic EDA (sd)", "rr": "RR (sd)"}
FACES_ON_A_PATH = 4


@dataclass(frozen=True)
class Comparison:
    """An estimate with the half-width of its band, beside the truth. Values are (n, k)."""

    time_s: Array
    truth: Array
    mean: Array
    reach: Array

    def draw(self, axes: Axes, column: int, labels: tuple[str, str, str]) -> None:
        truth, mean, reach = (x[:, column] for x in (self.truth, self.mean, self.reach))
        axes.plot(self.time_s, truth, "--", color=BLUE, lw=0.9, label=labels[0])
        axes.plot(self.time_s, mean, color=ORANGE, lw=1.2, label=labels[1])
        band = mean - reach, mean + reach
        axes.fill_between(self.time_s, *band, color=BLUE, alpha=0.13, lw=0, label=labels[2])
        axes.margins(x=0)


def new_figure(title: str, height: float) -> Figure:
    figure = Figure((10, height), layout="constrained")
    figure.suptitle(title, parse_math=False)  # A title may hold a name from the corpus.
    return figure


def add_legend(figure: Figure, axes: Axes) -> None:
    handles, labels = axes.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=len(labels), frameon=False)


def show_face(axes: Axes, actions: Array) -> None:
    axes.imshow(draw_face(actions.clip(0, 1), 200)[:, 20:-20])
    axes.set(xticks=[], yticks=[], frame_on=False)


def generated(title: str, made: Mapping[str, Comparison]) -> Figure:
    bodies = [name for name in SIGNALS if name in made]
    mosaic = [[name] * 3 for name in bodies]
    if "face" in made:
        mosaic += np.reshape([*ACTIONS, "."], (-1, 3)).tolist()
    heights = [1.5 if row[0] in bodies else 1 for row in mosaic]
    figure = new_figure(title, 1.3 * sum(heights) + 1)
    panels = figure.subplot_mosaic(mosaic, height_ratios=heights)  # type: ignore[arg-type]
    for name, axes in panels.items():
        signal, column = (name, 0) if name in bodies else ("face", ACTIONS.index(str(name)))
        made[str(signal)].draw(axes, column, ("in the session", "mean of the samples", "95% band"))
        axes.set_title(SIGNALS.get(str(name)) or _action_name(str(name)), fontsize="medium")
        axes.set_ylim(bottom=None if name in bodies else -0.02)
    panels[mosaic[-1][0]].set_xlabel("rated time (s)")
    add_legend(figure, axes)
    return figure


def errors_by_setting(title: str, arms: Mapping[str, Tally], settings: Sequence[str]) -> Figure:
    figure, places = new_figure(title, 4.2), np.arange(len(settings))
    for axes, axis in zip(figure.subplots(1, 2, sharey=True), AXES, strict=True):
        rows = [(setting, axis, "RMSE") for setting in settings]
        for i, (arm, tally) in enumerate(arms.items()):
            mean, low, high = np.array([tally.interval(row, HELD_OUT) for row in rows]).T
            at, colour = places + 0.27 * (i - 1), (ORANGE, BLUE, GREEN)[i]
            error = np.abs([mean - low, high - mean])
            axes.bar(at, mean, 0.25, yerr=error, color=colour, label=arm.replace("-", " "))
        for column, style in ((RIDGE, "--"), (CONSTANT, ":")):
            level = tally.interval(rows[0], column)[0]
            label = "ridge on the face" if column == RIDGE else column
            axes.axhline(level, color="black", linestyle=style, lw=1, label=label)
        axes.set_xticks(places, settings)
        axes.set(title=axis, ylabel="RMSE (sd of the expresser)" * (axis == AXES[0]))
    add_legend(figure, axes)
    return figure


def mapped(title: str, course: Comparison) -> Figure:
    figure = new_figure(title, 5)
    for i, axes in enumerate(figure.subplots(2, sharex=True)):
        course.draw(axes, i, ("rating, where scored", "core affect through the map", "90% band"))
        axes.set_ylabel(AXES[i])
    axes.set_xlabel("time (s)")
    add_legend(figure, axes)
    return figure


def controlled_actions(title: str, time_s: Array, schemes: Mapping[str, Array]) -> Figure:
    figure = new_figure(title, 8)
    panels = figure.subplots(5, 3).ravel()
    styles = ((".", GREY), ("-", BLUE), ("-", GREEN))
    for i, axes in enumerate(panels[: len(ACTIONS)]):
        for (name, actions), (style, colour) in zip(schemes.items(), styles, strict=True):
            axes.plot(time_s, actions[:, i], style, color=colour, lw=1.2, ms=4, label=name)
        axes.set_title(_action_name(ACTIONS[i]), fontsize="medium")
        axes.set_ylim(-0.01, max(0.1, axes.get_ylim()[1]))
    panels[-1].remove()
    panels[-3].set_xlabel("time (s)")
    add_legend(figure, axes)
    return figure


def action_spaces(title: str, spaces: Mapping[str, ActionSpace]) -> Figure:
    """The first path of each space is the one to walk."""
    figure, count = new_figure(title, 5.0), FACES_ON_A_PATH
    grid = figure.add_gridspec(2, len(spaces), height_ratios=(3, 0.9))
    for i, (name, space) in enumerate(spaces.items()):
        axes, row = figure.add_subplot(grid[0, i]), grid[1, i].subgridspec(1, count, wspace=0)
        show_map(axes, -np.log(space.variance + space.noise_variance), space.plane.reach)
        for j, path in enumerate(space.paths[1:]):
            axes.plot(*path.T, color=BLUE, lw=1, alpha=0.7, label=None if j else "other clips")
        walked = space.paths[0]
        axes.plot(*walked.T, color=ORANGE, lw=2, label="this clip, with the faces below")
        for j, point in enumerate(walked[np.linspace(0, len(walked) - 1, count).astype(int)]):
            x, y = point
            circle = {"boxstyle": "circle,pad=0.15", "color": ORANGE}
            axes.text(
                x, y, str(j + 1), color="white", size=8, ha="center", va="center", bbox=circle
            )
            below = figure.add_subplot(row[j])
            show_face(below, space.actions[space.plane.nearest(point)])
            below.set_xlabel(str(j + 1))
        axes.set_title(name)
    add_legend(figure, axes)
    return figure


def show_map(axes: Axes, values: Array, reach: Array | float) -> None:
    """Values on a square lattice in grey. `reach` is that of both axes, or of each."""
    across, up = np.broadcast_to(reach, 2)
    square = values.reshape(round(len(values) ** 0.5), -1).T
    extent = -across, across, -up, up
    axes.imshow(square, "gray", origin="lower", extent=extent, interpolation="bicubic")
    axes.set(xlim=extent[:2], ylim=extent[2:], aspect=across / up)


def _action_name(name: str) -> str:
    return f"AU{int(name[2:4])} {name[5:].replace('_', ' ')}"
