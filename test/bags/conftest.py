import csv

import cv2
import pytest

from affect_lab.cli import main


@pytest.fixture(scope="session")
def faces(frames):
    """Twenty small frames, from crying to laughter."""
    pictures = [image for _, image in frames[60:360:15]]
    return [cv2.resize(each, (320, 180), interpolation=cv2.INTER_AREA) for each in pictures]


@pytest.fixture
def analyze(tmp_path, capsys):
    """Runs the command, and gives its status, its rows without `source`, and its complaints."""

    def run(*arguments):
        out = tmp_path / "rows.csv"
        out.unlink(missing_ok=True)
        capsys.readouterr()
        status = main(["analyze", *map(str, arguments), "--out", str(out)])
        rows = list(csv.DictReader(out.read_text().splitlines())) if out.exists() else []
        return status, [row | {"source": ""} for row in rows], capsys.readouterr().err.splitlines()

    return run
