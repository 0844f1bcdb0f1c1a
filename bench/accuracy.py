"""The packaged observer on FER+, and observers of the body on held-out CASE people."""

from pathlib import Path
from typing import Any

from affect_core import model_file
from affect_lab.evaluation import bodies, faces
from affect_lab.evaluation.scores import AXES
from bench.rows import Row, at_least, covers

FACE_TARGETS = {"ccc_valence": 0.90, "ccc_arousal": 0.88, "auc_negative": 0.80}


def measure(data: Path) -> list[Row]:
    observer = model_file.load()
    face: dict[str, Any] = _by_method(faces.evaluate(data / "faces", observer, None)[0])["deep GP"]
    rows = [at_least(f"FER+ {name}", face[name], target) for name, target in FACE_TARGETS.items()]
    rows += [covers(f"FER+ coverage_{axis}", face[f"coverage_{axis}"]) for axis in AXES]
    body = _by_method(bodies.evaluate(data / "body/case", observer, None)[0])
    for setting in ("RR", "EDA", "RR + EDA"):
        ours, ridge = body[f"{setting}: deep GP"], body[f"{setting}: ridge"]
        for name in (f"ccc_{axis}" for axis in AXES):
            rows.append(
                at_least(
                    f"CASE {setting} {name} (peer: ridge)", ours[name], ridge[name], ridge[name]
                )
            )
        rows += [
            covers(f"CASE {setting} coverage_{axis}", ours[f"coverage_{axis}"]) for axis in AXES
        ]
    return rows


def _by_method(rows: list[Any]) -> dict[str, Any]:
    return {row["method"]: row for row in rows}
