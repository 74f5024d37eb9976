"""MovingAI's benchmark format: a header of four lines, then rows of letters."""

import re

from gridvac.errors import InputError
from gridvac.maps.lines import MapLine
from gridvac.maps.plan import FloorPlan, check_size, mask_of

_FLOOR = ".GS"
_NOT_A_CELL = re.compile(r"[^.GS@OTW]")
_SIZE = re.compile(r"(HEIGHT|WIDTH)(\d{1,9})")
_HEADER_LINES = 20  # room for a title


def is_movingai(lines: list[MapLine]) -> bool:
    return any(line.cells == "TYPEOCTILE" for line in lines[:_HEADER_LINES])


def parse_movingai(lines: list[MapLine]) -> FloorPlan:
    header = [line.cells for line in lines[:_HEADER_LINES]]
    size = {found[1]: int(found[2]) for line in header if (found := _SIZE.fullmatch(line))}
    if len(size) < 2 or "MAP" not in header:
        raise InputError("a MovingAI map starts with the lines type octile, height H, width W, map")
    width, height = size["WIDTH"], size["HEIGHT"]
    check_size(width, height)
    first = header.index("MAP") + 1
    rows = []
    for line in lines[first:]:
        number, row = line.number, line.cells
        if invalid := _NOT_A_CELL.search(row):
            raise InputError(f"line {number}: {invalid[0]!r} is not one of . G S @ O T W")
        if len(row) != width:
            raise InputError(f"line {number} has {len(row)} cells, but the header says {width}")
        rows.append(row)
    if len(rows) != height or not rows:
        raise InputError(f"it has {len(rows)} rows, and the header says {height}")
    return FloorPlan(mask_of(rows, _FLOOR))
