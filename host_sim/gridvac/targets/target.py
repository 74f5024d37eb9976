"""A target is something that hands out agents: this process, or firmware behind a link."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib.metadata import entry_points
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any, Protocol

from gridvac.config.boards import Board
from gridvac.config.files import StrPath
from gridvac.config.settings import Settings
from gridvac.errors import InputError
from gridvac.targets.agents import AgentSource
from gridvac_fw.agent import Briefing, Percept

if TYPE_CHECKING:
    from gridvac.physical.chip import SimulatedChip
    from gridvac.targets.program import Program

Act = Callable[[Percept], int]  # gives a valid action, or raises a GridvacError
Feel = Callable[[], tuple[int, int]]  # a real robot's new bumper presses and dirt strikes
AskBelief = Callable[[int, bytes], bytes]  # a robot, and a request of gridvac_fw.link.belief
Crew = Sequence[tuple[AgentSource, Briefing]]


@dataclass(frozen=True)
class Session:
    agents: list[Act]  # one for each robot
    ask_belief: AskBelief
    report: Callable[[], dict[str, Any]] = dict  # what the target adds to the result
    feel: Feel | None = None  # with target.real_inputs


class Target(Protocol):
    @property
    def name(self) -> str: ...

    def open(self, crew: Crew, settings: Settings, seed: int) -> AbstractContextManager[Session]:
        """Fresh agents for one run. Leaving the context releases all that they hold."""

    def open_robot(
        self, chip: "SimulatedChip", board: Board, agent: AgentSource, settings: Settings, seed: int
    ) -> AbstractContextManager["Program"]:
        """The board's whole firmware, not yet booted, on a simulated chip."""


def find_target(target: StrPath | Target) -> Target:
    if isinstance(target, PathLike):
        target = fspath(target)
    if not isinstance(target, str):
        if not hasattr(target, "open"):
            raise InputError(f'a target is a name such as "host", or a port, not {target!r}')
        return target
    if target.lower() == "host":
        from gridvac.targets.host import HostTarget

        return HostTarget()
    found: Target = entry_points(group="gridvac.targets")["link"].load()(target)
    return found
