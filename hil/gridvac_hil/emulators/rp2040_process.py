"""Runs rp2040py with the chip's USB console on standard input, a pty. It ends on a hang-up."""

import asyncio
import os
import sys
from contextlib import suppress
from pathlib import Path

from rp2040py.boards import resolve_board_spec
from rp2040py.device.mp_device import MicroPythonDevice
from rp2040py.device.repl_runner import InteractiveRepl
from rp2040py.utils.firmware_retrieve import MICROPYTHON

from gridvac_hil.link.board_clock import show_chip_time

_PTY = 0
_PUMP_S = 0.002


def _to_host(data: bytes | bytearray) -> None:
    with suppress(BlockingIOError):  # nobody is reading
        os.write(_PTY, data)


async def _serve(uf2: str, filesystem: str) -> None:
    os.set_blocking(_PTY, False)
    device = MicroPythonDevice(
        board=resolve_board_spec("pico", MICROPYTHON, uf2), filesystem=Path(filesystem)
    )
    show_chip_time(_PTY, int(asyncio.get_running_loop().time() * 1000 / 30))
    console = InteractiveRepl(device.cdc, _to_host)
    await console.start()
    await device.astart(timeout=None)
    print("booted", flush=True)
    while True:
        show_chip_time(_PTY, int(asyncio.get_running_loop().time() * 1000 / 30))
        with suppress(BlockingIOError):
            if console.pump():
                console.send(os.read(_PTY, 4096))
        await asyncio.sleep(_PUMP_S)


if __name__ == "__main__":
    asyncio.run(_serve(*sys.argv[1:]))
