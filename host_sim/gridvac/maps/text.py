"""The text format: `O` wall, `-` floor, a digit for dirt, `A` for a robot."""

from gridvac.config.files import NOT_UTF8, UNDECODED
from gridvac.errors import InputError
from gridvac.maps.captions import without_captions
from gridvac.maps.labels import without_labels
from gridvac.maps.lines import NOT_A_CELL, MapLine
from gridvac.maps.plan import FloorPlan, check_size, mask_of, places_in

_CELLS = "use O for wall, - for floor, a digit for dirt and A for a robot"


def parse_text(lines: list[MapLine]) -> FloorPlan:
    if not lines:
        raise InputError("it holds no rows of a map")
    lines, warnings = without_labels(without_captions(lines))
    if gap := _row_with_a_gap(lines):
        warnings.append(f"line {gap.number} has an empty cell, which is skipped; {_CELLS}")
    width = len(lines[0].cells)
    for line in lines:
        if invalid := NOT_A_CELL.search(line.cells):
            remedy = NOT_UTF8 if invalid[0] == UNDECODED else _CELLS
            raise InputError(f"line {line.number}: {invalid[0]!r} is not a cell; {remedy}")
        if len(line.cells) != width:
            if gap:
                raise InputError(f"line {gap.number} has an empty cell; {_CELLS}")
            raise InputError(
                f"line {line.number} has {len(line.cells)} cells, but line {lines[0].number} "
                f"has {width}; make the rows equal, and start a comment with //"
            )
    check_size(width, len(lines))
    rows = [line.cells for line in lines]
    walls = mask_of(rows, "O")
    if not walls.any() and mask_of(rows, "0").any():
        raise InputError("it has zeros and no walls; a wall is the letter O, and clean floor is -")
    dirt = {(x, y): int(rows[y][x]) for x, y in places_in(mask_of(rows, "123456789"))}
    return FloorPlan(~walls, dirt, places_in(mask_of(rows, "A")), warnings=tuple(warnings))


def format_text(plan: FloorPlan) -> str:
    cells = [list(row) for row in plan.rows()]
    for (x, y), units in plan.dirt.items():
        cells[y][x] = str(units)
    for x, y in plan.starts:
        cells[y][x] = "A"
    return "".join(" ".join(row) + "\n" for row in cells)


def _row_with_a_gap(lines: list[MapLine]) -> MapLine | None:
    """The first that a spreadsheet saved with an empty cell, where another row has a cell."""
    filled = [
        {x for x, field in enumerate(line.text.replace(";", ",").split(",")) if field.strip('" ')}
        for line in lines
    ]
    used = set().union(*filled)
    for line, own in zip(lines, filled, strict=True):
        if used != own and min(used - own) < max(own):
            return line
    return None
