"""What every target behind a link has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TextIO

from gridvac.agents import AgentSource
from gridvac.settings import Settings
from gridvac.targets import Crew, Session
from gridvac_hil.handshake import Identity, identify
from gridvac_hil.remote import Connection, remote_session


class LinkTarget(ABC):
    name: str
    log: TextIO | None = None  # gets the raw bytes of each connection

    @abstractmethod
    def connect(
        self, agents: Sequence[AgentSource], settings: Settings
    ) -> AbstractContextManager[Connection]: ...

    def kept_on(self) -> AbstractContextManager[object]:
        """Within it, a target that is slow to start serves one run after another."""
        return nullcontext()

    @contextmanager
    def open(self, crew: Crew, settings: Settings, seed: int) -> Iterator[Session]:
        with (
            self.connect([source for source, _ in crew], settings) as connection,
            remote_session(connection, crew, settings, seed) as session,
        ):
            yield session

    def identify(self, settings: Settings) -> Identity:
        with self.connect([], settings) as connection:
            return identify(connection.link)
