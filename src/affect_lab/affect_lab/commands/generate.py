"""`affect generate`: valence and arousal to a face video, body signals and plots."""

import argparse
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

import numpy as np
from tqdm import tqdm

from affect_core import model_file
from affect_core.generation import generate
from affect_core.types import ACTIONS, Array, SimulatedBody
from affect_core.visceromotor import RATE_HZ
from affect_lab.drawing.face import draw_face
from affect_lab.drawing.figures import courses
from affect_lab.output import new_file
from affect_lab.trajectory import read_trajectory
from affect_lab.video import video_writer

FRAMES_A_SECOND = 25
SIGNALS = {"heart_rate_bpm": "heart rate (bpm)", "eda_phasic_us": "phasic EDA (µS)"}


def run(args: argparse.Namespace) -> int:
    observer = model_file.load(args.model, args.preset)
    given_s, given = read_trajectory(args.trajectory, args)
    given_s = given_s - given_s[0]
    time_s = np.arange(int(given_s[-1] * FRAMES_A_SECOND + 1e-6) + 1) / FRAMES_A_SECOND
    affect = np.column_stack([np.interp(time_s, given_s, axis) for axis in given.T])
    sample = generate(observer, time_s, affect, args.seed)
    panels = {"given": {"valence": affect[:, 0], "arousal": affect[:, 1]}}
    with ExitStack() as stack:

        def new(name: str) -> Path:
            return stack.enter_context(new_file(args.out / name, args.overwrite))

        plot = new("plots.png")
        if sample.body:
            body_s, signals = _signals(sample.body)
            columns = {
                f"simulated_{name}" + ("" if part == "sample" else f"_{part}"): values
                for name, parts in signals.items()
                for part, values in parts.items()
            }
            _write(new("simulated_body.csv"), {"time": body_s, **columns})
            for name, parts in signals.items():
                label = "simulated\n" + SIGNALS.get(name, "EDA level (× usual)")
                panels[label] = {k: np.interp(time_s, body_s, v) for k, v in parts.items()}
        if observer.rr:
            beats_s = np.concatenate([start + second.beats_s for start, second in sample.body])
            rr_s = np.diff(beats_s, prepend=np.nan)
            _write(new("simulated_beats.csv"), {"time": beats_s, "simulated_rr": rr_s})
        if sample.actions is not None:
            actions = dict(zip(ACTIONS, sample.actions.T, strict=True))
            _write(new("actions.csv"), {"time": time_s, **panels["given"], **actions})
            strongest = sorted(sorted(actions, key=lambda name: -actions[name].std())[:6])
            panels["generated\nactions"] = {name: actions[name] for name in strongest}
            write = stack.enter_context(video_writer(args.out / "face.mp4", args.overwrite))
            for at_s, face in zip(
                time_s, tqdm(sample.actions, unit="frame", disable=None), strict=True
            ):
                write(at_s, draw_face(face))
        courses(
            "Generated from valence and arousal; nothing here is measured", time_s, panels
        ).savefig(plot)
    return 0


def _signals(
    body: Iterable[tuple[float, SimulatedBody]],
) -> tuple[Array, dict[str, dict[str, Array]]]:
    """The seconds joined: their times, and the parts of each signal that the model has."""
    starts_s, seconds = zip(*body, strict=True)
    signals = {}
    for name in SIGNALS:
        if getattr(seconds[0], name):
            parts = [asdict(getattr(second, name)) for second in seconds]
            signals[name] = {key: np.concatenate([each[key] for each in parts]) for key in parts[0]}
    if seconds[0].eda_level is not None:
        levels = np.repeat([second.eda_level for second in seconds], RATE_HZ, 0)
        signals["eda_level"] = dict(zip(("median", "low", "high"), levels.T, strict=True))
    return np.add.outer(starts_s, np.arange(RATE_HZ) / RATE_HZ).ravel(), signals


def _write(path: Path, columns: dict[str, Array]) -> None:
    with path.open("w") as file:
        file.write(",".join(columns) + "\n")
        for row in np.column_stack(list(columns.values())).tolist():
            file.write(",".join(f"{value:z.4f}" for value in row).replace("nan", "") + "\n")
