"""The MPU-6050's yaw rate."""

from gridvac_fw.devices.base import LONG_AGO_MS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.devices.interfaces import BoardConfig, Chip

# The registers and the scale are those of the MPU-6050's register map.
_ADDRESS = 0x68
_GYRO_ZOUT = 0x47
_SET_UP = (
    b"\x6b\x01",  # PWR_MGMT_1: wake, on the gyro's clock
    b"\x1a\x04",  # CONFIG: a low-pass filter at 20 Hz, which is below half our sampling rate
    b"\x1b\x00",  # GYRO_CONFIG: ±250 °/s, which is 131 counts for 1 °/s
)
_RADIANS_PER_COUNT = 3.14159265 / 180 / 131
_FROZEN_MS = 300  # noise never lets a working gyro repeat one reading for so long


class Gyro:
    """A sleeping MPU-6050 still answers, with a fixed value. Only a changing one is believed."""

    def __init__(self, chip: "Chip", board: "BoardConfig") -> None:
        sda, scl = board["pins"]["sda"], board["pins"]["scl"]
        self._read = chip.i2c_reader(sda, scl, _ADDRESS, _GYRO_ZOUT, 2)
        self._write = chip.i2c_writer(sda, scl, _ADDRESS)
        self._scale = _RADIANS_PER_COUNT * (-1 if board["sensors"]["gyro_upside_down"] else 1)
        self._last: bytes | None = None
        self._same_ms = _FROZEN_MS  # so that the first read sets it up
        self.rate = 0.0  # radians a second, counter-clockwise, with its bias
        self.silent_ms = LONG_AGO_MS

    def read(self, elapsed_ms: int) -> None:
        data = self._read()
        changed = data and self._last and data != self._last and self._same_ms < _FROZEN_MS
        self._same_ms = 0 if changed else self._same_ms + elapsed_ms
        self._last = data
        is_still_working = self.silent_ms == 0 and self._same_ms < _FROZEN_MS
        if data and (changed or is_still_working):
            counts = (data[0] << 8) | data[1]
            if counts >= 0x8000:  # two's complement
                counts -= 0x10000
            self.rate = counts * self._scale
            self.silent_ms = 0
            return
        self.silent_ms = min(self.silent_ms + max(elapsed_ms, 1), LONG_AGO_MS)
        if self._same_ms >= _FROZEN_MS:  # it is missing, or asleep after a loss of power
            self._same_ms = 0
            for command in _SET_UP:
                self._write(command)
