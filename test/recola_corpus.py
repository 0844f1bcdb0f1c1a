"""Write a small synthetic corpus in RECOLA's layouts, from real open faces and signals.

The first person is CREMA-D's actor, whose clips are strung together. The others are London Set
portraits that fade between neutral and smiling. The signals are stretches of CASE, and belong to
nobody shown. The ratings are synthetic: they follow the faces, `lag_s` late. So the corpus tests
the machinery, and no score on it says anything about real people.
"""

import shutil
from functools import cache
from itertools import cycle, islice

import cv2
import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d

from affect_lab.corpora import open_corpus
from affect_lab.corpora.openface import INTENSITIES
from affect_lab.video import video_writer

FPS = 25
LAYOUTS = {
    "2013": {
        "ratings": "RECOLA-Annotation/emotional_behaviour",
        "signals": "RECOLA-Biosignals-recordings",
        "video": "RECOLA-Video-recordings",
        "timings": "RECOLA-Video-timings/RECOLA-Video-timings",
    },
    "avec2015": {
        "ratings": "ratings_individual",
        "gold": "ratings_gold_standard",
        "signals": "recordings_physio",
        "video": "recordings_video",
        "timings": "recordings_video_frame_time",
    },
    "avec2016": {
        "ratings": "ratings_individual_centred",
        "gold": "ratings_gold_standard",
        "signals": "recordings_physio/filtered",
        "video": "recordings_video",
        "timings": "recordings_video_frame_time",
    },
    "avec2018": {
        "ratings": "labels/individual",
        "gold": "labels/gs_1",
        "signals": "recordings_physio",
        "video": "recordings_video",
        "timings": "recordings_video_frame_time",
    },
}
RELEASED = (16, 17, 19, 21, 23, 25, 26, 28, 30, 34, 37, 39, 41, 42, 43, 45, 46, 48, 56, 58, 62)
RATERS = ("FM1", "FM2", "FM3", "FF1", "FF2", "FF3")  # The last one rates at random.
SMILE = np.array([0.6, 0.4])


def write_corpus(root, shared, layout="2013", people=5, seconds=40, faces="video", lag_s=2.0):
    """Write the corpus into `root`, and return `root`.

    In the 2013 layout the last person has no physiology. In the others people alternate between
    train and dev, and there is also an unrated `test_1`. Every video has dropped frames, and a
    second in which the face is hidden.

    Args:
        shared: The folder of open data.
        layout: One of `LAYOUTS`.
        faces: "video"; "openface" for synthetic action units, which need no tracking; or None.
    """
    folders = {part: root / folder for part, folder in LAYOUTS[layout].items()}
    names = [f"P{number}" for number in RELEASED[:people]]
    if layout != "2013":
        names = [f"{('train', 'dev')[i % 2]}_{i // 2 + 1}" for i in range(people)] + ["test_1"]
    time_s = np.arange(seconds * FPS + 1) / FPS
    for number, name in enumerate(names):
        rng = np.random.default_rng(number)
        acted = number == 0 and faces == "video"
        affect, picture = (_actor if acted else _portrait)(shared, number, len(time_s), rng)
        if name != "test_1":
            _write_ratings(folders, name, time_s, affect, lag_s, rng)
        if layout != "2013" or number < people - 1 or people == 1:
            rate_hz = 1000 if layout == "2013" else 250
            _write_signals(folders["signals"] / f"{name}.csv", shared, number, seconds, rate_hz)
        kept = np.flatnonzero((rng.random(len(time_s)) > 0.02) & (time_s // 0.4 != 12))
        hidden = time_s // 1 == 9
        if faces:
            timings = {"frame": np.arange(len(kept)) + 1, "time in seconds": time_s[kept]}
            _write(folders["timings"] / f"{name}.csv", timings, "%.2f")
        if faces == "video":
            with video_writer(folders["video"] / f"{name}.mp4", overwrite=True) as write:
                for frame, at in enumerate(kept):  # The file does not know what it dropped.
                    write(frame / FPS, picture(at) * np.uint8(not hidden[at]))
        elif faces == "openface":
            _write_openface(root / f"openface/{name}.csv", affect[kept], hidden[kept], rng)
    shutil.copy(shared / "faces/crema-d/LICENSE.txt", root / "CREMA-D-LICENSE.txt")
    (root / "SYNTHETIC.txt").write_text(__doc__)
    return root


def _actor(shared, _number, count, rng):
    clips = _clips(shared)
    order = islice(cycle(rng.permutation(len(clips))), count)
    frames = list(islice(((clips[i][0], image) for i in order for image in clips[i][1]), count))
    affect = gaussian_filter1d(np.array([label for label, _ in frames]), 4, axis=0)
    return affect, lambda at: frames[at][1]


@cache
def _clips(shared):
    recordings = open_corpus(shared / "faces/crema-d").recordings
    return [(r.ratings.merged[0], [image for _, image in r.frames()]) for r in recordings]


def _portrait(shared, number, count, rng):
    path = sorted((shared / "faces/london/images").glob("*_neutral.jpg"))[number]
    neutral, smiling = (
        cv2.resize(cv2.imread(str(each), cv2.IMREAD_COLOR_RGB), (256, 256), None, 0, 0, 3)
        for each in (path, path.with_name(path.name.replace("neutral", "smiling")))
    )
    spells = np.repeat(np.arange(count) % 2, rng.integers(2 * FPS, 6 * FPS, count))[:count]
    smile = gaussian_filter1d(spells.astype(float), 5)
    return smile[:, None] * SMILE, lambda at: cv2.addWeighted(
        neutral, 1 - smile[at], smiling, smile[at], 0
    )


def _wander(rng, shape, sd):
    slow = gaussian_filter1d(rng.normal(size=shape), 2 * FPS, axis=0, mode="wrap")
    return sd * slow / slow.std(0)


def _write_ratings(folders, name, time_s, affect, lag_s, rng):
    for axis, truth in zip(("valence", "arousal"), affect.T, strict=True):
        late = np.interp(time_s - lag_s, time_s, truth)[:, None]
        gains = np.append(rng.uniform(0.8, 1.2, len(RATERS) - 1), 0)
        traces = (late * gains + _wander(rng, (len(time_s), len(RATERS)), 0.08)).clip(-1, 1)
        columns = {f"{rater} ": trace for rater, trace in zip(RATERS, traces.T, strict=True)}
        _write(folders["ratings"] / axis / f"{name}.csv", {"time": time_s} | columns, "%.2f")
        if "gold" in folders:
            head = "@relation GOLDSTANDARD\n\n@attribute Instance_name string\n"
            head += "@attribute frameTime numeric\n@attribute GoldStandard numeric\n\n\n@data\n\n"
            rows = zip(time_s, traces[:, :-1].mean(1), strict=True)
            path = folders["gold"] / axis / f"{name}.arff"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(head + "".join(f"{name},{t:g},{value:.4f}\n" for t, value in rows))


@cache
def _case(shared, subject):
    return pd.read_csv(shared / f"body/case/raw_100hz/sub_{subject}.csv.gz")


def _write_signals(path, shared, number, seconds, rate_hz):
    real = _case(shared, number % 2 + 1)
    time_s = np.arange((seconds + 1) * rate_hz) / rate_hz
    at_ms = 1000 * (time_s + 130 * number % (1040 - seconds))
    eda, ecg = (np.interp(at_ms, real.daqtime, real[column]) for column in ("gsr", "ecg"))
    _write(path, {"time": time_s, "EDA": eda, "ECG ": ecg - ecg.mean()}, "%.4f")


def _write_openface(path, affect, hidden, rng):
    units = rng.uniform(0, 0.4, len(INTENSITIES)) + _wander(rng, (len(affect), 14), 0.15)
    for name, strength in {"AU06_r": 4, "AU12_r": 5}.items():
        units[:, INTENSITIES.index(name)] += strength * affect[:, 0]
    units = (units + rng.normal(0, 0.05, units.shape)).clip(0, 5) * ~hidden[:, None]
    frames = np.arange(len(affect))
    columns = {"frame": frames + 1, " timestamp": frames / FPS, " success": 1 - hidden}
    columns |= {f" {name}": values for name, values in zip(INTENSITIES, units.T, strict=True)}
    _write(path, columns, "%.2f", ",")


def _write(path, columns, number_format, separator=";"):
    path.parent.mkdir(parents=True, exist_ok=True)
    formats = ["%d" if values.dtype.kind == "i" else number_format for values in columns.values()]
    table = np.column_stack(list(columns.values()))
    np.savetxt(path, table, formats, separator, header=separator.join(columns), comments="")
