"""The phases of flashing, and how long each may take."""

from collections.abc import Callable
from dataclasses import dataclass

from gridvac.errors import TargetError


@dataclass(frozen=True)
class FlashPhase:
    doing: str
    limit_s: int  # on the board's clock


# The limits add up to five minutes, and so they bound the whole too. They only end a board that
# keeps talking, as silence is noticed sooner, so they are generous: a robot's build crosses a
# line of 115,200 baud in about 15 s.
CONNECT = FlashPhase("connecting", 60)
COMPARE = FlashPhase("comparing files", 60)
COPY = FlashPhase("copying files", 120)
START = FlashPhase("starting the firmware", 60)

# It gets the phase, the work done in it, and all its work, which is 0 if that is not counted.
Progress = Callable[[FlashPhase, int, int], None]


class PhaseDeadline:
    def __init__(self, phase: FlashPhase, now_s: Callable[[], float]) -> None:
        self.phase = phase
        self._now_s = now_s
        self._end_s = now_s() + phase.limit_s

    def check(self) -> None:
        if self._now_s() > self._end_s:
            raise TargetError(
                f"{self.phase.doing} took over {self.phase.limit_s} s; "
                "unplug the board, plug it in, and run this again"
            )
