"""One picture of the whole loop: the person, the estimate, the robot and the simulated body."""

import math
from collections import deque
from collections.abc import Iterable

import cv2
import numpy as np

from affect_core.types import ACTIONS, Affect, Array, Face, Image, SimulatedBody, SimulatedSignal
from affect_core.visceromotor import RATE_HZ
from affect_lab.drawing import canvas
from affect_lab.drawing.canvas import FAINT, GRID, MEASURED, MODEL, PANEL, SIMULATED, TEXT, text
from affect_perception.face.basis import BASIS_FILE, Basis, Placement
from affect_perception.face.outlines import FEATURES, OVAL

WIDTH, HEIGHT = 1280, 580
# Each panel's title, left edge, top, width and height.
PANELS = {
    "person": ("Person", 12, 34, 512, 360),
    "plane": ("Displayed affect, with its 90% region", 536, 34, 360, 360),
    "robot": ("Simulated iCub", 908, 34, 360, 360),
    "actions": ("Facial action units", 12, 428, 512, 140),
    "heart": ("Simulated heart rate (not measured)", 536, 428, 360, 140),
    "skin": ("Simulated skin response (not measured)", 908, 428, 360, 140),
}
TRAIL_S, SIGNAL_S = 3.0, 15
REGION_90 = math.sqrt(-2 * math.log(0.1))
_WORDS = {
    "happy": (0.8, 0.74),
    "angry, afraid": (-0.6, 0.8),
    "sad": (-0.75, -0.5),
    "calm": (0.7, -0.5),
}


class Dashboard:
    def __init__(self) -> None:
        self._basis = Basis.load(BASIS_FILE)
        self._trail: deque[tuple[float, Array]] = deque()
        self._simulated: deque[tuple[float, SimulatedBody]] = deque(maxlen=SIGNAL_S + 2)
        self._blank = np.full((HEIGHT, WIDTH, 3), canvas.BACKGROUND, np.uint8)
        for name, (title, x, y, _, _) in PANELS.items():
            _panel(self._blank, name)[:] = PANEL
            text(self._blank, title, x, y - 10, TEXT, 0.55)
        for y, key in ((24, ("fitted", "predicted")), (418, ("measured", "generated"))):
            text(self._blank, key[0], 430, y, MEASURED, align=1)
            text(self._blank, key[1], 524, y, MODEL, align=1)
        _draw_plane_axes(_panel(self._blank, "plane"))
        for i, name in enumerate(ACTIONS):
            text(_panel(self._blank, "actions"), str(int(name[2:4])), 22 + 36 * i, 132, align=0.5)

    def add_simulated(self, seconds: Iterable[tuple[float, SimulatedBody]]) -> None:
        self._simulated.extend(second for second in seconds if second[0] >= 0)

    def draw(
        self, time_s: float, image: Image, face: Face | None, affect: Affect, robot: Image
    ) -> Image:
        picture = self._blank.copy()
        self._draw_person(_panel(picture, "person"), image, face, affect)
        self._draw_estimate(_panel(picture, "plane"), time_s, affect)
        _fit_into(_panel(picture, "robot"), robot)
        bars = _panel(picture, "actions")
        for offset, colour, values in (
            (9, MEASURED, face.actions if face else ()),
            (23, MODEL, affect.actions),
        ):
            for i, value in enumerate(values):
                bars[
                    113 - round(103 * min(value, 1)) : 114, offset + 36 * i : offset + 36 * i + 12
                ] = colour
        heart = [(t, body.heart_rate_bpm) for t, body in self._simulated if body.heart_rate_bpm]
        skin = [(t, body.eda_phasic_us) for t, body in self._simulated if body.eda_phasic_us]
        _draw_signal(_panel(picture, "heart"), time_s, heart, (50, 105), "{:.0f} bpm")
        _draw_signal(_panel(picture, "skin"), time_s, skin, (-0.9, 0.9), "{:+.2f} µS")
        if any(
            0 <= time_s - t - beat < 0.15 for t, body in self._simulated for beat in body.beats_s
        ):
            canvas.fill(
                _panel(picture, "heart"),
                canvas.ellipse(np.array([264.0, 15.0]), 5 * np.eye(2)),
                SIMULATED,
            )
        return picture

    def _draw_person(self, panel: Image, image: Image, face: Face | None, affect: Affect) -> None:
        scale, offset = _fit_into(panel, image)
        if face is None:
            text(panel, "no face", 12, 24, TEXT, 0.6)
            return
        dots = np.rint(face.landmarks[:, :2] * scale + offset - 0.5).astype(int)
        x, y = dots[((dots >= 0) & (dots < panel.shape[1::-1])).all(1)].T
        panel[y, x] = MEASURED
        # The back-projection (first paper, Eq. 13): the same head, with the predicted actions.
        placement = Placement.between(self._basis.mean, face.landmarks)
        change = self._basis.deform(affect.predicted_actions - face.actions) - self._basis.mean
        predicted = placement.to_image(placement.to_model(face.landmarks) + change)
        for points, loops, colour in (
            (predicted, FEATURES, MODEL),
            (face.landmarks, (*FEATURES, OVAL), MEASURED),
        ):
            paths = [points[loop, :2] * scale + offset - 0.5 for loop in loops]
            canvas.lines(panel, paths, colour, closed=True)

    def _draw_estimate(self, panel: Image, time_s: float, affect: Affect) -> None:
        if math.isinf(affect.evidence_age_s):
            return
        self._trail.append((time_s, _on_plane(affect.mean)))
        while self._trail[0][0] < time_s - TRAIL_S:
            self._trail.popleft()
        centre = self._trail[-1][1]
        axes = REGION_90 * _PLANE_SCALE[:, None] * np.linalg.cholesky(affect.covariance)
        region, tinted = canvas.ellipse(centre, axes), panel.copy()
        canvas.fill(tinted, region, MODEL)
        panel[:] = cv2.addWeighted(panel, 0.78, tinted, 0.22, 0)
        canvas.lines(panel, [region], MODEL, closed=True)
        canvas.lines(panel, [np.array([point for _, point in self._trail])], FAINT)
        canvas.fill(panel, canvas.ellipse(centre, 5 * np.eye(2)), MODEL)
        for i, name in enumerate(("valence", "arousal")):
            reading = f"{name} {affect.mean[i]:+z.2f} ± {affect.sd[i]:.2f}"
            text(panel, reading, 10 + 180 * i, 350, TEXT)


_PLANE_SCALE = np.array([160.0, -160.0])


def _on_plane(point: Array) -> Array:
    return np.array([180, 172]) + point * _PLANE_SCALE


def _draw_plane_axes(panel: Image) -> None:
    canvas.lines(panel, [_on_plane(np.array([-axis, axis])) for axis in np.eye(2)], GRID)
    canvas.lines(panel, [_on_plane(canvas.ellipse(np.zeros(2), np.eye(2)))], GRID, closed=True)
    text(panel, "valence", 336, 166, align=1)
    text(panel, "arousal", 186, 32)
    for word, place in _WORDS.items():
        x, y = _on_plane(np.array(place))
        text(panel, word, x, y, canvas.mix(FAINT, PANEL, 0.7), align=0.5)


def _draw_signal(
    panel: Image,
    time_s: float,
    seconds: list[tuple[float, SimulatedSignal]],
    limits: tuple[float, float],
    reading: str,
) -> None:
    if not seconds:
        return
    times = np.concatenate([start + np.arange(RATE_HZ) / RATE_HZ for start, _ in seconds])
    courses = np.hstack([[each.sample, each.mean, each.low, each.high] for _, each in seconds])
    past = np.flatnonzero(times <= time_s)[::2]
    if past.size:
        height, width = panel.shape[:2]
        x = width * (1 - (time_s - times[past]) / SIGNAL_S)
        heights = np.interp(courses[:, past], limits, (height - 2, 2))
        sample, mean, low, high = (np.column_stack([x, y]) for y in heights)
        canvas.fill(panel, np.vstack([low, high[::-1]]), canvas.mix(SIMULATED, PANEL, 0.2))
        canvas.lines(panel, [mean], canvas.mix(SIMULATED, PANEL, 0.55))
        canvas.lines(panel, [sample], SIMULATED, 2)
        text(panel, reading.format(courses[0, past[-1]]), width - 10, 20, TEXT, align=1)


def _panel(picture: Image, name: str) -> Image:
    _, x, y, width, height = PANELS[name]
    return picture[y : y + height, x : x + width]


def _fit_into(panel: Image, image: Image) -> tuple[float, Array]:
    """Show the whole image in the middle of the panel. Returns its scale and corner there."""
    room, size = np.array(panel.shape[1::-1]), np.array(image.shape[1::-1])
    scale = float(min(room / size))
    width, height = np.rint(size * scale).astype(int).clip(1).tolist()
    x, y = (room - (width, height)) // 2
    method = cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR
    panel[y : y + height, x : x + width] = cv2.resize(image, (width, height), interpolation=method)
    return scale, np.array([x, y], float)
