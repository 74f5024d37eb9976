"""`gridvac emulate`."""

from contextlib import suppress
from typing import Annotated

from typer import Argument, Option

from gridvac.errors import InputError, unknown
from gridvac_cli import options

_DEVICE = "create2, a Create 2 or Roomba 600; or pico, a Raspberry Pi Pico with MicroPython."
_PORT = "For create2: a serial port, a pyserial URL or usb:SERIAL_NUMBER. The default is a new pty."
_BOARD = "For pico: wire its pins to this board's simulated robot."
_FLASHED = "For pico: start with the board's firmware already in flash."


def emulate_command(
    device: Annotated[str, Argument(help=_DEVICE)],
    port: Annotated[str | None, Option("--port", metavar="PORT", help=_PORT)] = None,
    board: Annotated[str | None, Option("--board", metavar="NAME", help=_BOARD)] = None,
    flashed: Annotated[bool, Option("--flashed", help=_FLASHED)] = False,
    map_file: options.Map = None,
    seed: options.Seed = 0,
    assignments: options.Set = None,
) -> None:
    """Serve an emulated robot or board on a serial port, until Ctrl-C."""
    if device.lower() not in ("create2", "pico"):
        raise unknown("device", device, ["create2", "pico"])
    settings = options.overrides(assignments, map_file)
    with suppress(KeyboardInterrupt):
        if device.lower() == "create2":
            if board or flashed:
                raise InputError("--board and --flashed go with pico only")
            _serve_create2(port, settings, seed)
        else:
            if port:
                raise InputError("--port goes with create2 only; a pico is served on a new pty")
            _serve_pico(board, flashed, settings, seed)


def _serve_create2(port: str | None, settings: dict[str, object], seed: int) -> None:
    from gridvac_cli.emulator_terminal import follow_create2
    from gridvac_hil.emulators.create2 import emulated_create2

    with emulated_create2(port, settings, seed) as emulator:
        print(emulator.port, flush=True)
        follow_create2(emulator)


def _serve_pico(name: str | None, flashed: bool, settings: dict[str, object], seed: int) -> None:
    from gridvac.config.boards import built_in_board, load_board
    from gridvac.config.scenario import load_scenario
    from gridvac_cli.emulator_terminal import follow_pico
    from gridvac_hil.emulators.served_pico import served_pico, world_for
    from gridvac_hil.flashing.build import build
    from gridvac_hil.targets.rp2040 import find_uf2

    board = load_board(name) if name else built_in_board("bare")
    scenario = load_scenario("home", settings)
    world = world_for(board, scenario, seed)
    uf2 = find_uf2(scenario.settings)
    with served_pico(uf2, build(board) if flashed else {}, world) as pico:
        print(pico.port, flush=True)
        follow_pico(pico)
