"""One control tick's inputs or outputs, as they cross the link. Both ends use this file.

A batch is a list of (channel, value). Channels are numbered in the order in which they were
opened, and channel OPEN carries the JSON of the `Chip` call that opens the next.
"""

import struct

OPEN = 0
INJECT = 0  # among the inputs: the name of an exception to raise in this tick
_BYTES = 0x80  # set in the channel's byte; the number that follows is then a length


def pack(channel: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return struct.pack("<BH", channel, value)
    return struct.pack("<BH", channel | _BYTES, len(value)) + value


def unpack(batch: bytes, start: int) -> list[tuple[int, int | bytes]]:
    values: list[tuple[int, int | bytes]] = []
    while start < len(batch):
        channel, number = struct.unpack_from("<BH", batch, start)
        start += 3
        if channel & _BYTES:
            values.append((channel ^ _BYTES, batch[start : start + number]))
            start += number
        else:
            values.append((channel, number))
    return values
