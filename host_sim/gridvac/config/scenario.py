"""A scenario is layers of settings: a built-in, then the user's file, then overrides."""

import reprlib
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gridvac.config.files import StrPath, naming, user_path
from gridvac.config.settings import Settings, validated
from gridvac.config.tables import plain_key
from gridvac.config.toml_file import read_toml
from gridvac.errors import InputError, unknown

_BUILT_IN_FOLDER = Path(__file__).with_name("scenarios")
_GENERATOR_KEYS = ("map.kind", "map.size", "map.walls")
_PLACE_KEYS = ("map.starts", "map.dock")

# Giving the key on the left withdraws what earlier layers said about those on the right.
_REPLACES = {
    "map.file": ("map.rows", *_GENERATOR_KEYS, *_PLACE_KEYS),
    "map.rows": ("map.file", *_GENERATOR_KEYS, *_PLACE_KEYS),
    "map.kind": ("map.file", "map.rows", *_PLACE_KEYS),
    "robot.start": ("map.starts",),
    "dock.at": ("map.dock",),
    "dirt.rate": ("dirt.cells",),
    "dirt.regrow": ("dirt.regrow_elsewhere",),
}


@dataclass(frozen=True)
class Scenario:
    name: str
    settings: Settings
    file: Path
    overridden: tuple[str, ...] = ()  # the keys that were set on top of the file


def built_in_scenarios() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_BUILT_IN_FOLDER.glob("*.toml"))}


def load_scenario(source: StrPath, *overrides: Mapping[str, object] | None) -> Scenario:
    """A built-in scenario or a file, with the overrides laid over it in order."""
    path = find_toml("scenario", source, built_in_scenarios())
    with naming(path):
        values = _file_values(path)
        validated(values)  # by itself first, so that its errors name the file
    return scenario_of(path, values, *overrides)


def scenario_of(
    path: Path, values: Mapping[str, object], *overrides: Mapping[str, object] | None
) -> Scenario:
    """The scenario of a file that says `values`."""
    layers = [dotted(layer or {}) for layer in overrides]
    for layer in layers:
        values = layered(values, layer)
    keys = tuple(key for layer in layers for key in layer)
    return Scenario(path.stem, validated(values), path, keys)


def find_toml(kind: str, source: StrPath, built_in: Mapping[str, Path]) -> Path:
    """A built-in's file by name, or the user's own by path."""
    if isinstance(source, str) and source.lower() in built_in:
        return built_in[source.lower()]
    path = user_path(source, f"the {kind}")
    with naming(path):
        if path.suffix or len(path.parts) > 1 or path.is_file():
            return path
    raise unknown(kind, str(source), built_in)


def read_values(path: Path) -> dict[str, object]:
    """What a scenario's or a study's file says, by dotted keys."""
    try:
        tables = read_toml(path)
    except InputError as error:
        if path.suffix.lower() == ".toml" or not path.is_file():
            raise
        option = "--agent" if path.suffix.lower() == ".py" else "--map, if it is a map"
        raise InputError(f"a scenario was expected; give it with {option}\n  {error}") from None
    return dotted(tables)


def parse_value(text: str) -> object:
    """A value from the command line: TOML, or else a bare word."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text


def dotted(tables: Mapping[str, Any]) -> dict[str, object]:
    """{"Map": {"size": 3}} and {"map.size": 3} both give {"map.size": 3}."""
    if not isinstance(tables, Mapping):
        raise InputError(
            f'settings are a dict with keys like "map.size", not {reprlib.repr(tables)}'
        )
    values: dict[str, object] = {}
    for outer, content in tables.items():
        is_table = isinstance(content, Mapping) and plain_key(str(outer)) != "faults"
        entries = content.items() if is_table else [(None, content)]
        for inner, value in entries:
            key = plain_key(str(outer) if inner is None else f"{outer}.{inner}")
            if key in values:
                raise InputError(f"{key} is given twice; remove one")
            values[key] = _plain_value(value)
    return values


def anchored(values: dict[str, object], folder: Path) -> dict[str, object]:
    """The values, with each relative path taken from `folder`, where their file lies."""
    values = dict(values)
    for key in ("map.file", "target.uf2"):
        if isinstance(file := values.get(key), str):
            values[key] = str(folder / user_path(file, key))
    if isinstance(flash := values.get("physics.flash"), str) and plain_key(flash) != "none":
        values["physics.flash"] = str(folder / user_path(flash, "physics.flash"))
    if isinstance(agent := values.get("run.agent"), str):
        values["run.agent"] = anchored_agent(agent, folder)
    return values


def anchored_agent(agent: str, folder: Path) -> str:
    return str(folder / user_path(agent, "the agent")) if ".py" in agent.lower() else agent


def _plain_value(value: Any) -> object:
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, list | tuple):
        return [_without_numpy(item) for item in value]
    return _without_numpy(value)


def _without_numpy(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else value


def _file_values(path: Path) -> dict[str, object]:
    values = anchored(read_values(path), path.parent)
    values.pop("description", None)
    values = {key: value for key, value in values.items() if not key.startswith("study.")}
    if "base" not in values:
        return values
    base, built_in = str(values.pop("base")).strip().lower(), built_in_scenarios()
    if base not in built_in:
        raise unknown("base", base, built_in)
    return layered(_file_values(built_in[base]), values)


def layered(earlier: Mapping[str, object], later: Mapping[str, object]) -> dict[str, object]:
    """`later` laid over `earlier`, without the earlier keys that it makes meaningless."""
    withdrawn = {old for key in later for old in _REPLACES.get(key, ())}
    if later.get("map.kind", "random") != "random":
        withdrawn.add("map.walls")
    is_another_map = not later.keys().isdisjoint(("map.file", "map.rows", "map.kind"))
    if is_another_map and "map.rows" in earlier and earlier.get("dirt.cells") == []:
        withdrawn.add("dirt.cells")  # it meant that those rows show all the dirt
    if later.get("map.starts") and earlier.get("robot.start") != "dock":
        withdrawn.add("robot.start")  # "dock" stays, since it brings a random dock to the start
    if plain_key(str(later.get("dirt.placement"))) == "every":
        withdrawn |= {"dirt.cells", "robot.start"}
    return {key: value for key, value in earlier.items() if key not in withdrawn} | dict(later)
