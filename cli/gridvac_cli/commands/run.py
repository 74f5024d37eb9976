"""`gridvac run`."""

import json
import sys
from contextlib import ExitStack, closing, redirect_stdout
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gridvac.errors import InputError
from gridvac_cli import options


def run_command(
    scenario: Annotated[str, Argument(help="A built-in name or a TOML file.")] = "home",
    map_file: options.Map = None,
    agent: options.Agents = None,
    target: options.Target = "host",
    board: options.Board = None,
    rooms: options.Rooms = None,
    seed: options.Seed = 0,
    assignments: options.Set = None,
    trace: Annotated[Path | None, Option(metavar="FILE", help="Record every step.")] = None,
    picture: options.Picture = None,
    watch: Annotated[bool, Option("--watch", help="Animate the run in the terminal.")] = False,
    speed: Annotated[int, Option(min=1, metavar="N", help="Steps a second for --watch.")] = 60,
    verbose: Annotated[bool, Option("--verbose", help="Print each step.")] = False,
    as_json: options.Json = False,
) -> None:
    """Run one simulation."""
    from gridvac.api import run_observed
    from gridvac.config.scenario import load_scenario
    from gridvac.traces.narrator import Narrator
    from gridvac.traces.records import Observer
    from gridvac_cli.console import TextConsole
    from gridvac_cli.summary import print_result
    from gridvac_cli.watch import Watcher

    if rooms and not board:
        raise InputError("--room needs --board NAME, as rooms are stored on a robot")
    loaded = load_scenario(scenario, options.overrides(assignments, map_file, rooms))
    console = TextConsole(stderr=as_json)
    with ExitStack() as stack:
        if as_json:
            stack.enter_context(redirect_stdout(sys.stderr))  # a user's agent may print
        observers: list[Observer] = [Narrator(console)] if verbose else []
        if watch and console.is_terminal:
            observers.append(stack.enter_context(closing(Watcher(console, speed))))
        result = run_observed(loaded, agent or None, seed, target, trace, picture, observers, board)
    if as_json:
        print(json.dumps(result.to_dict()))
    else:
        print_result(console, result, loaded.settings)
