"""The emulated Roomba on a serial line, in real time."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from time import monotonic

from gridvac.config.boards import built_in_board
from gridvac.config.physics_settings import FIRMWARE_FAULTS
from gridvac.config.scenario import Scenario, load_scenario
from gridvac.errors import InputError
from gridvac.physical.world import PhysicalWorld
from gridvac_hil.emulators.device_lines import PtyLine, SerialLine
from gridvac_hil.emulators.serving import ServingThread, check_robot_settings

# A serial adapter has no wire for the Roomba's wake-up pin, so a byte must wake it.
NO_BRC_WIRE: dict[str, object] = {"physics.starts_asleep": False, "physics.wakes_on_byte": True}
_DEFAULTS = NO_BRC_WIRE | {"robot.start": "random"}  # on its dock, it would print its charge
_TICK_S = 0.004
_MAX_CATCH_UP_MS = 250  # after a longer pause, such as Ctrl-Z, the robot has paused too


class Create2Emulator(ServingThread):
    def __init__(
        self, world: PhysicalWorld, line: PtyLine | SerialLine, pins: Mapping[str, int | str]
    ) -> None:
        super().__init__(line.port)
        self._world = world
        self._line = line
        self._tx = pins["uart_tx"]
        self._rx = pins["uart_rx"]

    @contextmanager
    def paused(self) -> Iterator[PhysicalWorld]:
        """Stops the robot's clock, so that the caller can read its state or use `hands`."""
        self.wait(0)
        with self._lock:
            yield self._world

    def _serve(self) -> None:
        then_ms = int(monotonic() * 1000)
        while not self._stopped.wait(_TICK_S):
            now_ms = int(monotonic() * 1000)
            self._tick(min(now_ms - then_ms, _MAX_CATCH_UP_MS))
            then_ms = now_ms

    def _tick(self, ms: int) -> None:
        world = self._world
        heard = self._line.receive()
        assert world.roomba
        with self._lock:
            world.advance(ms)
            baud = world.roomba.transmitter.baud
            said = world.uart_read(self._rx, baud)
            world.uart_write(self._tx, baud, heard)
        self._line.send(said, baud)


@contextmanager
def emulated_create2(
    port: str | None = None, settings: Mapping[str, object] | None = None, seed: int = 0
) -> Iterator[Create2Emulator]:
    """Serves from a thread, on a new pty unless a port is given. `settings` are as for --set."""
    board = built_in_board("pico-create2").settings
    scenario = load_scenario("home", _DEFAULTS, settings)
    _check(scenario)
    world = PhysicalWorld(board, scenario.settings, seed)
    with closing(PtyLine() if port is None else SerialLine(port)) as line:
        emulator = Create2Emulator(world, line, board.pins)
        with emulator.serving():
            yield emulator


def _check(scenario: Scenario) -> None:
    check_robot_settings(scenario)
    for event in scenario.settings.physics.events:
        if event.kind in FIRMWARE_FAULTS:
            raise InputError(f"{event.kind} happens to the firmware, and none runs here")
