"""Figures of an observer's inputs and latent spaces. Paths are in lattice units, (steps, 2)."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from affect_core.deep_gp.lattice import ACTION, AFFECT
from affect_core.expression import shown_actions
from affect_core.lds import STATES
from affect_core.observer import Branch, Observer
from affect_core.types import ACTIONS, Array
from affect_lab.corpora import Session
from affect_lab.drawing.figures import BLUE, ORANGE
from affect_lab.evaluation.scores import AXES, Row
from affect_lab.experiments.figures import GREEN, add_legend, new_figure, show_face, show_map
from affect_lab.experiments.sessions import NAMES, body_values

COLOURS = (ORANGE, GREEN, BLUE)
SHOWN_S, SHOWN_FACES = 120, 8
MEASURED = {"rr": "RR (s)", "eda": "phasic EDA (µS)"}
SLOW = {
    "log_level": "EDA level",
    "log_phasic_rms_20s": "size of EDA responses",
    "rate": "heart rate",
}


def inputs(title: str, session: Session) -> Figure:
    """Ratings, faces synthesised from the measured actions, and body signals."""
    bodies = [name for name in MEASURED if session.has(name)]
    face_s, features = session.features("face")
    time_s = face_s if len(face_s) else session.features(bodies[0])[0]
    start_s = time_s[np.isfinite(session.labels(time_s)).all(1).argmax()]
    end_s = min(start_s + SHOWN_S, time_s[-1])
    rows = 1 + session.has("face") + len(bodies)
    figure = new_figure(title, 1.5 * rows + 0.8)
    grid = figure.add_gridspec(rows, 1)
    top = axes = figure.add_subplot(grid[0], xlim=(start_s, end_s), ylabel="rating")
    shown_s = np.linspace(start_s, end_s, 600)
    top.plot(shown_s, session.labels(shown_s), label=AXES)
    top.margins(y=0.35)
    top.legend(loc="upper right", ncols=2, fontsize="small", frameon=False)
    if session.has("face"):
        seen = np.isfinite(features).all(1)
        moments_s = start_s + (np.arange(SHOWN_FACES) + 0.5) / SHOWN_FACES * (end_s - start_s)
        cells = grid[1].subgridspec(1, SHOWN_FACES)
        for i, at_s in enumerate(moments_s):
            nearest = abs(face_s[seen] - at_s).argmin()
            show_face(figure.add_subplot(cells[i]), features[seen][nearest, : len(ACTIONS)])
    for row, name in enumerate(bodies, rows - len(bodies)):
        axes = figure.add_subplot(grid[row], sharex=top, ylabel=MEASURED[name])
        body_s = session.features(name)[0]
        within = (start_s <= body_s) & (body_s <= end_s)
        axes.plot(body_s[within], body_values(session, name)[within], color=GREEN)
    axes.set_xlabel("time (s)")
    return figure


def latent_spaces(title: str, observer: Observer, paths: Mapping[str, Array]) -> Figure:
    branches = observer.branches
    figure = new_figure(title, min(5.0, 10 / (len(branches) + 1) + 0.8))
    top, *below = figure.subplots(1, len(branches) + 1)
    show_map(top, np.sqrt(next(iter(branches.values())).gp.prior), observer.span)
    top.set(title="core affect", xlabel=AXES[0], ylabel=AXES[1])
    for (label, path), colour in zip(paths.items(), COLOURS, strict=True):
        top.plot(*(path * observer.span).T, ".-", color=colour, label=label)
    for axes, (name, branch) in zip(below, branches.items(), strict=True):
        show_map(axes, np.sqrt(branch.gp.action_prior), ACTION.reach)
        axes.set(title=f"{NAMES[name]} actions", xlabel="axis 1", ylabel="axis 2")
        for path, colour in zip(paths.values(), COLOURS, strict=True):
            axes.plot(*(branch.gp.link[AFFECT.nearest(path)] @ ACTION.nodes).T, ".-", color=colour)
    add_legend(figure, top)
    return figure


def faces_along(title: str, branch: Branch, paths: Mapping[str, Array]) -> Figure:
    figure, steps = new_figure(title, 1.6 * len(paths) + 0.4), len(next(iter(paths.values())))
    for row, (label, path), colour in zip(
        figure.subplots(len(paths), steps), paths.items(), COLOURS, strict=True
    ):
        for axes, features in zip(row, _means(branch, path), strict=True):
            show_face(axes, shown_actions(branch, features))
        row[0].set_ylabel(label.replace(" ", "\n"), color=colour)
    return figure


def bodies_along(title: str, observer: Observer, paths: Mapping[str, Array]) -> Figure:
    shown = [
        (label, branch, branch.features.index(name, STATES))
        for branch in (observer.eda, observer.rr)
        for name, label in SLOW.items()
        if branch and name in branch.features
    ]
    figure = new_figure(title, 3.2)
    row = figure.subplots(1, len(shown), sharey=True, squeeze=False)[0]
    for axes, (label, branch, column) in zip(row, shown, strict=True):
        for (name, path), colour in zip(paths.items(), COLOURS, strict=True):
            steps = np.arange(len(path)) + 1
            axes.plot(steps, _means(branch, path)[:, column], ".-", color=colour, label=name)
        axes.set(title=label, xlabel="step along the path")
    row[0].set_ylabel("sd of the person")
    add_legend(figure, axes)
    return figure


def ard_weights(title: str, rows: Sequence[Row]) -> Figure:
    figure = new_figure(title, 3)
    layers = list(dict.fromkeys(row["layer"] for row in rows))
    for axes, layer in zip(figure.subplots(1, len(layers)), layers, strict=True):
        own = [row for row in rows if row["layer"] == layer]
        places = np.arange(len(own) // 2)
        for i, colour in enumerate((BLUE, ORANGE)):
            weights = [float(row["weight"]) for row in own[i::2]]
            axes.bar(places + 0.4 * i - 0.2, weights, 0.38, color=colour, label=own[i]["input"])
        axes.set_xticks(places, [str(row["space"]) for row in own[::2]])
        axes.set(title=layer, ylabel="1 / ℓ²")
        axes.margins(y=0.25)
        axes.legend(frameon=False, ncols=2, loc="upper center")
    return figure


def _means(branch: Branch, path: Array) -> Array:
    return branch.gp.affect_moments[AFFECT.nearest(path), : len(branch.features)]
