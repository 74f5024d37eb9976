"""Makes a briefing of a trace's fields. An agent trusts its briefing, so each is checked here."""

import re
import reprlib
from collections.abc import Mapping
from typing import Any

from gridvac.config.limits import MAX_COUNT, MAX_ROBOTS, MAX_SIDE_CELLS
from gridvac.errors import InputError
from gridvac_fw.agent import ABSENT, Briefing, briefing_from
from gridvac_fw.mapping.briefed_map import unpacked

_MAX_AREAS = 100
_MAX_OFFSET_CELLS = 2 * MAX_SIDE_CELLS  # from the robot's start
_HEX_ROW = re.compile(r"(?:[0-9a-fA-F]{2})++")

# All that the settings or a robot can tell an agent.
_RANGES = {
    "seed": (0, (1 << 30) - 1),
    "robots": (1, MAX_ROBOTS),
    "battery_capacity": (ABSENT, MAX_COUNT),
    "beacon_sigma_tenths": (ABSENT, 1000),
    "beacon_range_tenths": (ABSENT, 30_000),
    "dirt_cap": (1, 9),
    **dict.fromkeys(("width", "height"), (ABSENT, MAX_SIDE_CELLS)),
    **{name: (0, 1000) for name in vars(Briefing()) if name.endswith(("_cost", "_permille"))},
}
_CHOICES = {
    "until": ("clean", "stop", "steps"),
    "wall_sensor": ("around", "contact", "none"),
    "dirt_sensor": ("bit", "level", "none"),
}


def checked_briefing(fields: Mapping[str, Any]) -> Briefing:
    defaults = vars(Briefing())
    for name, value in fields.items():
        if type(value) is not type(defaults.get(name)):
            raise InputError(f"its briefing has an unknown or malformed {name!r}")
        if must_be := _unmet(name, value):
            raise InputError(f"its briefing's {name} must be {must_be}, not {reprlib.repr(value)}")
    return briefing_from(dict(fields))


def _unmet(name: str, value: Any) -> str | None:
    """What a value of the right type must be, if it is not."""
    if name in _RANGES:
        least, most = _RANGES[name]
        return None if least <= value <= most else f"from {least} to {most}"
    if name in _CHOICES and value not in _CHOICES[name]:
        return "one of " + ", ".join(_CHOICES[name])
    if name in ("keep_out", "rooms") and not _are_areas(value):
        return f"a list of up to {_MAX_AREAS} [left, top, right, bottom] in cells"
    if name == "stored_map" and value and not _is_stored_map(value):
        return "empty, or hexadecimal rows of one length with a left and a top, round the robot"
    return None


def _are_areas(areas: list[list[int]]) -> bool:
    return len(areas) <= _MAX_AREAS and all(
        len(area) == 4 and all(map(_is_offset, area)) for area in areas
    )


def _is_stored_map(stored: dict[str, Any]) -> bool:
    places = {key: value for key, value in stored.items() if key != "rows"}
    rows = stored.get("rows")
    return (
        places.keys() in ({"left", "top"}, {"left", "top", "x", "y"})
        and all(map(_is_offset, places.values()))
        and isinstance(rows, list)
        and len({len(row) for row in rows}) == 1
        and all(map(_HEX_ROW.fullmatch, rows))
        and unpacked(stored).holds(stored.get("x", 0), stored.get("y", 0))
    )


def _is_offset(cells: object) -> bool:
    return type(cells) is int and abs(cells) <= _MAX_OFFSET_CELLS
