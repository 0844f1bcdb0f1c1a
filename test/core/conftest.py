import pytest

import synthetic


@pytest.fixture(scope="session")
def toy():
    """An observer of synthetic data, with a good face, a fair skin and a weak heart."""
    return synthetic.trained()
