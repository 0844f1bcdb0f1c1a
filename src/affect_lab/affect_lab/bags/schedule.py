"""When each moment of a bag is due on the wall clock."""

from affect_lab.bags.messages import NANOSECONDS

CATCH_UP_S = 0.2  # After a longer hold-up the bag runs late, rather than in a burst.


class Schedule:
    """The bag's time runs at `rate` from the last moment at which it was set."""

    def __init__(self, rate: float) -> None:
        self._rate, self._paused = rate, False
        self.set(0, 0.0)

    def set(self, bag_ns: int, wall_s: float) -> None:
        self._bag_ns, self._wall_s = bag_ns, wall_s

    def at(self, wall_s: float) -> int:
        elapsed_s = 0.0 if self._paused else wall_s - self._wall_s
        return self._bag_ns + round(elapsed_s * self._rate * NANOSECONDS)

    def change(self, wall_s: float, rate: float | None = None, paused: bool | None = None) -> None:
        self.set(self.at(wall_s), wall_s)
        self._rate = self._rate if rate is None else rate
        self._paused = self._paused if paused is None else paused

    def wait_s(self, bag_ns: int, wall_s: float) -> float:
        """How long until `bag_ns` is due: 0 if it is, and for ever during a pause."""
        if self._paused:
            return float("inf")
        wait_s = (bag_ns - self.at(wall_s)) / NANOSECONDS / self._rate
        if wait_s < -CATCH_UP_S:
            self.set(bag_ns, wall_s)
        return max(wait_s, 0.0)
