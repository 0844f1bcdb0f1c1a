import numpy as np
import pytest
from numpy.testing import assert_allclose

from affect_perception.face.appearance import AppearanceNet


def test_a_trained_net_learns_and_runs_the_same_without_pytorch(tmp_path):
    torch = pytest.importorskip("torch", reason="needs PyTorch: ./run install train")
    from affect_lab.learning import appearance_net

    rng = np.random.default_rng(0)
    classes = rng.integers(2, size=256)
    crops = rng.integers(60, size=(256, 60, 60), dtype=np.uint8)
    for crop, low in zip(crops, classes, strict=True):
        crop[30 * low : 30 * low + 30] += 120
    net = appearance_net.train(crops, np.eye(8)[classes], epochs=15, width=8)
    np.savez(tmp_path / "net.npz", **appearance_net.export(net))
    inner = np.ascontiguousarray(crops[:40, 6:-6, 6:-6])
    expected = net(appearance_net.standardise(torch.from_numpy(inner)[:, None].float())).softmax(1)

    shares = np.array(list(map(AppearanceNet(tmp_path / "net.npz"), inner)))

    assert_allclose(shares, expected.detach().numpy(), atol=5e-3)
    assert (shares.argmax(1) == classes[:40]).all()
