"""Every setting, with its range. A field's description completes "must be ..."."""

import reprlib
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from gridvac.config.faults import MAX_FAULTS, Fault
from gridvac.config.limits import MAX_COUNT, MAX_ROBOTS, MAX_SIDE_CELLS
from gridvac.config.own_options import OWN_OPTION_MUST_BE, OwnOption
from gridvac.config.physics_settings import PhysicsSettings
from gridvac.config.tables import Coordinate, Count, ListOf, OneOrMore, Share, first_problem
from gridvac.errors import InputError, unknown

_Side = Annotated[int, Field(strict=True, ge=1, le=MAX_SIDE_CELLS - 2)]
_Place = tuple[Coordinate, Coordinate]
_Area = tuple[Coordinate, Coordinate, Coordinate, Coordinate]
_Cost = Annotated[int, Field(strict=True, ge=0, le=1000)]
_Millimetres = Annotated[float, Field(strict=True, ge=1, le=100_000)]
_Cells = Annotated[float, Field(strict=True, ge=0, le=3000)]

MapKind = Literal["clear", "random", "bomberman", "corner", "room", "hallway", "flat"]


def _setting(default: object, must_be: str) -> Any:
    return Field(default, description=must_be)


_CHANCE = "a number from 0 to 1"
_COST = "a whole number from 0 to 1000"
_AREAS = "a list of up to 100 [left, top, right, bottom] in cells"
_SWITCH = "true or false"
_MILLIMETRES = "from 1 to 100000 millimetres"


class _SettingsTable(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class MapSettings(_SettingsTable):
    file: str | None = _setting(None, "the path of a map")
    rows: ListOf[str] | str | None = _setting(None, "the lines of a text map")
    kind: MapKind | None = _setting(None, "clear, random, bomberman, corner, room, hallway or flat")
    size: _Side | tuple[_Side, _Side] | None = _setting(
        None, f"a whole number from 1 to {MAX_SIDE_CELLS - 2}, or [width, height]"
    )
    walls: Share | None = _setting(None, _CHANCE)
    walls_of: Literal["inside", "grid"] = _setting("inside", "inside or grid")
    cell_mm: _Millimetres = _setting(300, _MILLIMETRES)
    pixel_mm: _Millimetres | None = _setting(None, _MILLIMETRES)
    starts: Annotated[list[_Place], Field(max_length=MAX_ROBOTS)] | None = _setting(
        None, f"a list of up to {MAX_ROBOTS} [x, y]"
    )
    dock: _Place | None = _setting(None, "[x, y]")


class DirtSettings(_SettingsTable):
    rate: Share = _setting(0.2, _CHANCE)
    placement: Literal["chance", "share", "inside_share", "grid_share", "every"] = _setting(
        "chance", "chance, share, inside_share, grid_share or every"
    )
    cells: ListOf[_Place] | None = _setting(None, "a list of [x, y]")
    cap: Annotated[int, Field(strict=True, ge=1, le=9)] = _setting(1, "a whole number from 1 to 9")
    pickup: Literal["suck", "drive"] = _setting("suck", "suck or drive")
    failed_suck: Share = _setting(0, _CHANCE)
    regrow: Share | ListOf[ListOf[Share]] = _setting(0.0, _CHANCE + ", or rows of them")
    regrow_elsewhere: Share | None = _setting(None, _CHANCE)


class SensorSettings(_SettingsTable):
    walls: Literal["around", "contact", "none"] = _setting("around", "around, contact or none")
    dirt: Literal["bit", "level", "none"] = _setting("bit", "bit, level or none")
    position: bool = _setting(False, _SWITCH)
    missed_wall: Share = _setting(0, _CHANCE)
    wrong_dirt: Share = _setting(0, _CHANCE)
    beacon_sigma: Annotated[_Cells, Field(le=100)] | None = _setting(
        0, "from 0 to 100 cells, or none"
    )
    beacon_range: _Cells | None = _setting(None, "from 0 to 3000 cells, or none")


class RobotSettings(_SettingsTable):
    start: Literal["random", "dock"] | _Place | None = _setting(None, "random, dock or [x, y]")
    battery: Annotated[Count, Field(ge=1)] | None = _setting(
        None, f"a whole number from 1 to {MAX_COUNT}, or none"
    )
    told_size: bool = _setting(False, _SWITCH)
    told_map: bool = _setting(False, _SWITCH)
    keep_out: list[_Area] = Field([], max_length=100, description=_AREAS)
    rooms: list[_Area] = Field([], max_length=100, description=_AREAS)


class DockSettings(_SettingsTable):
    at: Literal["start", "random"] | _Place | None = _setting(None, "start, random, none or [x, y]")


class CostSettings(_SettingsTable):
    move: _Cost = _setting(1, _COST)
    suck: _Cost = _setting(1, _COST)
    idle: _Cost = _setting(1, _COST)


class RunSettings(_SettingsTable):
    agent: str = _setting("cleaner", "an agent's name, or FILE.py[:NAME]")
    until: Literal["clean", "stop", "steps"] = _setting("clean", "clean, stop or steps")
    steps: Count | None = _setting(None, f"a whole number from 0 to {MAX_COUNT}")
    think_s: Annotated[float, Field(strict=True, gt=0, le=86_400)] | None = _setting(
        10, "above 0 and at most 86400 seconds, or none"
    )
    rooms: OneOrMore[str] = Field(
        [], max_length=100, description="a room's name, or a list of them"
    )
    score: Literal[
        "cleaned", "cleaned_and_docked", "clean_share", "points", "energy", "dirt_sos"
    ] = _setting("cleaned", "cleaned, cleaned_and_docked, clean_share, points, energy or dirt_sos")


class AgentSettings(_SettingsTable):
    """The built-in agents' options. Other keys are for a user's own agent."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, OwnOption]

    dirt_price: Annotated[int, Field(strict=True, ge=0, le=10_000)] = _setting(
        50, "a whole number from 0 to 10000"
    )
    energy_budget: Count | None = _setting(None, f"a whole number from 0 to {MAX_COUNT}, or none")


class LinkSettings(_SettingsTable):
    corrupt: Share = _setting(0, _CHANCE)
    drop: Share = _setting(0, _CHANCE)
    timeout_s: Annotated[float, Field(strict=True, ge=0.1, le=3600)] = _setting(
        5, "from 0.1 to 3600 seconds"
    )


class TargetSettings(_SettingsTable):
    heap_kb: Annotated[int, Field(strict=True, ge=16, le=1 << 20)] | None = _setting(
        None, f"a whole number from 16 to {1 << 20}"
    )
    uf2: str | None = _setting(None, "the path of MicroPython's UF2 file for a Pico")
    real_inputs: bool = _setting(False, _SWITCH)
    step_ms: Annotated[int, Field(strict=True, ge=0, le=5000)] = _setting(
        200, "a whole number from 0 to 5000"
    )


class Settings(_SettingsTable):
    map: MapSettings = MapSettings()
    dirt: DirtSettings = DirtSettings()
    sensors: SensorSettings = SensorSettings()
    robot: RobotSettings = RobotSettings()
    dock: DockSettings = DockSettings()
    costs: CostSettings = CostSettings()
    run: RunSettings = RunSettings()
    agent: AgentSettings = AgentSettings()
    link: LinkSettings = LinkSettings()
    target: TargetSettings = TargetSettings()
    physics: PhysicsSettings = PhysicsSettings()
    faults: OneOrMore[Fault] = Field([], max_length=MAX_FAULTS)


# Every dotted key, with the words that complete "KEY must be ..." in an error.
MUST_BE = {
    f"{table}.{name}": field.description
    for table, model in Settings()
    if isinstance(model, BaseModel)
    for name, field in type(model).model_fields.items()
} | {"faults": "[[faults]] tables"}
# Other text is read in any letter case, and "none" in it stands for None.
_FREE_TEXT = ("map.file", "map.rows", "run.agent", "run.rooms", "target.uf2", "physics.flash")
_NONE_IS_A_CHOICE = ("sensors.walls", "sensors.dirt")


def validated(values: Mapping[str, object]) -> Settings:
    """Settings from dotted keys."""
    tables: dict[str, Any] = {}
    for key, value in values.items():
        table, _, name = key.partition(".")
        if key not in MUST_BE and not (table == "agent" and name.isidentifier()):
            raise unknown_setting(key)
        if isinstance(value, str) and key in MUST_BE and key not in _FREE_TEXT:
            value = value.strip().lower()
            if value == "none" and key not in _NONE_IS_A_CHOICE:
                value = None
        if key == "faults":
            tables[key] = [] if value is None else value
        else:
            tables.setdefault(table, {})[name] = value
    try:
        return Settings.model_validate(tables)
    except ValidationError as error:
        place = error.errors()[0]["loc"]
        if place[0] == "faults" or place[:2] == ("physics", "events"):
            raise first_problem(error) from None
        key = ".".join(map(str, place[:2]))
        must_be = MUST_BE.get(key, OWN_OPTION_MUST_BE)
        raise InputError(f"{key} must be {must_be}, not {reprlib.repr(values[key])}") from None


def unknown_setting(key: str) -> InputError:
    in_another_table = [known for known in MUST_BE if known.endswith("." + key.split(".")[-1])]
    if len(in_another_table) == 1:
        return InputError(f"unknown setting {key!r}; did you mean {in_another_table[0]}?")
    return unknown("setting", key, MUST_BE)
