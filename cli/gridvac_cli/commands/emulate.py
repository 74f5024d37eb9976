"""`gridvac emulate`."""

from contextlib import suppress
from math import degrees
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from gridvac.errors import unknown
from gridvac_cli import options

if TYPE_CHECKING:
    from gridvac.physical.world import PhysicalWorld

_REFRESH_S = 0.1
_PORT = "A serial port, a pyserial URL or usb:SERIAL_NUMBER. The default is a new pty."


def emulate_command(
    device: Annotated[str, Argument(help="create2: a Create 2 or Roomba 600.")],
    port: Annotated[str | None, Option("--port", metavar="PORT", help=_PORT)] = None,
    map_file: options.Map = None,
    seed: options.Seed = 0,
    assignments: options.Set = None,
) -> None:
    """Serve an emulated robot on a serial port, until Ctrl-C."""
    if device.lower() != "create2":
        raise unknown("device", device, ["create2"])
    from rich.console import Console
    from rich.live import Live

    from gridvac_hil.emulators.create2 import emulated_create2

    settings = options.overrides(assignments, map_file)
    console = Console(stderr=True, highlight=False, markup=False, emoji=False)
    with suppress(KeyboardInterrupt), emulated_create2(port, settings, seed) as emulator:
        print(emulator.port, flush=True)
        # Transient, so that it writes nothing unless standard error is a terminal.
        with Live(console=console, auto_refresh=False, transient=True) as live:
            while True:
                with emulator.paused() as world:
                    status = _status(world)
                live.update(status, refresh=True)
                emulator.wait(_REFRESH_S)


def _status(world: "PhysicalWorld") -> str:
    assert world.roomba
    machine = world.roomba.core
    mode = machine.mode.name.title() if world.roomba.power.awake else "Asleep"
    facts = {
        "left bump": world.chassis.bumps[0],
        "right bump": world.chassis.bumps[1],
        "wheel drop": any(world.chassis.dropped),
        "docked": world.at_dock,
    }
    return (
        f"{mode:7}  x {world.x_mm:5.0f}  y {world.y_mm:5.0f} mm  {degrees(world.heading):4.0f}°  "
        f"battery {machine.battery.share:4.0%}  " + ", ".join(fact for fact in facts if facts[fact])
    )
