import pytest

from affect_perception.face.perception import Perception


@pytest.fixture(scope="session")
def _perception():
    return Perception()


@pytest.fixture
def perception(_perception):
    _perception.tracker.reset()
    return _perception


@pytest.fixture
def still(perception):
    def read(image):
        perception.tracker.reset()
        return perception.step(0.0, image)

    return read
