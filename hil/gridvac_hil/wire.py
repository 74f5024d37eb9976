"""Bytes to and from a serial port, with a deadline on every call."""

import errno
from collections.abc import Callable

import serial

from gridvac.errors import TargetError

BAUD = 115_200
POLL_S = 0.004
_WRITE_TIMEOUT_S = 2
_REMEDIES = {
    errno.ENOENT: "there is no such port; `gridvac list` shows those attached",
    errno.EACCES: "permission denied; on Linux, join the group dialout and log in again",
    errno.EBUSY: "it is busy; close the program that has it open",
    errno.EAGAIN: "it is busy; close the program that has it open",
}


class Wire:
    def __init__(self, port: str) -> None:
        self.bytes = 0  # both directions
        self.noise: Callable[[bytes], bytes] | None = None
        try:
            self._serial = serial.serial_for_url(
                port,
                BAUD,
                timeout=POLL_S,
                exclusive=True,
                # pyserial's RFC 2217 client refuses this option; its socket has its own deadline.
                write_timeout=None if port.startswith("rfc2217:") else _WRITE_TIMEOUT_S,
            )
        except (OSError, ValueError) as error:
            reason = _REMEDIES.get(getattr(error, "errno", 0), str(error))
            raise TargetError(f"cannot open {port}: {reason}") from None

    def write(self, data: bytes) -> None:
        self.bytes += len(data)
        try:
            self._serial.write(self.noise(data) if self.noise else data)
        except OSError as error:
            raise _lost(error) from None

    def read(self, expected_bytes: int) -> bytes:
        """What has arrived, waiting up to POLL_S for as much as is expected."""
        try:
            data: bytes = self._serial.read(expected_bytes)
            if data and not data.endswith(b"\n") and (waiting := self._serial.in_waiting):
                data += self._serial.read(waiting)
        except OSError as error:
            raise _lost(error) from None
        self.bytes += len(data)
        return self.noise(data) if self.noise else data

    def close(self) -> None:
        self._serial.close()


def _lost(error: OSError) -> TargetError:
    return TargetError(f"the port was lost; check the board's cable and power ({error})")
