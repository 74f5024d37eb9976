"""The home-built robot's small sensors."""

from gridvac_fw.devices.base import count_step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from gridvac_fw.devices.interfaces import BoardConfig, Chip

RELEASE_MS = 20
_EXPANDER, _PULL_UPS, _LEVELS = 0x20, 0x06, 0x09  # an MCP23008
_STRIKE = 4000  # above the baseline and the last sample, of 65535: 0.2 V
_BEACON_WINDOW_MS = 30
_MIN_BURSTS = 4  # in a window; the dock sends ten, and a stray pulse is one


class Inputs:
    """Digital inputs by name, on the chip or on the expander."""

    def __init__(self, chip: "Chip", board: "BoardConfig") -> None:
        self._chip, self._pins = chip, board["pins"]
        self._levels, self._pull_ups = 0, 0
        self._read_expander = None
        if any(isinstance(pin, str) for pin in self._pins.values()):
            bus = (self._pins["sda"], self._pins["scl"], _EXPANDER)
            # From the pull-ups on, so that a device that has lost them to a brown-out shows.
            self._read_expander = chip.i2c_reader(bus[0], bus[1], bus[2], _PULL_UPS, 4)
            self._write_expander = chip.i2c_writer(*bus)

    def open(self, name: str, pull_up: bool) -> "Callable[[], int]":
        pin = self._pins[name]
        if isinstance(pin, int):
            return self._chip.input(pin, pull_up)
        bit = int(pin[1])
        self._pull_ups |= pull_up << bit
        return lambda: self._levels >> bit & 1

    def refresh(self) -> bool:
        """Whether the levels can be trusted."""
        if self._read_expander is None:
            return True
        registers = self._read_expander()
        if registers and registers[0] == self._pull_ups:
            self._levels = registers[_LEVELS - _PULL_UPS]
            return True
        self._write_expander(bytes((_PULL_UPS, self._pull_ups)))
        return False


class Switch:
    """It closes at the first sign, and opens once it has stopped bouncing."""

    def __init__(self, level: "Callable[[], int]", closed_level: int) -> None:
        self._level, self._closed_level = level, closed_level
        self._open_ms = RELEASE_MS + 1

    def is_closed(self, elapsed_ms: int) -> bool:
        if self._level() == self._closed_level:
            self._open_ms = 0
        elif self._open_ms <= RELEASE_MS:
            self._open_ms += elapsed_ms
        return self._open_ms <= RELEASE_MS


class Piezo:
    """Behind a peak hold, a strike is a jump above the motors' noise."""

    def __init__(self, level: "Callable[[], int]") -> None:
        self._level = level
        self._baseline = self._last = 0xFFFF

    def strikes(self) -> int:
        level, last = self._level(), self._last
        self._last = level
        self._baseline += (level - self._baseline) >> (2 if level < self._baseline else 5)
        return 1 if level > max(self._baseline, last) + _STRIKE else 0


class BeaconReceiver:
    def __init__(self, edges: "Callable[[], int]") -> None:
        self._edges = edges
        self._count = self._window_ms = 0
        self._sees = False

    def sees_the_dock(self, elapsed_ms: int) -> bool:
        self._window_ms += elapsed_ms
        if self._window_ms >= _BEACON_WINDOW_MS:
            count = self._edges()
            bursts = count_step(count, self._count) * _BEACON_WINDOW_MS
            self._sees = bursts >= _MIN_BURSTS * self._window_ms
            self._count, self._window_ms = count, 0
        return self._sees
