"""A contact that bounces."""

from random import Random


class EmulatedSwitch:
    def __init__(self, bounce_ms: float, rng: Random, closed: bool = False) -> None:
        self.closed = closed
        self.closings = 0
        self._pushed = closed
        self._bounces_for_ms = 0.0
        self._bounce_ms = bounce_ms
        self._rng = rng

    def step(self, ms: int, pushed: bool) -> None:
        if pushed == self._pushed and self._bounces_for_ms <= 0:
            return
        rng, was_closed = self._rng, self.closed
        if pushed == self._pushed:
            self._bounces_for_ms -= ms
        else:  # at some moment within this step
            self._pushed = pushed
            self._bounces_for_ms = rng.uniform(0, self._bounce_ms) - rng.uniform(0, ms)
        self.closed = rng.random() < 0.5 if self._bounces_for_ms > 0 else pushed
        self.closings += self.closed and not was_closed
        # Bounces shorter than a step show only in the count of edges.
        self.closings += rng.randint(0, 3) if self._bounce_ms else 0
