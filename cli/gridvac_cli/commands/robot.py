"""`gridvac robot`. Its actions are in gridvac_cli/robot_actions.py."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from gridvac.errors import InputError, unknown
from gridvac_cli import options
from gridvac_cli.robot_actions import ACTIONS, ActionContext

if TYPE_CHECKING:
    from gridvac.config.scenario import Scenario
    from gridvac_hil.commissioning.operator import Operator
    from gridvac_hil.link.robot_client import RobotClient

_SIMULATED_TARGETS = ("host", "micropython", "rp2040")
_FOR_A_REAL_ROBOT = ("link.timeout_s", "run.steps", "run.agent", "agent.")


def robot_command(
    action: Annotated[
        str, Argument(metavar="ACTION", help="check, calibrate, clean, dock, stop, status or log.")
    ],
    target: Annotated[
        str | None,
        Option(
            "--target",
            "--port",
            metavar="T",
            help="The robot's port; needed unless just one is attached. "
            "With --board: host, micropython or rp2040.",
        ),
    ] = None,
    board: options.Board = None,
    map_file: options.Map = None,
    seed: options.Seed = 0,
    assignments: options.Set = None,
    wait: Annotated[bool, Option("--wait", help="Follow clean or dock to its end.")] = False,
    out: Annotated[
        Path | None, Option("--out", "--trace", metavar="FILE", help="Where log writes its trace.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Talk to a flashed robot, or to a board's simulated one."""
    from gridvac.config.files import check_outputs
    from gridvac.config.scenario import load_scenario

    action = action.lower()
    out = out.expanduser() if out else None
    if action not in ACTIONS:
        raise unknown("action", action, ACTIONS)
    if wait and action not in ("clean", "dock"):
        raise InputError("--wait goes with clean and dock only")
    if bool(out) != (action == "log"):
        raise InputError("--out goes with log only" if out else "log needs --out FILE")
    overrides = options.overrides(assignments, map_file)
    scenario = load_scenario("home", overrides)
    check_outputs([out] if out else [], [map_file] if map_file else [])
    if board and action == "log" and (target or "host").lower() in _SIMULATED_TARGETS:
        target = "host"  # the flash is the simulator's, and other targets can only write its log
    connection = _simulated(board, overrides, seed, target) if board else _real(scenario, target)
    with connection as (robot, operator):
        context = ActionContext(
            action, robot, operator, scenario, bool(board), seed, wait, out, as_json
        )
        facts, succeeded = ACTIONS[action](context)
    if as_json:
        print(json.dumps(facts | {"simulated": bool(board)}))
    if not succeeded:
        raise Exit(1)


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
def _real(scenario: "Scenario", port: str | None) -> Iterator[tuple["RobotClient", "Operator"]]:
    from gridvac.targets.find import find_target
    from gridvac_hil.commissioning.terminal_operator import TerminalOperator
    from gridvac_hil.link.ports import only_port
    from gridvac_hil.targets.board import BoardTarget, client_on_port

    for key in scenario.overridden:
        if not key.startswith(_FOR_A_REAL_ROBOT):
            raise InputError(f"{key} has no effect on a real robot; --board NAME simulates one")
    target = find_target(port or only_port())
    if not isinstance(target, BoardTarget):
        raise InputError(f"{port} has no robot of its own; add --board NAME to simulate one")
    with client_on_port(target, scenario.settings) as robot:
        yield robot, TerminalOperator(robot)
