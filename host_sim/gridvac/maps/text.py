"""The text format: `O` wall, `-` floor, a digit for dirt, `A` for a robot."""

import re
from typing import NamedTuple

from gridvac.errors import InputError
from gridvac.maps.plan import FloorPlan, check_size, mask_of, places_in

_SEPARATORS = re.compile(r"""[\s,;|"']+""")
_NOT_A_CELL = re.compile(r"[^OA0-9-]")
_OTHER_LETTER = re.compile(r"[^\W\dOA]")
_FOUR_NUMBERS = re.compile(r"(?:-?[\d.]+ ){3}-?[\d.]+")
_DASHES = str.maketrans("–—−", "---")  # what a word processor makes of a typed hyphen


class _TextLine(NamedTuple):
    number: int
    words: str  # one space between them
    cells: str


def parse_text(text_lines: list[str]) -> FloorPlan:
    lines = []
    for number, text in enumerate(text_lines, 1):
        words = _SEPARATORS.sub(" ", text.partition("//")[0]).strip().upper().translate(_DASHES)
        if words:
            lines.append(_TextLine(number, words, words.replace(" ", "")))
    if not lines:
        raise InputError("it holds no rows of a map")
    lines = _without_captions(lines)
    width = len(lines[0].cells)
    for line in lines:
        if invalid := _NOT_A_CELL.search(line.cells):
            raise InputError(
                f"line {line.number}: {invalid[0]!r} is not a cell; "
                "use O for wall, - for floor, a digit for dirt and A for a robot"
            )
        if len(line.cells) != width:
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
    return FloorPlan(~walls, dirt, places_in(mask_of(rows, "A")))


def format_text(plan: FloorPlan) -> str:
    cells = [list(row) for row in plan.rows()]
    for (x, y), units in plan.dirt.items():
        cells[y][x] = str(units)
    for x, y in plan.starts:
        cells[y][x] = "A"
    return "".join(" ".join(row) + "\n" for row in cells)


def _without_captions(lines: list[_TextLine]) -> list[_TextLine]:
    """Drop titles above the rows, and the line of four numbers that other simulators add."""
    clean = [line for line in lines if not _NOT_A_CELL.search(line.cells)]
    rows = [line for line in clean if not _FOUR_NUMBERS.fullmatch(line.words)] or clean
    if not rows:
        return lines
    sample = rows[len(rows) // 2]

    def looks_like_a_row(line: _TextLine) -> bool:
        return len(line.cells) == len(sample.cells) and len(line.words) == len(sample.words)

    def is_numbers(line: _TextLine) -> bool:
        return bool(_FOUR_NUMBERS.fullmatch(line.words)) and not looks_like_a_row(line)

    def is_title(line: _TextLine) -> bool:
        """True for words, and false for a row with a typo, which must be reported."""
        words = line.words.split()
        if len(words) > 1:
            return any(len(word) > 1 and _OTHER_LETTER.search(word) for word in words)
        return 2 * len(_NOT_A_CELL.findall(line.cells)) >= len(line.cells)

    first = next(i for i, line in enumerate(lines) if not (is_numbers(line) or is_title(line)))
    return lines[first : -1 if is_numbers(lines[-1]) else None]
