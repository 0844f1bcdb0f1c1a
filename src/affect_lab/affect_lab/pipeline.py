"""The stages wired together in one process, as the launch files wire the nodes."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from affect_core import model_file
from affect_core.stage import CoreAffect
from affect_core.types import Affect, Face, Image, SimulatedBody
from affect_core.visceromotor import Visceromotor
from affect_mimicry.command import Command
from affect_mimicry.stage import Mimicry
from affect_perception.body.sensing import PREPROCESSING
from affect_perception.face.perception import Perception, tracker_name


@dataclass(frozen=True, slots=True)
class Response:
    """All that one frame leads to. `simulated` holds the seconds that began with it."""

    face: Face | None
    affect: Affect
    command: Command
    simulated: list[tuple[float, SimulatedBody]]


class Pipeline:
    """Frames in, affect and the robot's answer out. Give body windows to `core.add_body`.

    Args:
        model: A file from `affect train`, or None for the packaged observer.
        preset: `paper` for the published model and its printed loop.
        faces: False if frames may never come. A face branch that learnt from another tracker is
            then refused at the first frame, and not at once.
    """

    def __init__(
        self, model: Path | str | None = None, preset: str | None = None, *, faces: bool = True
    ) -> None:
        self.observer = model_file.load(model, preset)
        self._tracker_name = tracker_name()
        if faces:
            self.observer.check_source("face", self._tracker_name)
        for name in ("rr", "eda"):
            self.observer.check_source(name, PREPROCESSING)
        self.core, self._mimicry = CoreAffect(self.observer, preset), Mimicry()

    @cached_property
    def perception(self) -> Perception:
        return Perception()

    @cached_property
    def _visceromotor(self) -> Visceromotor:
        return Visceromotor(self.observer)

    def reset(self) -> None:
        """Take the next frame as unrelated to the last."""
        self.perception.tracker.reset()
        self.core.reset()

    def estimate(self, time_s: float, image: Image) -> tuple[Face | None, Affect]:
        """The face and the affect in an RGB frame (height, width, 3) of uint8."""
        self.observer.check_source("face", self._tracker_name)
        face = self.perception.step(time_s, image)
        return face, self.core.step(time_s, face)

    def step(self, time_s: float, image: Image) -> Response:
        """`estimate`, with the robot's command and the simulated body."""
        face, affect = self.estimate(time_s, image)
        command = self._mimicry.step(time_s, affect)
        return Response(face, affect, command, self._visceromotor.step(time_s, affect))
