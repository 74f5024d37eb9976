"""One control tick's inputs or outputs, as they cross the link. Both ends use this file.

A batch is a list of (channel, value). Channels are numbered in the order in which they were
opened, from 1. Channel 0 is special, and has one meaning in each direction.
"""

import struct

OPEN = 0  # among the outputs: the JSON of the `Chip` call that opens the next channel
INJECT = 0  # among the inputs: the name of a fault to raise in this tick
_BYTES = 0x80  # set in the channel's byte; the number that follows is then a length
_HEAD_BYTES = 3  # the channel, and a 16-bit number


def pack(channel: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return struct.pack("<BH", channel, value)
    return struct.pack("<BH", channel | _BYTES, len(value)) + value


def unpack(batch: bytes, start: int) -> list[tuple[int, int | bytes]]:
    values: list[tuple[int, int | bytes]] = []
    while start < len(batch):
        channel, number = struct.unpack_from("<BH", batch, start)
        start += _HEAD_BYTES
        if channel & _BYTES:
            values.append((channel ^ _BYTES, batch[start : start + number]))
            start += number
        else:
            values.append((channel, number))
    return values
