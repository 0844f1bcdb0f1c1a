"""Follow one Lab Streaming Layer stream, on a thread of its own because liblsl's calls wait."""

import threading
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from affect_perception.body.chunks import Chunk
from affect_perception.body.clock import LATE_S

WAIT_S = 0.1
CONNECT_S = 2.0
SILENT_S = 10.0  # An outlet whose machine has gone closes no connection, so look again.


class LslReader:
    """Wait for a stream, read it, and wait again whenever it goes away.

    Args:
        stream: The stream's name, or else its type.
        channel: Which of its channels, from 0.
        unit: Replaces the unit in the stream's description, unless empty.
        now_s: Reads the clock onto which stamps are mapped.

    Attributes:
        problem: Why nothing is being read, or empty.
    """

    def __init__(self, stream: str, channel: int, unit: str, now_s: Callable[[], float]) -> None:
        try:
            import pylsl
        except (ImportError, RuntimeError) as error:
            raise OSError(f"LSL stream {stream!r} needs pylsl: pip install pylsl") from error
        self._lsl = pylsl
        self._stream, self._channel, self._unit, self._now_s = stream, channel, unit, now_s
        self.problem = f"waiting for an LSL stream with the name or type {stream!r}"
        self._pulled: deque[Chunk] = deque(maxlen=10_000)
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._follow, daemon=True)
        self._thread.start()

    def take(self) -> list[Chunk]:
        """Whatever has arrived. Never waits."""
        offset_s = self._now_s() - self._lsl.local_clock()
        chunks = [self._pulled.popleft() for _ in range(len(self._pulled))]
        return [Chunk(c.start_s + offset_s, c.rate_hz, c.unit, c.values) for c in chunks]

    def close(self) -> None:
        """Stop the thread."""
        self._closed.set()
        self._thread.join(2 * CONNECT_S)

    def _follow(self) -> None:
        resolver = self._lsl.ContinuousResolver(forget_after=2.0)
        waiting = self.problem
        while not self._closed.wait(2 * WAIT_S):
            streams = resolver.results()
            found = [info for info in streams if info.name() == self._stream]
            found = found or [info for info in streams if info.type() == self._stream]
            try:
                if len({(info.name(), info.source_id()) for info in found}) > 1:
                    names = ", ".join(sorted(info.name() for info in found))
                    raise ValueError(f"several LSL streams match {self._stream!r}: {names}")
                if found:
                    self._read(max(found, key=lambda info: info.created_at()))
                self.problem = waiting
            except (self._lsl.util.LostError, self._lsl.util.TimeoutError):
                self.problem = waiting
            except (ValueError, RuntimeError) as error:
                self.problem = str(error)

    def _read(self, info: Any) -> None:
        if info.channel_format() == self._lsl.cf_string or self._channel >= info.channel_count():
            raise ValueError(f"LSL stream {info.name()!r} has no numeric channel {self._channel}")
        inlet = self._lsl.StreamInlet(info, max_buflen=30, recover=False, as_numpy=True)
        described = inlet.info(CONNECT_S).desc().child("channels").child("channel")
        for _ in range(self._channel):
            described = described.next_sibling()
        unit, rate_hz = self._unit or described.child_value("unit"), info.nominal_srate()
        inlet.open_stream(CONNECT_S)
        heard_s = self._lsl.local_clock()
        self.problem = ""
        while not self._closed.is_set() and self._lsl.local_clock() < heard_s + SILENT_S:
            samples, stamps_s = inlet.pull_chunk(WAIT_S, max_samples=4096)
            if not len(stamps_s):
                continue
            heard_s = self._lsl.local_clock()
            stamps_s = stamps_s + inlet.time_correction(CONNECT_S)
            # A chunk has one stamp, so it must end where samples were lost.
            longest_s = 1 / rate_hz + LATE_S if rate_hz else -np.inf
            starts = [0, *(np.flatnonzero(np.diff(stamps_s) > longest_s) + 1)]
            pieces = np.split(samples[:, self._channel].astype(float), starts[1:])
            for start, values in zip(starts, pieces, strict=True):
                self._pulled.append(Chunk(float(stamps_s[start]), rate_hz, unit, values))
