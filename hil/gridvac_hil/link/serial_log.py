"""All that crosses a serial port, with its time, and the same as lines that people can read."""

import struct
from collections.abc import Iterator
from time import monotonic
from typing import Literal, NamedTuple

from gridvac_fw.link import messages
from gridvac_fw.link.codec import DAMAGED, TEXT, Decoder
from gridvac_hil.link.frame_text import FrameDescriber

Direction = Literal["sent", "read"]  # by the host

_DIRECTIONS: tuple[Direction, ...] = ("sent", "read")
_CHUNK_HEAD = struct.Struct("<dBI")  # seconds, an index into _DIRECTIONS, and the chunk's length
_UNFINISHED = -3  # the kind of a last line that has no line feed
_NO_FRAME = {TEXT: "text", DAMAGED: "damaged", _UNFINISHED: "unfinished"}


class _Line(NamedTuple):
    seconds: float
    direction: Direction
    sequence: int
    kind: int
    payload: bytes


class SerialLog:
    """It decodes only when it is read, since the log of a run that passes is thrown away."""

    def __init__(self) -> None:
        self._started_s = monotonic()
        self._chunks = bytearray()

    def add(self, direction: Direction, data: bytes) -> None:
        if data:
            seconds = monotonic() - self._started_s
            self._chunks += _CHUNK_HEAD.pack(seconds, _DIRECTIONS.index(direction), len(data))
            self._chunks += data

    def text(self) -> str:
        """A line of ASCII for each frame, and for each line that is no frame."""
        describer = FrameDescriber()
        rows = []
        for seconds, direction, sequence, kind, payload in self._lines():
            if kind in _NO_FRAME:
                what = f"     {_NO_FRAME[kind]} {payload.decode(errors='replace')!a}"
            else:
                what = f"#{sequence:<3} {describer.describe(direction, sequence, kind, payload)}"
            rows.append(f"{seconds:9.4f} {direction} {what}\n")
        return "".join(rows)

    def firmware(self) -> str | None:
        """The hash with which the board first answered a greeting, if it did."""
        greeting = None  # its sequence number
        for line in self._lines():
            if line.kind == messages.HELLO:
                greeting = line.sequence
            elif line.kind == messages.OK and line.sequence == greeting:
                is_whole = len(line.payload) == struct.calcsize(messages.HELLO_FORMAT)
                return (
                    struct.unpack(messages.HELLO_FORMAT, line.payload)[2].hex()
                    if is_whole
                    else None
                )
        return None

    def _lines(self) -> Iterator[_Line]:
        decoders = {direction: Decoder() for direction in _DIRECTIONS}
        seconds, offset = 0.0, 0
        while offset < len(self._chunks):
            seconds, index, length = _CHUNK_HEAD.unpack_from(self._chunks, offset)
            start = offset + _CHUNK_HEAD.size
            offset = start + length
            direction = _DIRECTIONS[index]
            for decoded in decoders[direction].feed(bytes(self._chunks[start:offset])):
                yield _Line(seconds, direction, *decoded)
        for direction, decoder in decoders.items():
            if decoder.unfinished:
                yield _Line(seconds, direction, 0, _UNFINISHED, decoder.unfinished)
