"""Training and inversion of the deep GP, beside the same layers stacked in GPy.

No open corpus has 150,000 rated frames, so the faces are simulated: random nonlinear functions of
affect and of a hidden style, with an offset for each person. Neither model has that form.
"""

import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from affect_core.deep_gp.lattice import AFFECT
from affect_core.observer import FACE_FEATURES, Branch
from affect_core.training import Examples, train_face
from affect_core.types import Array

SMALL, LARGE, TESTED, INVERTED = 7_500, 150_000, 2_000, 100
INDUCING, ITERATIONS = 30, 1_000  # The limit is GPy's default. It has not converged by then.
TURNS, TOP_ITERATIONS = 5, 20
REPEATS = 5  # One second of ours is too short to average out other load, as the peer's minutes do.


def measure(data: Path) -> list[dict[str, Any]]:
    """CPU seconds on one thread. `data` is not read."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        large_s, large_gb = fresh.submit(_train_large).result()
    train, test = faces(SMALL, seed=1), faces(TESTED, seed=2)
    with threadpool_limits(1):
        runs = [_timed(lambda: train_face(train, "simulated")) for _ in range(REPEATS)]
        branch, ours_s = runs[0][0], float(np.mean([seconds for _, seconds in runs]))
        peer = Stack(train.labels, np.nan_to_num(branch.projection(train.x)))
        _, peer_s = _timed(peer.train)
        y = np.nan_to_num(branch.projection(test.x))
        means, invert_s = _timed(lambda: [invert(branch, each) for each in y])
        _, peer_invert_s = _timed(lambda: [peer.invert(each) for each in y[:INVERTED]])
    ours_error, peer_error = (
        float(np.sqrt(np.mean((each - test.labels) ** 2))) for each in (means, peer.posterior(y))
    )
    ours_ms, peer_ms = 1e3 * invert_s / TESTED, 1e3 * peer_invert_s / INVERTED
    stacked = f"peer: stacked GPy, capped at its default {ITERATIONS:,} iterations"
    return [
        _at_most("CPU seconds to train on 7,500 simulated frames", ours_s, None, 5),
        _at_most("CPU seconds to train on 150,000 simulated frames", large_s, None, 20),
        _at_most("Peak GB to train on 150,000 simulated frames", large_gb, None, 2),
        _at_most(f"CPU seconds to train, 100× faster ({stacked})", ours_s, peer_s, peer_s / 100),
        _at_most(
            f"RMSE on unseen simulated people ({stacked})", ours_error, peer_error, peer_error
        ),
        _at_most(
            "CPU ms to invert a frame, 400× faster (peer: GPy)", ours_ms, peer_ms, peer_ms / 400
        ),
    ]


def faces(frames: int, seed: int, people: int = 20) -> Examples:
    """The same law for every seed, shown by other people."""
    law, rng = np.random.default_rng(0), np.random.default_rng(seed)
    size = len(FACE_FEATURES)
    labels = rng.normal(0, 0.35, (frames, 2)).clip(-1, 1)
    causes = np.column_stack([labels, rng.normal(0, 0.2, frames)])
    hidden = np.tanh(causes @ law.normal(0, 2, (3, 8)) + law.normal(0, 1, 8))
    x = np.logaddexp(0, hidden @ law.normal(0, 1, (8, size)))
    person = np.arange(frames) * people // frames
    x += rng.normal(0, 0.25, (people, size))[person] + rng.normal(0, 0.4, x.shape)
    return Examples(x, labels, person)


def invert(branch: Branch, y: Array) -> Array:
    """The peer's job: from one frame's projected features to an estimate of affect."""
    belief, likelihood = branch.gp.prior, branch.gp.action_likelihood(y)
    if likelihood is not None:
        belief = belief * branch.gp.affect_likelihood(likelihood)
    return belief @ AFFECT.nodes / belief.sum()


class Stack:
    """y = g(a) as a Bayesian GP-LVM whose prior is a = f(e), a sparse GP.

    L-BFGS trains the two in turns, so the labels shape the action space as in a deep GP. It is
    handed our supervised projection y and our start for a, at no charge.
    """

    def __init__(self, labels: Array, y: Array) -> None:
        import GPy

        self._labels, start = labels, y[:, :2].copy()
        some = np.random.default_rng(0).permutation(len(y))[:INDUCING]
        self._f = GPy.models.SparseGPRegression(
            labels, start.copy(), GPy.kern.RBF(2, ARD=True), Z=labels[some]
        )
        self._g = GPy.models.BayesianGPLVM(
            y, 2, X=start, X_variance=np.full_like(start, 0.09), Z=start[some]
        )
        self._g.likelihood.variance = 0.3

    def train(self) -> None:
        unlabelled, self._g.variational_prior = self._g.variational_prior, self
        for _ in range(TURNS):
            self._f.set_Y(self._g.X.mean.values.copy())
            self._f.optimize(max_iters=TOP_ITERATIONS)
            self._mean, variance = self._f.predict(self._labels)
            self._variance = variance + self._g.X.variance.values.mean()
            self._g.optimize(max_iters=ITERATIONS // TURNS)
        self._g.variational_prior = unlabelled  # A new frame comes without its e.

    def KL_divergence(self, q: Any) -> float:
        """From q(a) to the top layer's p(a | e). GPy calls this and the next."""
        ratio, offset = q.variance.values / self._variance, q.mean.values - self._mean
        return float(np.sum(ratio - np.log(ratio) - 1 + offset**2 / self._variance)) / 2

    def update_gradients_KL(self, q: Any) -> None:
        q.mean.gradient -= (q.mean.values - self._mean) / self._variance
        q.variance.gradient -= (1 / self._variance - 1 / q.variance.values) / 2

    def invert(self, y: Array) -> Array:
        """GPy's own way up: optimise the input of each layer in turn."""
        action = self._g.infer_newX(y[None])[0].mean.values
        return self._f.infer_newX(action)[0].values[0]

    def posterior(self, y: Array) -> Array:
        """Its posterior means by our lattice method, which is more accurate than `invert`."""
        known = self._g.X.mean.values
        actions = known.mean(0) + 3.5 * known.std(0) * AFFECT.nodes
        prior = AFFECT.blur(np.bincount(AFFECT.nearest(self._labels), minlength=AFFECT.size) + 0.0)
        mean, variance = self._f.predict(AFFECT.nodes)
        link = _density(actions, mean, variance + self._g.X.variance.values.mean())
        belief = prior * (_density(y, *self._g.predict(actions)) @ (link / link.sum(0)))
        return belief @ AFFECT.nodes / belief.sum(1, keepdims=True)


def _density(points: Array, means: Array, variances: Array) -> Array:
    """N(point; mean, variance · I) up to a constant, (points, means)."""
    squares = (points**2).sum(1)[:, None] - 2 * points @ means.T + (means**2).sum(1)
    return np.exp(-0.5 * squares / variances.T) / variances.T ** (points.shape[1] / 2) + 1e-300


def _train_large() -> tuple[float, float]:
    """Runs in a process of its own, whose peak memory is therefore this training's."""
    examples = faces(LARGE, seed=1)
    with threadpool_limits(1):
        _, seconds = _timed(lambda: train_face(examples, "simulated"))
    # Not ru_maxrss, which starts at the size of the parent.
    peak_kb = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    return seconds, int(peak_kb) * 1024 / 1e9


def _timed[Result](work: Callable[[], Result]) -> tuple[Result, float]:
    start_s = time.process_time()
    return work(), time.process_time() - start_s


def _at_most(name: str, ours: float, peer: float | None, target: float) -> dict[str, Any]:
    shown = {"ours": ours, "peer": peer, "target": target}
    rounded = {key: value and round(value, 4) for key, value in shown.items()}
    return {"name": name, **rounded, "met": ours <= target}
