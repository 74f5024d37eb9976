"""The robot's firmware as a target runs it."""

from typing import Any, Protocol, runtime_checkable

Status = dict[str, Any]  # what the firmware's `Robot.command` answers


class Program(Protocol):
    @property
    def state(self) -> str: ...

    def boot(self) -> None: ...

    def tick(self) -> int:
        """Returns the milliseconds until the next tick is due."""

    def command(self, request: dict[str, Any]) -> Status: ...

    def report(self) -> dict[str, Any]:
        """What the target adds to the result."""


@runtime_checkable
class FreeRunningProgram(Program, Protocol):
    """One on an emulated chip, which has its own clock and watchdog.

    It advances the simulated world itself whenever the chip runs, so its `tick` returns 0.
    """

    def inject(self, kind: str) -> None:
        """Makes one of the firmware's faults in `physics.events` happen to the chip."""
