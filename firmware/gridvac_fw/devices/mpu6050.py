"""The MPU-6050's yaw rate."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.devices.interfaces import BoardConfig, Chip

_ADDRESS, _YAW_RATE = 0x68, 0x47
# Wake on the gyro's clock; filter at 20 Hz, below half our sampling rate; ±250 °/s.
_SET_UP = (b"\x6b\x01", b"\x1a\x04", b"\x1b\x00")
_RADIANS_PER_COUNT = 3.14159265 / 180 / 131
_FROZEN_MS = 300  # noise never lets a waking gyro repeat itself for so long


class Gyro:
    def __init__(self, chip: "Chip", board: "BoardConfig") -> None:
        sda, scl = board["pins"]["sda"], board["pins"]["scl"]
        self._read = chip.i2c_reader(sda, scl, _ADDRESS, _YAW_RATE, 2)
        self._write = chip.i2c_writer(sda, scl, _ADDRESS)
        self._scale = _RADIANS_PER_COUNT * (-1 if board["sensors"]["gyro_upside_down"] else 1)
        self._last: bytes | None = None
        self._same_ms = _FROZEN_MS
        self.rate = 0.0  # radians a second, counter-clockwise, with its offset
        self.silent_ms = 1 << 20

    def read(self, elapsed_ms: int) -> None:
        data = self._read()
        changed = data and self._last and data != self._last and self._same_ms < _FROZEN_MS
        self._same_ms = 0 if changed else self._same_ms + elapsed_ms
        self._last = data
        if data and (changed or not (self.silent_ms or self._same_ms >= _FROZEN_MS)):
            self.rate = ((data[0] << 8 | data[1]) - (data[0] >> 7 << 16)) * self._scale
            self.silent_ms = 0
            return
        self.silent_ms = min(self.silent_ms + max(elapsed_ms, 1), 1 << 20)
        if self._same_ms >= _FROZEN_MS:  # it is missing, or asleep after a loss of power
            self._same_ms = 0
            for command in _SET_UP:
                self._write(command)
