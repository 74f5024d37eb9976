"""A target is where agents run: this process, or MicroPython behind a serial link."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from gridvac.config.settings import Settings
from gridvac.targets.agents import AgentSource
from gridvac.targets.chip import TargetChip
from gridvac.targets.program import Program
from gridvac_fw.agent import Briefing, Percept

if TYPE_CHECKING:
    from gridvac.config.boards import Board

Act = Callable[[Percept], int]  # gives a valid action, or raises a GridvacError
ReadRealInputs = Callable[[], tuple[int, int]]  # a real robot's new bumper presses and dirt strikes
AskBelief = Callable[[int, bytes], bytes]  # a robot, and a request of gridvac_fw.link.belief
BriefedAgents = Sequence[tuple[AgentSource, Briefing]]


@dataclass(frozen=True)
class TargetSession:
    """The agents of one run, started on a target."""

    agents: list[Act]  # one for each robot
    ask_belief: AskBelief
    report: Callable[[], dict[str, Any]] = dict  # what the target adds to the result
    read_real_inputs: ReadRealInputs | None = None  # with target.real_inputs


class Target(Protocol):
    @property
    def name(self) -> str: ...

    def open(
        self, briefed: BriefedAgents, settings: Settings, seed: int
    ) -> AbstractContextManager[TargetSession]:
        """Fresh agents for one run. Leaving the context releases all that they hold."""

    def open_robot(
        self, chip: TargetChip, board: "Board", agent: AgentSource, settings: Settings, seed: int
    ) -> AbstractContextManager[Program]:
        """The board's whole firmware, not yet booted, on a simulated chip."""
