"""`gridvac emulate`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gridvac.errors import InputError, unknown
from gridvac.printing import say
from gridvac_cli import options

_DEVICE = (
    "create2, a Create 2 or Roomba 600; pico, a Raspberry Pi Pico with MicroPython; "
    "or robot, a whole simulated robot that stays on."
)
_PORT = "For create2: a serial port, a pyserial URL or usb:SERIAL_NUMBER. The default is a new pty."
_BOARD = "For pico: wire its pins to this board's simulated robot. For robot: which one."
_FLASHED = "For pico: start with the board's firmware already in flash."
_MQTT = "For robot: join this broker, as mqtt://USER@HOST:PORT."
_SPEED = "For robot: run at this many times real time."
_TARGET = "For robot: where its firmware runs, host or micropython."
_DEVICES_BY_OPTION = {
    "--port": ("create2",),
    "--board": ("pico", "robot"),
    "--flashed": ("pico",),
    "--mqtt": ("robot",),
    "--certificate": ("robot",),
    "--speed": ("robot",),
    "--target": ("robot",),
}
_SPEEDS = (0.1, 1000)


def emulate_command(
    device: Annotated[str, Argument(help=_DEVICE)],
    port: Annotated[str | None, Option("--port", metavar="PORT", help=_PORT)] = None,
    board: Annotated[str | None, Option("--board", metavar="NAME", help=_BOARD)] = None,
    flashed: Annotated[bool, Option("--flashed", help=_FLASHED)] = False,
    map_file: options.Map = None,
    seed: options.Seed = 0,
    assignments: options.Set = None,
    mqtt: Annotated[str | None, Option(metavar="URL", help=_MQTT)] = None,
    certificate: options.Certificate = None,
    speed: Annotated[float | None, Option(metavar="N", help=_SPEED)] = None,
    target: Annotated[str | None, Option(metavar="T", help=_TARGET)] = None,
) -> None:
    """Serve an emulated robot or board on a serial port, until Ctrl-C."""
    device = device.lower()
    if device not in ("create2", "pico", "robot"):
        raise unknown("device", device, ["create2", "pico", "robot"])
    given = (port, board, flashed or None, mqtt, certificate, speed, target)
    for (option, devices), value in zip(_DEVICES_BY_OPTION.items(), given, strict=True):
        if value is not None and device not in devices:
            raise InputError(f"{option} goes with {' and '.join(devices)} only")
    settings = options.overrides(assignments, map_file)
    with suppress(KeyboardInterrupt):
        if device == "create2":
            _serve_create2(port, settings, seed)
        elif device == "pico":
            _serve_pico(board, flashed, settings, seed)
        else:
            network = _network_file(mqtt, certificate, board, seed)
            _serve_robot(
                board, target or "host", 1 if speed is None else speed, network, settings, seed
            )


def _network_file(url: str | None, certificate: Path | None, board: str | None, seed: int) -> str:
    import re
    from dataclasses import replace

    from gridvac_hil.commissioning.network import network_file
    from gridvac_hil.link.broker import parse_broker

    if url is None:
        if certificate:
            raise InputError("--certificate goes with --mqtt mqtts://HOST")
        return ""
    broker = parse_broker(url, certificate)
    name = re.sub(r"[^A-Za-z0-9-]", "_", Path(board or "").stem)[:24]
    return network_file(replace(broker, robot_id=broker.robot_id or f"{name}-{seed}"))


def _serve_robot(
    name: str | None,
    target: str,
    speed: float,
    network: str,
    settings: dict[str, object],
    seed: int,
) -> None:
    from gridvac.config.boards import load_board
    from gridvac.config.scenario import load_scenario
    from gridvac.physical.simulation import RobotSimulation
    from gridvac.targets.agents import find_agent
    from gridvac.targets.find import find_target
    from gridvac_cli.emulator_terminal import follow_robot
    from gridvac_hil.emulators.served_robot import served_robot
    from gridvac_hil.emulators.serving import check_robot_settings

    if not name:
        raise InputError("robot needs a board, such as --board pico-create2")
    if target.lower() not in ("host", "micropython"):
        raise InputError("--target must be host or micropython; for the chip, emulate pico")
    if not _SPEEDS[0] <= speed <= _SPEEDS[1]:
        raise InputError("--speed must be from {} to {}".format(*_SPEEDS))
    scenario = load_scenario("home", settings)
    check_robot_settings(scenario, ("target.heap_kb",))
    agent = find_agent(scenario.settings.run.agent)
    robot = RobotSimulation(scenario, load_board(name), [agent], seed).robot
    with robot.switched_on(find_target(target), agent):
        if network:
            robot.command({"do": "network", "content": network})
        with served_robot(robot, speed) as served:
            say(served.port)
            follow_robot(served)


def _serve_create2(port: str | None, settings: dict[str, object], seed: int) -> None:
    from gridvac_cli.emulator_terminal import follow_create2
    from gridvac_hil.emulators.create2 import emulated_create2

    with emulated_create2(port, settings, seed) as emulator:
        say(emulator.port)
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
        say(pico.port)
        follow_pico(pico)
