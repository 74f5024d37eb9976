"""A bad cable: it damages, loses, repeats and delays what crosses it, or carries nothing."""

from collections import deque
from collections.abc import Callable, Sequence
from random import Random
from time import monotonic

from gridvac.config.faults import Fault
from gridvac.config.settings import Settings
from gridvac.grid.random_streams import stream


def link_faults(settings: Settings) -> list[Fault]:
    """The faults of the link among the settings, with link.corrupt and link.drop as two more."""
    steady = {"link.damage": settings.link.corrupt, "link.loss": settings.link.drop}
    return [
        *(Fault(kind=kind, chance=chance) for kind, chance in steady.items() if chance),
        *(fault for fault in settings.faults if fault.kind.startswith("link.")),
    ]


class FaultyLine:
    """Each step and direction has its own random stream, so a retry never shifts a later fault."""

    def __init__(
        self, faults: Sequence[Fault], seed: int, now_s: Callable[[], float] = monotonic
    ) -> None:
        self._now_s = now_s
        self._faults = faults
        self._seed = seed
        self._silent_until_s = 0.0
        self._on_the_way: deque[tuple[float, bytes]] = deque()  # with the time that each is due
        self._unfinished = b""  # the answer that is arriving
        self._select_faults(0, "briefing")

    def begin_step(self, step: int) -> list[str]:
        """Returns the kinds of fault that start now."""
        self._select_faults(step, str(step))
        starting = [fault for fault in self._faults if fault.at == step]
        for fault in starting:
            if fault.kind == "link.silence" and fault.ms:
                self._silent_until_s = max(self._silent_until_s, self._now_s() + fault.ms / 1000)
        return [fault.kind for fault in starting]

    @property
    def is_lossy(self) -> bool:
        return bool(self._damage or self._loss) or self._now_s() < self._silent_until_s

    def to_board(self, frame: bytes) -> bytes:
        copies = 2 if self._outward.random() < self._repeat else 1
        return self._after_faults(frame * copies, self._outward)

    def from_board(self, data: bytes) -> bytes:
        *lines, self._unfinished = (self._unfinished + data).split(b"\n")
        now_s = self._now_s()
        for line in lines:
            copies = 2 if self._inward.random() < self._repeat else 1
            harmed = self._after_faults((line + b"\n") * copies, self._inward)
            self._on_the_way.append((now_s + self._delay_s, harmed))
        arrived = b""
        while self._on_the_way and self._on_the_way[0][0] <= now_s:
            arrived += self._on_the_way.popleft()[1]
        return arrived

    def _select_faults(self, step: int, purpose: str) -> None:
        active = [fault for fault in self._faults if fault.is_active(step)]
        self._damage, self._loss, self._repeat = (
            sum(fault.chance or 0 for fault in active if fault.kind == kind)
            for kind in ("link.damage", "link.loss", "link.repeat")
        )
        self._delay_s = sum(f.ms or 0 for f in active if f.kind == "link.delay") / 1000
        self._outward = stream(self._seed, f"link out {purpose}")
        self._inward = stream(self._seed, f"link in {purpose}")

    def _after_faults(self, data: bytes, rng: Random) -> bytes:
        if self._now_s() < self._silent_until_s:
            return b""
        return bytes(
            byte ^ rng.randrange(1, 256) if rng.random() < self._damage else byte
            for byte in data
            if rng.random() >= self._loss
        )
