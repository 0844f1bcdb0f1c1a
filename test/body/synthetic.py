"""Signals whose true beats and responses are known."""

import numpy as np

from affect_perception.body.sensing import BodySensing

# Delay in seconds, width in seconds and height in millivolts of the P, Q, R, S and T waves.
NORMAL = [
    (-0.17, 0.025, 0.12),
    (-0.03, 0.01, -0.1),
    (0, 0.011, 1),
    (0.03, 0.01, -0.25),
    (0.25, 0.05, 0.3),
]
VENTRICULAR = [(0, 0.025, -1.4), (0.22, 0.06, 0.5)]


def beat_times(seconds):
    beats = [0.4]
    while beats[-1] < seconds:
        beats.append(
            beats[-1] + 0.8 + 0.03 * np.sin(1.5 * beats[-1]) + 0.08 * np.sin(beats[-1] / 9)
        )
    return np.array(beats[:-1])


def ecg(seconds, rate=250, beats=None, ectopic=(), waves=NORMAL):
    time = np.arange(round(seconds * rate)) / rate
    signal = 0.2 * np.sin(1.3 * time) + np.random.default_rng(0).normal(0, 0.01, len(time))
    for index, beat in enumerate(beat_times(seconds) if beats is None else beats):
        near = slice(*time.searchsorted([beat - 0.4, beat + 0.6]))
        for delay, width, height in VENTRICULAR if index in ectopic else waves:
            signal[near] += height * np.exp(-0.5 * ((time[near] - beat - delay) / width) ** 2)
    return signal


def eda(seconds, rate=40):
    time = np.arange(round(seconds * rate)) / rate
    signal = 6 + 0.4 * np.sin(time / 30) + np.random.default_rng(1).normal(0, 0.001, len(time))
    for onset in np.arange(8, seconds, 17.0):
        since = np.maximum(time - onset, 0)
        signal += (0.8 + 0.4 * np.sin(onset)) * (np.exp(-since / 4) - np.exp(-since / 0.9))
    return signal


def sensed(lead, values, rate, start=0.0):
    """One lead's channel by the second, and the beats."""
    beats = []
    sensing = BodySensing(beats.append)
    getattr(sensing, f"add_{lead}")(start, rate, values)
    channels = {t: body.rr or body.eda for t, body in sensing.step()}
    sensing.finish()
    return channels, np.array(beats)


def numbers(bodies):
    """Everything in a list of timed bodies, in a form that `assert_equal` compares."""
    return [
        [time, *(c and (c.value, c.quality, c.wavelets, c.slow, c.fault) for c in (b.rr, b.eda))]
        for time, b in bodies
    ]


def slow(channels, times):
    return np.array([channels[time].slow for time in times])
