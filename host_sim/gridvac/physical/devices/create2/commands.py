"""Cuts the incoming bytes into commands. Nothing frames them but each opcode's length."""

from gridvac.physical.devices.create2.core import Mode

_ARGUMENT_BYTES = {
    7: 0, 128: 0, 129: 1, 130: 0, 131: 0, 132: 0, 133: 0, 134: 0, 135: 0, 136: 0, 137: 4, 138: 1,
    139: 3, 140: 2, 141: 1, 142: 1, 143: 0, 144: 3, 145: 4, 146: 4, 148: 1, 149: 1, 150: 1,
    162: 2, 163: 4, 164: 4, 165: 1, 167: 15, 168: 3, 173: 0,
}  # fmt: skip
_ACTUATORS = (137, 138, 144, 145, 146)


def is_allowed(opcode: int, mode: Mode) -> bool:
    if mode == Mode.OFF:
        return opcode in (7, 128)
    return mode >= Mode.SAFE or opcode not in _ACTUATORS


class CommandParser:
    def __init__(self, skips_refused_arguments: bool) -> None:
        self._skips_refused_arguments = skips_refused_arguments
        self._pending = bytearray()

    def add(self, data: bytes) -> None:
        self._pending += data

    def clear(self) -> None:
        self._pending.clear()

    def next(self, mode: Mode) -> tuple[int, bytes] | None:
        """The next whole command that this mode takes. It waits for arguments for ever."""
        pending = self._pending
        while pending:
            opcode = pending[0]
            allowed = opcode in _ARGUMENT_BYTES and is_allowed(opcode, mode)
            size = self._size(opcode) if allowed or self._skips_refused_arguments else 1
            if len(pending) < size:
                break
            arguments = bytes(pending[1:size])
            del pending[:size]
            if allowed:
                return opcode, arguments
        return None

    def _size(self, opcode: int) -> int:
        size = 1 + _ARGUMENT_BYTES.get(opcode, 0)
        if opcode in (140, 148, 149) and len(self._pending) >= size:  # so far, it ends in a count
            size += self._pending[size - 1] * (2 if opcode == 140 else 1)
        return size
