"""What every target behind a link has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from gridvac.config.boards import Board
from gridvac.config.settings import Settings
from gridvac.targets.agents import AgentSource
from gridvac.targets.target import BriefedAgents, TargetSession
from gridvac_hil.link.handshake import Identity, identify
from gridvac_hil.link.remote_agents import Connection, remote_session
from gridvac_hil.link.serial_log import SerialLog

if TYPE_CHECKING:
    from gridvac.targets.chip import TargetChip
    from gridvac.targets.program import Program


class LinkTarget(ABC):
    name: str
    log: SerialLog | None = None  # gets the bytes of each connection
    firmware: Path | None = None  # a gridvac_fw folder to install, in place of gridvac's own

    @abstractmethod
    def connect(
        self, agents: Sequence[AgentSource], settings: Settings, board: Board | None = None
    ) -> AbstractContextManager[Connection]:
        """A target that installs its own firmware installs it for `board`, or else a bare one."""

    def kept_on(self) -> AbstractContextManager[object]:
        """A context in which a target that is slow to start stays on from run to run."""
        return nullcontext()

    @contextmanager
    def open(
        self, briefed: BriefedAgents, settings: Settings, seed: int
    ) -> Iterator[TargetSession]:
        with (
            self.connect([source for source, _ in briefed], settings) as connection,
            remote_session(connection, briefed, settings, seed) as session,
        ):
            yield session

    @contextmanager
    def open_robot(
        self, chip: "TargetChip", board: Board, agent: AgentSource, settings: Settings, seed: int
    ) -> Iterator["Program"]:
        from gridvac_hil.link.remote_robot import remote_robot

        with (
            self.connect([agent], settings, board) as connection,
            remote_robot(connection, chip, board, agent, settings, seed) as program,
        ):
            yield program

    def identify(self, settings: Settings) -> Identity:
        with self.connect([], settings) as connection:
            return identify(connection.link)
