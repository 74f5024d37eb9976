"""The Open Interface's sensor stream: finds whole frames among text and damaged bytes."""

import struct

# Group 1 stands for packets 7 to 16. After a lost byte, a 7 in the request would be a reset.
PACKETS = (1, 17, 18, 21, 25, 26, 34, 35, 43, 44, 52, 53)
_IDS = ">xxB10xBxBxBxB2xB2xBxBxB2xB2xBxBxx"
# Bumps and drops, four cliffs, overcurrents, dirt; then each of the other packets.
_VALUES = ">xxxBxBBBBxBBxxBxBxBxHxHxBxBxHxHxBxBx"
_FRAME_BYTES = struct.calcsize(_VALUES)
_HEAD = bytes((19, _FRAME_BYTES - 3))


class Stream:
    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, data: bytes) -> list[tuple[int, ...]]:
        data, frames = self._unfinished + data, []
        start = data.find(_HEAD)
        while 0 <= start <= len(data) - _FRAME_BYTES:
            frame = data[start : start + _FRAME_BYTES]
            if sum(frame) & 0xFF == 0 and struct.unpack(_IDS, frame) == PACKETS:
                frames.append(struct.unpack(_VALUES, frame))
                data = data[start + _FRAME_BYTES :]
            else:
                data = data[start + 1 :]
            start = data.find(_HEAD)
        self._unfinished = data[start:]  # with no head, the last byte, which may begin one
        return frames
