"""`gridvac build` and `gridvac flash`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from gridvac.errors import InputError
from gridvac.printing import say, warn
from gridvac_cli import options

if TYPE_CHECKING:
    from gridvac.config.boards import Board
    from gridvac_hil.flashing.build import Files

_PORT = "Needed unless just one USB serial port is attached."
_Board = Annotated[str, Argument(help="A built-in name, or a folder with a board.toml.")]
_Agents = Annotated[
    list[str] | None,
    Option("--agent", metavar="FILE.py[:NAME]", help="Add your own agent. Repeat it for several."),
]


def build_command(
    board: _Board,
    out: Annotated[Path | None, Option(metavar="DIR", help="Default: build/BOARD.")] = None,
    agent: _Agents = None,
    as_json: options.Json = False,
) -> None:
    """Write the files that go on a board, and a robot's wiring diagram."""
    from gridvac.targets.agents import find_agent
    from gridvac.targets.data_files import with_imports_and_data
    from gridvac_hil.flashing.build import hash_of, save_build

    loaded, files = _built(board, agent)
    folder = out.expanduser() if out else Path("build", loaded.name)
    agent_files = filter(None, (find_agent(each).file for each in agent or ()))
    save_build(files, folder, with_imports_and_data([loaded.file, *agent_files]))
    diagram = _saved_diagram(loaded, folder)
    firmware, size_bytes = hash_of(files), sum(map(len, files.values()))
    if as_json:
        facts = {"board": loaded.name, "firmware": firmware, "out": str(folder), "wiring": diagram}
        print(json.dumps(facts | {"files": list(files), "bytes": size_bytes}))
    else:
        say(
            f"Built firmware {firmware} for {loaded.name} in {folder}: "
            f"{len(files)} files, {size_bytes / 1024:.0f} KB."
        )
        if diagram:
            say(f"Its wiring diagram is {diagram}.")


def flash_command(
    board: _Board,
    port: Annotated[str | None, Option("--port", "--target", metavar="PORT", help=_PORT)] = None,
    agent: _Agents = None,
    as_json: options.Json = False,
) -> None:
    """Put the firmware on a board that has MicroPython, and verify it."""
    from gridvac_hil.flashing.flash import flash
    from gridvac_hil.flashing.progress import shown_progress
    from gridvac_hil.link.ports import only_port, resolve_port

    loaded, files = _built(board, agent)
    port = resolve_port(port) if port else only_port()
    with shown_progress() as progress:
        flashed = flash(port, loaded, files, progress)
    for part, risk in flashed.warnings:
        warn(f"{part}: {risk}")
    if as_json:
        facts = {"port": port, "copied": flashed.copied, "backup": flashed.backup}
        print(json.dumps(flashed.identity.model_dump() | facts))
        return
    if flashed.backup:
        say(f"The board's own main.py is kept there as {flashed.backup}.")
    say(f"Copied {flashed.copied} of {len(files)} files. {port} runs {flashed.identity}.")
    command = "robot check --port" if loaded.settings.robot else "bench --target"
    say(f"To test it: gridvac {command} {port}")


def _built(name: str, agent_names: list[str] | None) -> tuple["Board", "Files"]:
    from gridvac.config.board_warnings import warnings_of
    from gridvac.config.boards import load_board
    from gridvac.targets.agents import find_agent
    from gridvac_hil.flashing.build import build

    board, agents = load_board(name), [find_agent(each) for each in agent_names or ()]
    for agent in agents:
        if agent.built_in and board.settings.robot:  # or its button would seem to run that agent
            raise InputError(
                f"{agent.name} is on every board, so leave --agent out; "
                f"gridvac robot clean --set run.agent={agent.name} runs it"
            )
    files = build(board, agents)
    for part, risk in warnings_of(board.settings):
        warn(f"{part}: {risk}")
    return board, files


def _saved_diagram(board: "Board", folder: Path) -> str | None:
    from gridvac.diagrams.diagram_file import FILE_NAME, is_users_file, save_diagram

    path = folder / FILE_NAME
    if not is_users_file(path):
        return str(path) if save_diagram(board, path) else None
    if board.settings.robot:
        warn(f"{path} is your own or was edited, so it is kept; move it to get a new diagram")
    return None
