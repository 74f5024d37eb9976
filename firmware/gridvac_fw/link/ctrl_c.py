"""Noise can turn any byte into Ctrl-C, so that key is off while a host is talking."""

import sys
import time

import machine
import micropython

from gridvac_fw.link.console import Console

_QUIET_MS = 3000  # a host that is silent this long has paused or gone
_CHECK_MS = 500
_CTRL_C = 3
_NO_KEY = -1
_MAX_DISCARDED_LINES = 64


class CtrlCGuard:
    """A timer turns the key on again even while an agent hangs, so the REPL stays reachable."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._key_is_off = self._in_request = False
        self._since_ms = time.ticks_ms()
        self._timer = None
        if hasattr(machine, "Timer"):  # the unix port has none
            self._timer = machine.Timer(0 if sys.platform == "esp32" else -1)
            self._timer.init(period=_CHECK_MS, callback=self.check)

    def begin_request(self) -> None:
        self._since_ms = time.ticks_ms()
        if not self._key_is_off:
            micropython.kbd_intr(_NO_KEY)
        self._key_is_off = self._in_request = True

    def end_request(self, host_stays: bool) -> None:
        self._in_request, self._since_ms = False, time.ticks_ms()
        if not host_stays:
            self._turn_key_on()

    def check(self, _timer: object = None) -> None:
        if self._key_is_off and time.ticks_diff(time.ticks_ms(), self._since_ms) > _QUIET_MS:
            self._turn_key_on()
        if self._in_request and not self._key_is_off:
            # The host's retries would fill the input buffer, and Ctrl-C would wait behind them.
            for _ in range(_MAX_DISCARDED_LINES):
                if not self._console.read(0):
                    break

    def close(self) -> None:
        if self._timer:
            self._timer.deinit()
        self._turn_key_on()

    def _turn_key_on(self) -> None:
        micropython.kbd_intr(_CTRL_C)
        self._key_is_off = False
