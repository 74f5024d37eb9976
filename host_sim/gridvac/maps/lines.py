"""The lines of a map's text that hold something, each cut into words."""

import re
from typing import NamedTuple

from gridvac.config.limits import MAX_SIDE_CELLS
from gridvac.errors import InputError

NOT_A_CELL = re.compile(r"[^OA0-9-]")  # of the text format

# Spreadsheets save up to a million empty rows, so those are skipped without a loop in Python.
_FILLED_LINE = re.compile(r"""^[ \t,;|"']*+(?!//)[^\n].*""", re.MULTILINE)
_PLAIN = str.maketrans(""",;|"'–—−""", "     ---")  # a word processor makes dashes of hyphens
_MOST = 2 * MAX_SIDE_CELLS + 100  # lines, or words in one: room for captions and a table's rules
_MAX_LINE_CHARACTERS = 64 * MAX_SIDE_CELLS


class MapLine(NamedTuple):
    number: int
    text: str  # as it was written, without its comment
    words: list[str]  # in capitals

    @property
    def cells(self) -> str:
        return "".join(self.words)


def map_lines(text: str) -> list[MapLine]:
    """A text that is far too large for a map is refused before it takes much memory."""
    lines: list[MapLine] = []
    number, counted = 1, 0
    for found in _FILLED_LINE.finditer(text):
        number, counted = number + text.count("\n", counted, found.start()), found.start()
        written = found[0].partition("//")[0].strip()
        words = written.translate(_PLAIN).upper().split(maxsplit=_MOST)
        if len(words) > _MOST or len(lines) == _MOST or len(written) > _MAX_LINE_CHARACTERS:
            raise InputError(
                f"line {number} goes beyond the limit of {MAX_SIDE_CELLS}×{MAX_SIDE_CELLS} cells; "
                "use a smaller map"
            )
        if words:
            lines.append(MapLine(number, written, words))
    return lines
