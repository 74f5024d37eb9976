"""The home-built robot's small sensors."""

from gridvac_fw.devices.base import count_step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from gridvac_fw.devices.interfaces import BoardConfig, Chip

RELEASE_MS = 20  # a switch must stay open this long, which outlasts its bouncing
# An MCP23008 port expander: its I2C address, and its GPPU and GPIO registers.
_EXPANDER = 0x20
_PULL_UPS = 0x06
_LEVELS = 0x09
_STRIKE_JUMP = 4000  # of 65535, or 0.2 V; less finds finer dirt, and more of the motors' noise
_BEACON_WINDOW_MS = 30
_MIN_BURSTS = 4  # in a window; the dock sends ten, and a stray pulse is one


class DigitalInputs:
    """Digital inputs by name, on the chip or on the expander, whose pins are `x0` to `x7`."""

    def __init__(self, chip: "Chip", board: "BoardConfig") -> None:
        self._chip, self._pins = chip, board["pins"]
        self._levels = self._pull_ups = 0  # a bit for each of the expander's pins
        self._read_expander = None
        if any(isinstance(pin, str) for pin in self._pins.values()):
            sda, scl = self._pins["sda"], self._pins["scl"]
            # It reads the pull-ups too, to notice when a brown-out has cleared them.
            count = _LEVELS - _PULL_UPS + 1
            self._read_expander = chip.i2c_reader(sda, scl, _EXPANDER, _PULL_UPS, count)
            self._write_expander = chip.i2c_writer(sda, scl, _EXPANDER)

    def open(self, name: str, pull_up: bool) -> "Callable[[], int]":
        pin = self._pins[name]
        if isinstance(pin, int):
            return self._chip.input(pin, pull_up)
        bit = int(pin[1])
        self._pull_ups |= pull_up << bit
        return lambda: (self._levels >> bit) & 1

    def refresh(self) -> bool:
        """Reads the expander, and says whether the levels can be trusted."""
        if self._read_expander is None:
            return True
        registers = self._read_expander()
        if registers and registers[0] == self._pull_ups:
            self._levels = registers[_LEVELS - _PULL_UPS]
            return True
        self._write_expander(bytes((_PULL_UPS, self._pull_ups)))
        return False


class Switch:
    """A debounced switch. It closes at the first sign, and opens once it has stopped bouncing."""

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
    """The dirt sensor: a piezo disc behind a peak hold. A strike is a jump above the noise."""

    def __init__(self, level: "Callable[[], int]") -> None:
        self._level = level
        self._baseline = self._last = 0xFFFF

    def strikes(self) -> int:
        level, last = self._level(), self._last
        self._last = level
        # A moving average that falls fast and rises slowly, so that strikes hardly lift it.
        divisor = 4 if level < self._baseline else 32
        self._baseline += (level - self._baseline) // divisor
        return 1 if level > max(self._baseline, last) + _STRIKE_JUMP else 0


class BeaconReceiver:
    """An infrared receiver, whose output falls once for each burst from the dock."""

    def __init__(self, edges: "Callable[[], int]") -> None:
        self._edges = edges
        self._count = self._window_ms = 0
        self._sees = False

    def sees_the_dock(self, elapsed_ms: int) -> bool:
        self._window_ms += elapsed_ms
        if self._window_ms >= _BEACON_WINDOW_MS:
            count = self._edges()
            bursts = count_step(count, self._count)
            # It compares rates, since a slow tick makes the window longer.
            self._sees = bursts * _BEACON_WINDOW_MS >= _MIN_BURSTS * self._window_ms
            self._count = count
            self._window_ms = 0
        return self._sees
