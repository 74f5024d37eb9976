from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from gridvac.settings import Settings
from gridvac.targets import Crew, Session
from gridvac_hil.link import Link
from gridvac_hil.remote import class_file, remote_session
from gridvac_hil.wire import Wire


@dataclass(frozen=True)
class BoardTarget:
    """A board that already runs the firmware. A user's agent is a module on that board."""

    name: str  # a port or a pyserial URL

    @contextmanager
    def open(self, crew: Crew, settings: Settings, seed: int) -> Iterator[Session]:
        names = [
            source.name if source.built_in else f"{class_file(source).stem}:{source.attribute}"
            for source, _ in crew
        ]
        with closing(Wire(self.name)) as wire:
            link = Link(wire, settings.link.timeout_s, is_alive=lambda: True)
            with remote_session(link, crew, names, settings.link, seed) as session:
                yield session
