"""The outcome of one case on one target."""

from dataclasses import dataclass, field
from typing import Any, Literal

from gridvac.errors import InputError, TargetError

# A failure is the firmware's. An error is the board's or the link's, and nothing was proved.
Verdict = Literal["pass", "fail", "error", "skip"]


@dataclass
class CaseOutcome:
    target: str
    firmware: str | None  # None on the host, and on a board that never answered
    case: str
    seed: int
    verdict: Verdict = "pass"
    messages: list[str] = field(default_factory=list)
    seconds: float = 0
    result: dict[str, Any] | None = None
    trace: str | None = None
    serial_log: str | None = None
    commands: list[str] = field(default_factory=list)  # that reproduce a failure

    def details(self) -> list[str]:
        files = {"trace": self.trace, "serial log": self.serial_log}
        return [
            *(line for message in self.messages for line in message.splitlines()),
            *(f"{name}: {path}" for name, path in files.items() if path),
            *(f"replay: {command}" for command in self.commands),
        ]


def exit_status(outcomes: list[CaseOutcome]) -> int:
    verdicts = {outcome.verdict for outcome in outcomes}
    if "error" in verdicts:
        return TargetError.exit_status
    if "fail" in verdicts:
        return 1
    return 0 if "pass" in verdicts else InputError.exit_status  # skipped cases prove nothing
