"""The real graph: real processes, real DDS and a real YARP name server."""

import os
from contextlib import ExitStack

import pytest

from graph_driver import Graph


@pytest.fixture
def launch(tmp_path, monkeypatch):
    monkeypatch.setenv("ROS_DOMAIN_ID", str(20 + os.getpid() % 50))
    monkeypatch.setenv("YARP_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("ROS_LOG_DIR", str(tmp_path))
    with ExitStack() as stack:
        yield lambda *args, **kwargs: Graph(stack, *args, **kwargs)
