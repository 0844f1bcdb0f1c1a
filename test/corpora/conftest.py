import shutil

import pytest

from affect_lab.corpora import measure, open_corpus
from recola_corpus import write_corpus


@pytest.fixture(scope="session")
def release(shared, tmp_path_factory):
    """The 2013 layout with synthetic action units, and ratings that come 1.6 s late."""
    root = tmp_path_factory.mktemp("release")
    return write_corpus(root, shared, people=4, faces="openface", lag_s=1.6)


@pytest.fixture(scope="session")
def sessions(release):
    return measure(open_corpus(release).recordings)


@pytest.fixture(scope="session")
def short(shared, tmp_path_factory):
    """Two short videos in the 2013 layout."""
    return write_corpus(tmp_path_factory.mktemp("short"), shared, people=2, seconds=6)


@pytest.fixture
def copy(short, tmp_path):
    return shutil.copytree(short, tmp_path / "recola")
