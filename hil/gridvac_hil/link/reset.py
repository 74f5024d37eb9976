"""Restarts a board from the host."""

from gridvac.errors import TargetError
from gridvac_hil.link.serial_port import SerialPort

_KEY_REPEAT_S = 0.5
_TO_THE_PROMPT = b"\r\x03\x02"  # Ctrl-C stops the program, and Ctrl-B leaves a raw REPL
_CTRL_D = b"\x04"


def soft_reset(serial_port: SerialPort, timeout_s: float) -> None:
    """Clears the heap and runs main.py again, through the REPL. A hard reset would drop USB."""
    deadline_s = serial_port.now_s() + timeout_s
    # Ctrl-D is sent only once, since a second one would reach the restarted firmware.
    steps = ((_TO_THE_PROMPT, b">>> ", _KEY_REPEAT_S), (_CTRL_D, b"soft reboot", timeout_s))
    for keys, reply, repeat_s in steps:
        heard, press_s = b"", 0.0
        while reply not in heard:
            if serial_port.now_s() > deadline_s:
                raise TargetError("the board did not restart; unplug it and plug it in again")
            if serial_port.now_s() > press_s:
                serial_port.write(keys)
                press_s = serial_port.now_s() + repeat_s
            heard = heard[-len(reply) :] + serial_port.read(1)
