"""The demo without ROS or YARP: the same stages, and the same raw frames to the same head."""

from contextlib import closing
from pathlib import Path

from affect_core.types import Image
from affect_lab.demo.show import Answer, Options, show
from affect_lab.pipeline import Pipeline
from affect_lab.workers import use_one_thread
from affect_mimicry.frames import SIMULATOR_LIDS, encode
from affect_sim.head import Head


def run(options: Options, model: Path | None, preset: str | None) -> None:
    pipeline = Pipeline(model, preset)
    use_one_thread()
    with closing(Head()) as head:

        def step(time_s: float, image: Image) -> Answer:
            response = pipeline.step(time_s, image)
            for frame in encode(response.command, head.kind, SIMULATOR_LIDS):
                head.apply(frame)
            head.move(response.command.neck_deg)
            head.step(time_s)
            return Answer(response.face, response.affect, response.simulated, head.render())

        show(options, lambda: step, paced=False)
