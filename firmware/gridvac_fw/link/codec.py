"""Frames on a byte stream. Both ends use this file, and it touches no port or clock.

A frame is one printable line: `~`, then base64 of sequence number, kind, payload and CRC-32.
This layout is the same in every protocol version, so that a mismatch can be reported.
"""

import binascii
import struct

MAX_PAYLOAD_BYTES = 24  # short enough to cross a noisy line whole
_MAX_LINE_BYTES = 256  # a longer line is passed on as text, except for what could begin a frame
_MAX_FRAME_BYTES = 48
_CRC_BYTES = 4
_START = b"~"

# What the decoder gives as the kind of a line that is no frame.
TEXT = -1
DAMAGED = -2


def encode(sequence: int, kind: int, payload: bytes = b"") -> bytes:
    body = bytes((sequence, kind)) + payload
    return _START + binascii.b2a_base64(body + struct.pack("<I", binascii.crc32(body)))


def _decode(line: bytes) -> tuple[int, int, bytes]:
    try:
        packet = binascii.a2b_base64(line)
    except ValueError:
        return 0, DAMAGED, line
    body = packet[:-_CRC_BYTES]
    if len(body) < 2 or packet[-_CRC_BYTES:] != struct.pack("<I", binascii.crc32(body)):
        return 0, DAMAGED, line
    return body[0], body[1], body[2:]


class Decoder:
    """Turns bytes, split anywhere, into (sequence, kind, payload). Its memory is bounded."""

    def __init__(self) -> None:
        self.unfinished = b""

    def feed(self, data: bytes) -> list[tuple[int, int, bytes]]:
        lines = (self.unfinished + data).split(b"\n")
        self.unfinished = lines.pop()
        found = []
        for line in lines:
            start = line.rfind(_START)
            if start < 0:
                found.append((0, TEXT, line))
                continue
            frame = _decode(line[start + 1 :])
            if start > 0:
                # Text came first. If no good frame follows, the whole line may be text with a `~`.
                found.append((0, TEXT, line if frame[1] == DAMAGED else line[:start]))
            found.append(frame)
        if len(self.unfinished) > _MAX_LINE_BYTES:
            found.append((0, TEXT, self.unfinished[:-_MAX_FRAME_BYTES]))
            self.unfinished = self.unfinished[-_MAX_FRAME_BYTES:]
        return found
