"""Restarts a board from the host."""

from time import monotonic

from gridvac.errors import TargetError
from gridvac_hil.link.serial_port import SerialPort

_KEY_REPEAT_S = 0.5


def soft_reset(serial_port: SerialPort, timeout_s: float) -> None:
    """Through the REPL. It clears the heap and runs main.py; a hard reset would drop USB."""
    deadline_s = monotonic() + timeout_s
    for keys, reply in ((b"\r\x03\x02", b">>> "), (b"\x04", b"soft reboot")):
        heard, press_s = b"", 0.0
        while reply not in heard:
            if monotonic() > deadline_s:
                raise TargetError("the board did not restart; unplug it and plug it in again")
            if monotonic() > press_s:
                serial_port.write(keys)
                press_s = monotonic() + (_KEY_REPEAT_S if len(keys) > 1 else timeout_s)
            heard = heard[-len(reply) :] + serial_port.read(1)
