"""Puts the world of a scenario file or a trace on offer, so that the form describes it.

Such a file is data. A path in it is never opened, and an agent that it names is never loaded.
"""

import re
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

from gridvac.config.boards import built_in_boards
from gridvac.config.limits import MAX_ROBOTS
from gridvac.config.scenario import dotted, layered, load_scenario, read_values
from gridvac.config.settings import MapSettings, Settings, validated
from gridvac.errors import InputError
from gridvac.traces.records import Header
from gridvac.viewer.download import PATH_KEYS, changed_tables, options_in, whole_path
from gridvac.viewer.figures import is_robot_log
from gridvac.viewer.uploads import Upload, read_map_upload
from gridvac.viewer.worlds import MAX_SEED, Drawing, Worlds

_STAND_IN_AGENT = "cleaner"
Request = dict[str, Any]  # as a WorldRequest


def offer_scenario(worlds: Worlds, name: str, copy: Path, maps: Sequence[Upload]) -> Request:
    """`maps` are the files that were chosen with it."""
    settings = load_scenario(copy).settings
    description = str(read_values(copy).get("description", ""))
    options = options_in(description)
    seeds = [int(each) for each in options["--seed"] if re.fullmatch(r"-?\d{1,16}", each)]
    values, notes = _without_paths(settings)
    board = worlds.board
    for wanted in options["--board"][:1]:
        if wanted.lower() in built_in_boards():
            board = wanted
        elif not board or wanted != whole_path(board):
            notes.append(f"Its board, {wanted}, needs --board.")
    if settings.map.file:
        values |= _map_values(worlds, settings.map, maps)
    elif maps:
        raise InputError(f"it has its own map, so open {maps[0].name} by itself")
    agents = options["--agent"][:MAX_ROBOTS] or [settings.run.agent]
    request = _offer(worlds, name, values, board, agents, ["" if seeds else description, *notes])
    return request | {"seed": seeds[0] if seeds else 0}


def offer_trace(worlds: Worlds, name: str, header: Header) -> Request | None:
    """None if the page cannot make that run again."""
    worlds.remove(name)
    board = header.ground.board if header.ground else None
    if board and board not in built_in_boards():
        if not worlds.board or board not in Path(worlds.board).resolve().parts[-2:]:
            return None
        board = worlds.board
    if is_robot_log(header) or abs(header.seed) > MAX_SEED:
        return None
    try:
        return _offer_recorded(worlds, name, header, board)
    except InputError:  # its steps can still be shown
        return None


def _offer_recorded(worlds: Worlds, name: str, header: Header, board: str | None) -> Request:
    settings = validated(dotted(header.settings))
    values, notes = _without_paths(settings)
    if settings.map.file:
        values = layered(values, _drawing_of(header).overrides(settings))
        if board:
            notes.append("Its map is cut into cells here, so a new run will differ.")
    request = _offer(worlds, name, values, board, header.agents, ["The trace's world.", *notes])
    return request | {"seed": header.seed}


def _offer(
    worlds: Worlds,
    name: str,
    values: dict[str, object],
    board: str | None,
    wanted_agents: Sequence[str],
    notes: list[str],
) -> Request:
    agents = [_offered_agent(worlds, agent) for agent in wanted_agents]
    if None in agents:
        missing = PureWindowsPath(wanted_agents[agents.index(None)]).name
        notes.append(f"{_STAND_IN_AGENT} stands in for {missing}, which needs --agent.")
    names = [agent or _STAND_IN_AGENT for agent in agents]
    first = worlds.agents[names[0]]
    values["run.agent"] = f"{first.file}:{first.attribute}" if first.file else first.name
    worlds.add(name, values, board, " ".join(filter(None, notes)))
    return {"scenario": name, "agents": names}


def _offered_agent(worlds: Worlds, wanted: str) -> str | None:
    """By its whole path if that is known, and else by its file's name."""
    last_part = PureWindowsPath(wanted).name
    for spelling in (wanted, wanted.lower(), last_part):
        for name, agent in worlds.agents.items():
            file = agent.file
            paths = [f"{file}:{agent.attribute}", str(file), file.name] if file else []
            if spelling in (name, *paths):
                return name
    return None


def _without_paths(settings: Settings) -> tuple[dict[str, object], list[str]]:
    """The values, and a note if leaving a path out changes the run."""
    values = dotted(changed_tables(settings))
    for key in (*PATH_KEYS, "target.real_inputs"):
        values.pop(key, None)
    return values, ["Its physics.flash is left out."] if settings.physics.flash else []


def _map_values(worlds: Worlds, wanted: MapSettings, maps: Sequence[Upload]) -> dict[str, object]:
    assert wanted.file is not None
    at_start_up = worlds.first.settings.map.file
    if not maps and at_start_up and whole_path(at_start_up) == wanted.file:
        return {"map.file": wanted.file}
    name = PureWindowsPath(wanted.file).name
    if name.lower() not in (file.name.lower() for file in maps):
        raise InputError(f"its map is {name}; choose that file together with it")
    return {"map.rows": read_map_upload(maps, wanted)["rows"]}


def _drawing_of(header: Header) -> Drawing:
    cells = [list(row) for row in header.rows]
    for x, y, units in header.dirt:
        cells[y][x] = str(min(units, 9))
    rows = ["".join(row) for row in cells]
    return Drawing(rows=rows, starts=header.starts, dock=header.dock, painted=True)
