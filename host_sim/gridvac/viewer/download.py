"""The scenario file that the page's Download saves."""

import shlex
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import Any

import tomli_w

from gridvac.config.settings import Settings
from gridvac.viewer.worlds import ChosenWorld

_RUN_IT = "Run it with: "


def as_file(world: ChosenWorld) -> dict[str, str]:
    """A scenario that stands alone, and the command that repeats the run with it."""
    scenario, agents, seed, board = world
    name, settings = f"my-{scenario.name.removeprefix('my-')}.toml", scenario.settings
    tables = changed_tables(settings)
    if settings.map.file:
        tables["map"]["file"] = str(Path(settings.map.file).expanduser().absolute())
    named = [f"{each.file}:{each.attribute}" if each.file else each.name for each in agents]
    tables.setdefault("run", {})["agent"] = named[0]
    words = ["gridvac", "run", name, "--seed", str(seed), *(["--board", board] if board else [])]
    if len(named) > 1:
        words += [word for agent in named for word in ("--agent", agent)]
    command = shlex.join(words)
    text = tomli_w.dumps({"description": _RUN_IT + command} | tables)
    return {"name": name, "text": text, "command": command}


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
    for table in tables.values():
        if isinstance(table, dict):
            table |= {key: "none" for key, value in table.items() if value is None}
    return {name: table for name, table in tables.items() if table}
