"""The serial line between the chip and a Roomba, with what can go wrong on it."""

from gridvac.config.physics_settings import PhysicsSettings
from gridvac.grid.random_streams import stream

_BAUD_TOLERANCE = 0.03  # two ends that differ by more than this share hear only garbage


class Uart:
    def __init__(self, physics: PhysicsSettings, seed: int) -> None:
        self.buffer_bytes = 4096  # of the chip's receiver; what arrives beyond them is lost
        self._lost = physics.lost_bytes
        self._stray = physics.stray_bytes
        self._rng = stream(seed, "uart")
        self._received = bytearray()
        self._sent_at_baud = 0

    def carry(self, data: bytes, sent_at_baud: int, heard_at_baud: int) -> bytes:
        """What arrives at the other end of the line, in either direction."""
        rng = self._rng
        if abs(sent_at_baud - heard_at_baud) > _BAUD_TOLERANCE * heard_at_baud:
            return rng.randbytes(round(len(data) * min(heard_at_baud / sent_at_baud, 3)))
        if not (self._lost or self._stray):
            return data
        heard = bytearray()
        for byte in data:
            if rng.random() < self._stray:
                heard.append(rng.randrange(256))
            if rng.random() >= self._lost:
                heard.append(byte)
        return bytes(heard)

    def receive(self, data: bytes, baud: int) -> None:
        self._sent_at_baud = baud
        self._received += data
        del self._received[self.buffer_bytes :]

    def read(self, baud: int) -> bytes:
        if not self._received:
            return b""
        data = bytes(self._received)
        self._received.clear()
        return self.carry(data, self._sent_at_baud, baud)

    def clear(self) -> None:
        self._received.clear()
