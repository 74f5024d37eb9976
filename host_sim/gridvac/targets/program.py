"""The robot's firmware as a target runs it."""

from typing import Any, Protocol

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
