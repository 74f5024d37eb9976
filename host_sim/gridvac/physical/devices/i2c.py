"""The chips on the I2C bus. Their register pointer moves on with each byte."""

import struct
from collections.abc import Callable
from functools import lru_cache
from math import degrees, exp, pi, sqrt

from gridvac.config.physics_settings import PhysicsSettings
from gridvac.grid.random_streams import stream
from gridvac.physical.room.tolerances import Tolerances

_CONFIG, _GYRO_CONFIG, _ACCEL_Z, _YAW_RATE, _POWER, _WHO_AM_I = 0x1A, 0x1B, 0x3F, 0x47, 0x6B, 0x75
_MEASURED = range(0x3B, 0x49)
_SLEEP, _RESET = 0x40, 0x80
_BANDWIDTHS_HZ = (256, 188, 98, 42, 20, 10, 5, 256)
_COUNTS_PER_DEG_S = (131, 65.5, 32.8, 16.4)
_ONE_G = 16384

_IODIR, _IPOL, _GPPU, _GPIO, _OLAT = 0x00, 0x01, 0x06, 0x09, 0x0A


@lru_cache
def _low_pass(bandwidth_hz: int, ms: int) -> tuple[float, float]:
    """A first-order filter over one step: what it keeps of its output, and passes of noise."""
    kept = exp(-2 * pi * bandwidth_hz * ms / 1000)
    return kept, sqrt(pi / 2 * bandwidth_hz * (1 - kept * kept))


class Mpu6050:
    ADDRESS = 0x68

    def __init__(
        self, physics: PhysicsSettings, tolerances: Tolerances, upright: bool, seed: int
    ) -> None:
        self._up = 1 if upright else -1
        self._scale, self._offset_deg_s = (
            tolerances.gyro_scale * self._up,
            tolerances.gyro_offset_deg_s,
        )
        self._wander_deg_s, self._noise = physics.gyro_wander_deg_s, physics.gyro_noise
        self._gauss = stream(seed, "gyro").gauss
        self._since_wander_ms = 0
        self._deg_s = 0.0
        self._reset()

    def step(self, ms: int, turn_rad_s: float) -> None:
        self._since_wander_ms += ms
        if self._since_wander_ms >= 1000:
            minutes, self._since_wander_ms = self._since_wander_ms / 60_000, 0
            self._offset_deg_s += self._gauss(0, self._wander_deg_s * sqrt(minutes))
        registers = self._registers
        if registers[_POWER] & _SLEEP:
            return
        kept, noise_gain = _low_pass(_BANDWIDTHS_HZ[registers[_CONFIG] & 7], ms)
        sensed_deg_s = degrees(turn_rad_s) * self._scale + self._offset_deg_s
        noise_deg_s = self._noise * noise_gain
        self._deg_s = self._gauss(kept * self._deg_s + (1 - kept) * sensed_deg_s, noise_deg_s)
        counts = round(self._deg_s * _COUNTS_PER_DEG_S[registers[_GYRO_CONFIG] >> 3 & 3])
        struct.pack_into(">h", registers, _YAW_RATE, min(max(counts, -32768), 32767))
        struct.pack_into(">h", registers, _ACCEL_Z, self._up * _ONE_G)

    def read(self, register: int, count: int) -> bytes:
        return bytes(self._registers[register : register + count]).ljust(count, b"\0")

    def write(self, register: int, data: bytes) -> None:
        for at, value in enumerate(data, register):
            if at == _POWER and value & _RESET:
                self._reset()
            elif at < _WHO_AM_I and at not in _MEASURED:
                self._registers[at] = value

    def _reset(self) -> None:
        self._registers, self._deg_s = bytearray(_WHO_AM_I + 1), 0.0
        self._registers[_POWER], self._registers[_WHO_AM_I] = _SLEEP, self.ADDRESS


class Mcp23008:
    ADDRESS = 0x20

    def __init__(self, level: Callable[[str, bool], int]) -> None:
        self._level = level
        self._pins = [(f"x{bit}", 1 << bit) for bit in range(8)]
        self._registers = bytearray(_OLAT + 1)
        self._registers[_IODIR] = 0xFF

    def read(self, register: int, count: int) -> bytes:
        places = (at % len(self._registers) for at in range(register, register + count))
        return bytes([self._port() if at == _GPIO else self._registers[at] for at in places])

    def write(self, register: int, data: bytes) -> None:
        for at, value in enumerate(data, register):
            at %= len(self._registers)
            self._registers[_OLAT if at == _GPIO else at] = value

    def _port(self) -> int:
        registers, levels = self._registers, 0
        for pin, bit in self._pins:
            if self._level(pin, registers[_GPPU] & bit > 0):
                levels |= bit
        inputs = registers[_IODIR]
        return (levels ^ registers[_IPOL]) & inputs | registers[_OLAT] & ~inputs
