"""Takes the numbers of the columns and of the rows off a text map.

Digits are also dirt. So what could be cells is left out only if it lies outside a closed ring of
walls, where no robot could get. Otherwise it stays, with a warning.
"""

from itertools import count, product
from string import ascii_uppercase

from gridvac.maps.captions import MapBody
from gridvac.maps.lines import NOT_A_CELL, MapLine

_SHEET_COLUMNS = [
    "".join(letters) for size in (1, 2) for letters in product(ascii_uppercase, repeat=size)
]
_ENDS = (0, -1)  # the top and the bottom, or the left and the right


def without_labels(body: MapBody) -> tuple[list[MapLine], list[str]]:
    """The rows, and a warning for each line or column that may not be cells."""
    rows, doubts = body.rows, dict(body.doubts)
    counting = [rows[end] for end in _ENDS if _counts_columns(rows[end])]
    inner = [row for row in rows if row not in counting and row.number not in doubts]
    if not inner:
        return rows, []
    sides = [side for side in _ENDS if _counts_rows(inner, side)]
    certain = [side for side in sides if not _are_cells([_parts(row)[side] for row in inner])]
    width = len(_without(inner[0], sides).cells)
    heading = body.heading if width > 2 else None  # "Room 1 2" is a title
    for line in filter(None, [heading, *counting]):
        parts = _parts(line)
        has_corner = sides[:1] == [0] and _counts(parts[-width:]) and len(parts) - width in (0, 1)
        if not (has_corner or (_counts(parts) and len(parts) == width + len(sides))):
            continue
        if _are_cells(parts) and len(parts) == width + len(sides):
            doubts[line.number] = "the numbers of the columns"
        else:
            rows = [row for row in rows if row is not line]
            if has_corner and not (len(parts) > width and _counts(parts)):
                certain.append(0)
    bare = [_without(row, sides) for row in rows if row.number not in doubts]
    if _is_ringed([row.cells for row in bare]):
        return bare, []
    warnings = [
        f"line {row.number} is read as cells; if it is {doubts[row.number]}, remove it"
        for row in rows
        if row.number in doubts
    ] + [
        f"the {'last' if side else 'first'} column, from line {inner[0].number} on, is read as "
        "cells; if it is the numbers of the rows, remove it"
        for side in sides
        if side not in certain
    ]
    return [_without(row, certain) for row in rows], warnings


def _parts(line: MapLine) -> list[str]:
    """Its cells or labels, whether or not anything separates them."""
    return line.words if len(line.words) > 1 else list(line.cells)


def _without(line: MapLine, sides: list[int]) -> MapLine:
    if not sides:
        return line
    return line._replace(words=_parts(line)[0 in sides : -1 if -1 in sides else None])


def _counts_columns(line: MapLine) -> bool:
    return _counts(_parts(line)) or (len(_parts(line)) > 2 and _counts(_parts(line)[1:]))


def _counts_rows(rows: list[MapLine], side: int) -> bool:
    if any(len(row.cells) < 2 for row in rows):
        return False
    labels = [_parts(row)[side] for row in rows]
    return _counts(labels) or _counts(labels[::-1])  # as y may grow upwards


def _counts(labels: list[str]) -> bool:
    """Whether they go 0, 1, 2 or 1, 2, 3, perhaps in last digits only, or A, B, C."""
    if len(labels) < 2:
        return False
    return labels[: len(_SHEET_COLUMNS)] == _SHEET_COLUMNS[: len(labels)] or any(
        all(
            label in (str(number), f"{number:02}", str(number % 10))
            for label, number in zip(labels, count(first), strict=False)
        )
        for first in (0, 1)
    )


def _are_cells(parts: list[str]) -> bool:
    return all(len(part) == 1 and not NOT_A_CELL.search(part) for part in parts)


def _is_ringed(rows: list[str]) -> bool:
    """Whether they hold floor, with a wall all round it."""
    ring = [*rows[:1], *rows[-1:], *(row[:1] + row[-1:] for row in rows)]
    return not "".join(ring).strip("O") and bool("".join(rows).strip("O"))
