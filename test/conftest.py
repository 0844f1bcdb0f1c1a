import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared/data"


def pytest_runtest_setup(item):
    if item.get_closest_marker("network") and os.environ.get("AFFECT_NETWORK", "host") == "host":
        pytest.skip("needs the private network of ./run test, or AFFECT_NETWORK=open")


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the data in ../shared/data, which the repository may not hold")
    return SHARED
