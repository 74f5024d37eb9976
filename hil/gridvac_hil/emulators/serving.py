"""What the emulators that serve a port from a thread have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, RLock, Thread

from gridvac.config.scenario import Scenario
from gridvac.errors import InputError, TargetError
from gridvac.physical.simulation import GRID_ONLY

_ROBOT_SETTINGS = ("physics.", "map.", "dirt.", "dock.", "robot.start")
_STOP_TIMEOUT_S = 5


class ServingThread(ABC):
    def __init__(self, port: str) -> None:
        self.port = port
        self._lock = RLock()  # held while the device's time moves
        self._stopped = Event()
        self._failure: Exception | None = None

    def wait(self, seconds: float) -> None:
        """Lets the device run for this long. It raises at once if the port is lost."""
        if self._stopped.wait(seconds) and self._failure:
            raise self._failure

    @contextmanager
    def serving(self) -> Iterator[None]:
        thread = Thread(target=self._serve_and_keep_failure, name=self.port, daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopped.set()
            thread.join(_STOP_TIMEOUT_S)
        if thread.is_alive():
            raise TargetError(f"{self.port} does not respond; unplug its adapter")
        self.wait(0)

    @abstractmethod
    def _serve(self) -> None:
        """Runs the device until `_stopped` is set."""

    def _serve_and_keep_failure(self) -> None:
        try:
            self._serve()
        except Exception as error:  # for the owner's thread to raise
            self._failure = error
            self._stopped.set()


def check_robot_settings(scenario: Scenario, others: tuple[str, ...] = ()) -> None:
    """Refuses a setting that an emulated robot would ignore, unless it is among `others`."""
    for key in scenario.overridden:
        if key.startswith(GRID_ONLY) or not key.startswith(_ROBOT_SETTINGS + others):
            raise InputError(f"{key} has no effect on an emulated robot; see physics.*")
