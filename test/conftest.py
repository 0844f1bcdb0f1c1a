import os
from pathlib import Path

import pytest
from hypothesis import settings

from affect_core import model_file
from affect_lab.video import Video
from affect_lab.workers import use_one_thread
from affect_perception import downloads

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")
use_one_thread()

SHARED = Path(os.environ.get("AFFECT_DATA") or Path(__file__).resolve().parents[2] / "shared/data")


def pytest_runtest_setup(item):
    if item.get_closest_marker("network") and os.environ.get("AFFECT_NETWORK", "host") == "host":
        pytest.skip("needs the private network of ./run test, or AFFECT_NETWORK=open")


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs data that the repository may not hold; see docs/development.md")
    return SHARED


@pytest.fixture(scope="session")
def clip():
    """The demo clip: she cries in frames 34 to 136, and laughs from 260 to 440."""
    return downloads.fetch(downloads.DEMO_CLIP)


@pytest.fixture(scope="session")
def frames(clip):
    with Video(clip) as video:
        return list(video)


@pytest.fixture(scope="session")
def observer():
    return model_file.load()
