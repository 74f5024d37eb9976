"""The scenario file that the page's Download saves."""

import shlex
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import Any

import tomli_w

from gridvac.config.boards import built_in_boards
from gridvac.config.scenario import dotted
from gridvac.config.settings import Settings, validated
from gridvac.viewer.worlds import ChosenWorld

_RUN_IT = "Run it with: "
PATH_KEYS = ("map.file", "physics.flash", "target.uf2")


def as_file(world: ChosenWorld, target: str) -> dict[str, str]:
    """A scenario that stands alone, and the command that repeats the run with it."""
    scenario, agents, seed, board = world
    name, settings = f"my-{scenario.name.removeprefix('my-')}.toml", scenario.settings
    tables = changed_tables(settings)
    for table, key in (dotted_key.split(".") for dotted_key in PATH_KEYS):
        if key in tables.get(table, ()):
            tables[table][key] = whole_path(tables[table][key])
    if all(agent.built_in for agent in agents):  # gridvac run would take these for typos
        for key in settings.agent.model_extra or ():
            del tables["agent"][key]
    named = [f"{each.file}:{each.attribute}" if each.file else each.name for each in agents]
    tables.setdefault("run", {})["agent"] = named[0]
    words = ["gridvac", "run", name, "--seed", str(seed)]
    if board:
        words += ["--board", board if board.lower() in built_in_boards() else whole_path(board)]
    if target != "host":
        words += ["--target", target]
    if len(named) > 1:
        words += [word for agent in named for word in ("--agent", agent)]
    command = shlex.join(words)
    text = tomli_w.dumps({"description": _RUN_IT + command} | tables)
    return {"name": name, "text": text, "command": command}


def whole_path(path: str) -> str:
    """The file will lie in another folder, where a relative path would mean something else."""
    return str(Path(path).expanduser().absolute())


def options_in(description: str) -> dict[str, list[str]]:
    """The values of each option, if `description` is that of a downloaded file."""
    options = defaultdict(list)
    try:
        words = shlex.split(description[:10_000]) if description.startswith(_RUN_IT) else []
    except ValueError:  # it was edited
        words = []
    for option, value in pairwise(words):
        options[option].append(value)
    return options


def changed_tables(settings: Settings) -> dict[str, Any]:
    """The settings that differ from the defaults, as TOML can hold them."""
    tables = settings.model_dump(mode="json", exclude_defaults=True)
    # One setting can change the defaults of others, as physics.errors does.
    implied = validated(dotted(tables)).physics
    differing = {key for key, value in settings.physics if value != getattr(implied, key)}
    if differing:
        tables["physics"] |= settings.physics.model_dump(mode="json", include=differing)
    for table in tables.values():
        if isinstance(table, dict):
            table |= {key: "none" for key, value in table.items() if value is None}
    return {name: table for name, table in tables.items() if table}
