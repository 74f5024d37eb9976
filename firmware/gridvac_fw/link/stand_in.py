"""A chip whose pins, buses, flash and clock are a simulator's, at the far end of the link."""

import json
import struct

from gridvac_fw.link import batch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

INJECTED = {"crash": RuntimeError, "ctrl_c": KeyboardInterrupt}


class StandIn:
    """It has the methods of `Chip`. Inputs keep their value until a batch brings a new one."""

    def __init__(self, files: dict[str, str]) -> None:
        self._files = files
        self._inputs: list[int | bytes] = [0]
        self._outputs = bytearray()
        self._ticks_ms = 0

    def take_inputs(self, payload: bytes) -> None:
        self._ticks_ms = struct.unpack_from("<I", payload)[0]
        self._inputs[batch.INJECT] = 0
        for channel, value in batch.unpack(payload, 4):
            self._inputs[channel] = value

    def give_outputs(self) -> bytes:
        outputs, self._outputs = self._outputs, bytearray()
        return bytes(outputs)

    def injects(self) -> bool:
        return bool(self._inputs[batch.INJECT])

    def ticks_ms(self) -> int:
        kind = self._inputs[batch.INJECT]
        if isinstance(kind, bytes):
            raise INJECTED[kind.decode()]("a " + kind.decode() + " event")
        return self._ticks_ms

    def load(self, name: str, offset: int, count: int) -> bytes:
        return self._files.get(name, "").encode()[offset : offset + count]

    def __getattr__(self, method: str) -> "Callable[..., object]":
        return lambda *arguments: self._open(method, arguments)

    def _open(self, method: str, arguments: tuple[object, ...]) -> object:
        channel, inputs = len(self._inputs), self._inputs
        inputs.append(b"" if method in batch.BYTE_INPUTS else 0)
        self._outputs += batch.pack(batch.OPEN, json.dumps([method, arguments]).encode())
        if method in batch.NUMBER_INPUTS:
            return lambda: inputs[channel]
        if method in batch.BYTE_INPUTS:
            return lambda: inputs[channel] or None
        return lambda value: self._outputs.extend(batch.pack(channel, value))
