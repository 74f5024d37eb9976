"""`gridvac robot`. Its actions are in gridvac_cli/robot_actions/."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from gridvac.errors import InputError, unknown
from gridvac_cli import options
from gridvac_cli.robot_actions import ACTIONS
from gridvac_cli.robot_actions.context import ActionContext
from gridvac_cli.robot_actions.network import NetworkOptions

if TYPE_CHECKING:
    from gridvac.config.outputs import Output
    from gridvac.config.scenario import Scenario
    from gridvac_hil.commissioning.operator import Operator
    from gridvac_hil.link.robot_client import RobotClient

_SIMULATED_TARGETS = ("host", "micropython", "rp2040")
_FOR_A_REAL_ROBOT = ("link.timeout_s", "run.steps", "run.agent", "run.rooms", "agent.")
_SINCE_THE_FIRST_RELEASE = ("pause", "resume", "map", "forget", "zones")
_ONLY_WITH_FILES = ("log", "map", "forget", "zones")
_ACTIONS_BY_OPTION = {
    "FILE": ("zones",),
    "--room": ("clean",),
    "--wait": ("clean", "resume", "dock"),
    "--out": ("log", "map", "zones"),
    "--picture": ("log", "map"),
    "--wifi": ("network",),
    "--mqtt": ("network",),
}
_OVER_MQTT = ("status", "clean", "pause", "resume", "dock", "stop", "map")


def robot_command(
    action: Annotated[str, Argument(metavar="ACTION", help=", ".join(ACTIONS) + ".")],
    file: Annotated[
        Path | None, Argument(metavar="[FILE]", help="For zones: the zones file to store.")
    ] = None,
    target: Annotated[
        str | None,
        Option(
            "--target",
            "--port",
            metavar="T",
            help="The robot's port or mqtt://HOST; needed unless just one is attached. "
            "With --board: host, micropython or rp2040.",
        ),
    ] = None,
    board: options.Board = None,
    map_file: options.Map = None,
    seed: options.Seed = 0,
    assignments: options.Set = None,
    rooms: options.Rooms = None,
    wait: Annotated[
        bool, Option("--wait", help="Follow clean, resume or dock to its end.")
    ] = False,
    out: Annotated[
        Path | None,
        Option(
            "--out",
            "--trace",
            metavar="FILE",
            help="Where log writes a trace, zones a zones file, and map a picture or a map file.",
        ),
    ] = None,
    picture: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the log or the map as PNG or SVG.")
    ] = None,
    as_json: options.Json = False,
    wifi: Annotated[
        str | None, Option(metavar="NAME", help="For network: the Wi-Fi network to join.")
    ] = None,
    mqtt: Annotated[
        str | None,
        Option(metavar="URL", help="For network: mqtt://USER@HOST:PORT, or none to switch it off."),
    ] = None,
    certificate: options.Certificate = None,
) -> None:
    """Talk to a flashed robot, or to a board's simulated one."""
    from gridvac.config.outputs import check_outputs
    from gridvac.config.scenario import load_scenario
    from gridvac.config.zones import read_zones
    from gridvac_hil.link.broker import is_broker_url

    action = action.lower()
    file, out, picture = (path and path.expanduser() for path in (file, out, picture))
    if action not in ACTIONS:
        raise unknown("action", action, ACTIONS)
    given: dict[str, object] = {
        "FILE": file,
        "--room": rooms,
        "--wait": wait,
        "--out": out,
        "--picture": picture,
    }
    given |= {"--wifi": wifi, "--mqtt": mqtt}
    for option, actions in _ACTIONS_BY_OPTION.items():
        if given[option] and action not in actions:
            listed = " and ".join(", ".join(actions).rsplit(", ", 1))
            raise InputError(f"{option} goes with {listed} only")
    outputs = _outputs(action, file, out, picture)
    zones = read_zones(file) if file else None
    overrides = options.overrides(assignments, map_file, rooms)
    scenario = load_scenario("home", overrides)
    inputs = _simulation_files(scenario, board, seed) if board and outputs else []
    inputs += [certificate.expanduser()] if certificate else []
    check_outputs(outputs, inputs)
    if board and action in _ONLY_WITH_FILES and (target or "host").lower() in _SIMULATED_TARGETS:
        target = "host"  # the files are the simulator's, whatever the firmware runs on
    is_remote = is_broker_url(target or "")
    if is_remote and (board or action not in _OVER_MQTT):
        raise InputError(f"over MQTT, the actions are {', '.join(_OVER_MQTT)}, with no --board")
    if certificate and not (is_remote or action == "network"):
        raise InputError("--certificate goes with network, or with --target mqtts://HOST")
    if board and action == "network":
        raise InputError("for a simulated robot on a network, run gridvac emulate robot")
    network = NetworkOptions(wifi, mqtt, certificate)
    network_file = network.file_for_the_board() if action == "network" else ""
    connection = (
        _simulated(board, overrides, seed, target)
        if board
        else _real(scenario, target, certificate)
    )
    with connection as (robot, operator):
        if action in _SINCE_THE_FIRST_RELEASE or scenario.settings.run.rooms:
            robot.require_new_firmware("--room" if action == "clean" else action)
        context = ActionContext(
            action, robot, operator, scenario, bool(board), seed, wait, out, picture, as_json,
            zones, inputs, is_remote, network_file,
        )  # fmt: skip
        facts, succeeded = ACTIONS[action](context)
    if as_json:
        print(json.dumps(facts | {"simulated": bool(board)}))
    if not succeeded:
        raise Exit(1)


def _outputs(
    action: str, file: Path | None, out: Path | None, picture: Path | None
) -> list["Output"]:
    from gridvac.config.outputs import OutputKind
    from gridvac.config.zones import read_zones
    from gridvac.maps.write import map_outputs
    from gridvac.traces.floor_export import MAP_SUFFIXES
    from gridvac.traces.picture import picture_output
    from gridvac.traces.trace_file import TRACE_KIND

    if action == "log" and not (out or picture):
        raise InputError("log needs --out FILE or --picture FILE")
    if file and out:
        raise InputError("give zones a FILE to store, or --out FILE to fetch them, but not both")
    pictures = [picture_output(picture)] if picture else []
    if not out:
        return pictures
    if action == "log":
        return [(out, TRACE_KIND), *pictures]
    if action == "zones":
        return [(out, OutputKind("a zones file", read_zones))]
    if out.suffix.lower() in MAP_SUFFIXES:
        return [*map_outputs(out), *pictures]
    if out.suffix.lower() in (".png", ".svg"):
        return [picture_output(out), *pictures]
    raise InputError(
        f"{out}: end the name with .png or .svg for a picture, "
        "or with .yaml, .txt or .map for a map file"
    )


def _simulation_files(scenario: "Scenario", board: str, seed: int) -> list[Path]:
    from gridvac.api import find_agents, simulation_of
    from gridvac.targets.data_files import with_imports_and_data

    simulation = simulation_of(scenario, find_agents(None, scenario), seed, board)
    return with_imports_and_data(simulation.input_files())


@contextmanager
def _simulated(
    board: str, overrides: dict[str, object], seed: int, target: str | None
) -> Iterator[tuple["RobotClient", "Operator"]]:
    from gridvac.targets.find import find_target
    from gridvac_hil.commissioning.simulated_operator import simulated

    target = target or "host"
    if target.lower() not in _SIMULATED_TARGETS:
        find_target(target)  # reports a mistyped name first
        raise InputError(f"--board simulates a robot; leave it out to reach the one on {target}")
    with simulated(board, overrides, seed, target) as both:
        yield both


@contextmanager
def _real(
    scenario: "Scenario", port: str | None, certificate: Path | None
) -> Iterator[tuple["RobotClient", "Operator"]]:
    from gridvac.targets.find import find_target
    from gridvac_hil.commissioning.terminal_operator import TerminalOperator
    from gridvac_hil.link.broker import is_broker_url, parse_broker
    from gridvac_hil.link.ports import only_port
    from gridvac_hil.targets.board import BoardTarget, client_on_port

    for key in scenario.overridden:
        if not key.startswith(_FOR_A_REAL_ROBOT):
            raise InputError(f"{key} has no effect on a real robot; --board NAME simulates one")
    if port and is_broker_url(port):
        from gridvac_hil.link.mqtt_channel import client_on_broker

        timeout_s = scenario.settings.link.timeout_s
        with client_on_broker(parse_broker(port, certificate), timeout_s) as robot:
            yield robot, TerminalOperator(robot)
        return
    target = find_target(port or only_port())
    if not isinstance(target, BoardTarget):
        raise InputError(f"{port} has no robot of its own; add --board NAME to simulate one")
    with client_on_port(target, scenario.settings) as robot:
        yield robot, TerminalOperator(robot)
