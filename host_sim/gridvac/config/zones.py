"""A zones file: the rooms and the keep-out zones of a home."""

import json
import reprlib
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from gridvac.config.files import naming
from gridvac.config.stored_files import sealed, stored_fields
from gridvac.config.tables import ListOf, OneOrMore, Table, checked
from gridvac.config.toml_file import read_toml
from gridvac.errors import InputError, unknown

# In millimetres from the docked robot's centre: x straight out from the dock, and y to its left.
Area = tuple[int, int, int, int]  # x_min, y_min, x_max, y_max

# A board holds them all in its heap, and checks each keep-out area at every step.
MAX_ZONES = 32
MAX_AREAS = 64
MAX_KEEP_OUT_AREAS = 16
MAX_DISTANCE_MM = 50_000
MAX_NAME_CHARACTERS = 40
_OBEYED = ("Cc", "Cs", "Zl", "Zp")  # Unicode's categories of controls and line breaks
_REORDERING = ("LRE", "RLE", "LRO", "RLO", "LRI", "RLI", "FSI")  # and its bidirectional controls


def _name(text: str) -> str:
    for letter in text:
        category, direction = unicodedata.category(letter), unicodedata.bidirectional(letter)
        if category in _OBEYED or direction in _REORDERING:
            raise InputError(f"{reprlib.repr(text)} has a control character; remove it")
    name = unicodedata.normalize("NFC", text)
    if not 0 < len(name) <= MAX_NAME_CHARACTERS:
        raise InputError(f"must have 1 to {MAX_NAME_CHARACTERS} characters")
    return name


def _key(name: str) -> str:
    """Equal for names that differ only in letter case, spacing or how accents are encoded."""
    return unicodedata.normalize("NFC", " ".join(name.casefold().split()))


def _area(given: object) -> Area:
    shown = reprlib.repr(given)
    numbers = given if isinstance(given, list | tuple) else ()
    if len(numbers) != 4 or not all(type(mm) in (int, float) for mm in numbers):
        raise InputError(
            f"must be four numbers with no quotes, units or commas in them, "
            f"[x_min, y_min, x_max, y_max], not {shown}"
        )
    if not all(abs(mm) <= MAX_DISTANCE_MM for mm in numbers):
        raise InputError(f"{shown} is beyond the limit of {MAX_DISTANCE_MM:,} mm from the dock")
    if any(numbers) and all(abs(mm) <= MAX_DISTANCE_MM / 1000 for mm in numbers):
        raise InputError(f"{shown} seems to be in metres; give millimetres, such as 1200 for 1.2 m")
    x1, y1, x2, y2 = map(round, numbers)
    if x1 == x2 or y1 == y2:
        raise InputError(f"{shown} is empty; the order is [x_min, y_min, x_max, y_max]")
    return min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)


def _areas(given: object) -> object:
    """One area needs no outer brackets."""
    if not (isinstance(given, list | tuple) and given):
        raise InputError("must hold an area, such as [[1200, -1500, 4000, 900]]")
    return given if isinstance(given[0], list | tuple) else [given]


class Zone(Table):
    name: Annotated[str, AfterValidator(_name)]
    areas: Annotated[ListOf[Annotated[Area, BeforeValidator(_area)]], BeforeValidator(_areas)]


class Zones(Table):
    rooms: OneOrMore[Zone] = Field([])
    keep_out: OneOrMore[Zone] = Field([])

    @model_validator(mode="after")
    def _fit_the_robot(self) -> Self:
        zones = [*self.rooms, *self.keep_out]
        for count, limit, what in (
            (len(zones), MAX_ZONES, "zones"),
            (sum(len(zone.areas) for zone in zones), MAX_AREAS, "areas"),
            (sum(len(zone.areas) for zone in self.keep_out), MAX_KEEP_OUT_AREAS, "keep-out areas"),
        ):
            if count > limit:
                raise InputError(f"there are {count} {what}, and the limit is {limit}")
        keys = [_key(zone.name) for zone in zones]
        for number, zone in enumerate(zones):
            if keys[number] in keys[:number]:
                raise InputError(
                    f"two zones are named {zone.name!r}; rename one, or give one zone both areas"
                )
        return self

    def room_numbers(self, names: Sequence[str]) -> list[int]:
        """The robot is told of rooms by their places in the list."""
        if not self.rooms:
            raise InputError("the robot has no rooms; store some with gridvac robot zones FILE")
        numbers = {_key(room.name): number for number, room in enumerate(self.rooms)}
        for name in names:
            if _key(name) not in numbers:
                raise unknown("room", name, [room.name for room in self.rooms])
        return sorted({numbers[_key(name)] for name in names})

    def for_the_board(self) -> bytes:
        """The content of the robot's file, which is empty if there are no zones."""
        return sealed(self.model_dump(mode="json")) if self.rooms or self.keep_out else b""


def read_zones(path: Path) -> Zones:
    """An empty file has no zones."""
    with naming(path):
        is_empty = path.is_file() and path.stat().st_size == 0
        return checked(Zones, {} if is_empty else read_toml(path))


def zones_toml(zones: Zones) -> str:
    """The text of a zones file. JSON's strings and lists are TOML too, and keep to one line."""
    lines = ["# Millimetres from the docked robot's centre: x straight out, and y to the left."]
    for kind, of_kind in (("rooms", zones.rooms), ("keep_out", zones.keep_out)):
        for zone in of_kind:
            name = json.dumps(zone.name, ensure_ascii=False)
            lines += ["", f"[[{kind}]]", f"name = {name}", f"areas = {json.dumps(zone.areas)}"]
    return "\n".join(lines) + "\n"


def stored_zones(content: bytes) -> Zones:
    """From the robot's file."""
    try:
        return checked(Zones, stored_fields(content))
    except ValueError as why:
        state = "malformed" if isinstance(why, InputError) else why
        raise InputError(f"the stored zones are {state}; run gridvac robot zones FILE") from None
