"""Sensor packets as bytes: bare, or framed for the stream."""

from collections.abc import Iterable
from struct import Struct

from gridvac.physical.devices.create2.sensors import Reader, SensorPackets

_GROUPS = {
    0: (7, 26), 1: (7, 16), 2: (17, 20), 3: (21, 26), 4: (27, 34), 5: (35, 42), 6: (7, 42),
    100: (7, 58), 101: (43, 58), 106: (46, 51), 107: (54, 58),
}  # fmt: skip
_HEADER = 19
_MODE = 35


def _members(sensors: SensorPackets, packet: int) -> list[int]:
    """An unknown packet has none."""
    first, last = _GROUPS.get(packet, (packet, packet))
    return [member for member in range(first, last + 1) if member in sensors.packets]


def bare(sensors: SensorPackets, packets: Iterable[int]) -> bytes:
    fields = [sensors.packets[one] for packet in packets for one in _members(sensors, packet)]
    layout = Struct(">" + "".join(letter for letter, _ in fields))
    return layout.pack(*(read() for _, read in fields))


class PacketStream:
    """Laid out once, because a frame goes every 15 ms."""

    def __init__(self, sensors: SensorPackets, packets: Iterable[int], mode_one_high: bool) -> None:
        letters, self._values = ">BB", [_HEADER, 0]
        self._readers: list[tuple[int, Reader]] = []
        self._too_high: list[int] = []
        for packet in packets:
            if members := _members(sensors, packet):
                letters += "B"
                self._values.append(packet)
            for member in members:
                letter, read = sensors.packets[member]
                if member == _MODE and mode_one_high:
                    self._too_high.append(len(self._values))
                letters += letter
                self._readers.append((len(self._values), read))
                self._values.append(0)
        self._layout = Struct(letters)
        self._values[1] = (self._layout.size - 2) & 0xFF

    def frame(self) -> bytes:
        values = self._values
        for index, read in self._readers:
            values[index] = read()
        for index in self._too_high:
            values[index] += 1
        body = self._layout.pack(*values)
        return body + bytes((-sum(body) & 0xFF,))
