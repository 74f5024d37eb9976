"""Waits are timed by the board's clock, which is the wall clock unless the board is emulated."""

from contextlib import closing
from time import monotonic

from gridvac_hil.link.board_clock import show_chip_time
from gridvac_hil.link.serial_port import SerialPort
from gridvac_hil.targets.unix_port import Pty


def test_any_other_port_keeps_the_wall_clocks_time():
    with closing(Pty()) as pty:
        for name in (pty.port, "loop://"):
            with closing(SerialPort(name)) as port:
                assert port.now_s is monotonic


def test_an_emulated_chips_time_counts_until_its_emulator_is_suspended(monkeypatch):
    wall_s = 0
    monkeypatch.setattr("gridvac_hil.link.board_clock.monotonic", lambda: wall_s)
    with closing(Pty()) as pty:
        show_chip_time(pty.master, 1000)
        with closing(SerialPort(pty.port)) as port:
            wall_s = 60
            show_chip_time(pty.master, 1500)
            assert port.now_s() == 1.5
            wall_s = 61
            assert port.now_s() == 1.5
            wall_s = 72
            assert port.now_s() == 11.5
