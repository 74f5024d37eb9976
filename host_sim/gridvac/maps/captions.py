"""Tells a text map's rows from the titles, footers and rules that people put round them."""

import re
from dataclasses import dataclass, field

from gridvac.maps.lines import NOT_A_CELL, MapLine

_OTHER_LETTER = re.compile(r"[^\W\dOA]")
_FOUR_NUMBERS = re.compile(r"(?:-?[\d.]++ ){3}-?[\d.]+")  # which other simulators add
_UNDERLINE = re.compile(r"[-=_~*+─━═]+")
_TABLE_RULE = re.compile(r"\+[-=+]+\+|(?=.*:)(?::?-++:?)++")
# Other programs write a wall as X, W or a sign. Grave accents are a fence in Markdown.
_OTHER_CELLS = re.compile(r"(?:[OAXW\d_]|[^\w`])++")
_ONE_LETTER = re.compile(r"([^\W\d_])\1++")


@dataclass
class MapBody:
    """What is left of a map's lines."""

    rows: list[MapLine]
    heading: MapLine | None = None  # the last caption above them
    doubts: dict[int, str] = field(default_factory=dict)  # what else a row may be, by its number


def without_captions(lines: list[MapLine]) -> MapBody:
    body = MapBody([line for line in lines if not _TABLE_RULE.fullmatch(line.cells)] or lines)
    clean = [line for line in body.rows if not NOT_A_CELL.search(line.cells)]
    likely = [line for line in clean if not _is_four_numbers(line)] or clean
    likely = [line for line in likely if not _is_rule(line)] or likely
    if likely:
        sample = likely[len(likely) // 2]
        _drop_markdown_rule(body, sample)
        body.heading = _drop_captions(body, sample, 0)
        _drop_captions(body, sample, -1)
    return body


def _drop_markdown_rule(body: MapBody, sample: MapLine) -> None:
    """It is a table's second line, or its first if the heading is empty."""
    table = [line for line in body.rows if "|" in line.text and "|" in sample.text]
    for place, line in enumerate(table[:2]):
        if line.cells.strip("-"):
            continue
        if len(line.words) == len(sample.words) and len(line.cells) >= 2 * len(sample.cells):
            body.rows.remove(line)
        elif line.text.startswith("|") and (place or len(line.text) != len(sample.text)):
            body.doubts[line.number] = "the rule of a Markdown table"


def _drop_captions(body: MapBody, sample: MapLine, end: int) -> MapLine | None:
    """From the top if `end` is 0, and from the bottom if it is -1. Gives the innermost."""
    rows = body.rows
    dropped: list[MapLine] = []
    while rows[end] is not sample:
        line = rows[end]
        if not (
            _is_caption(line, sample, end) or (dropped and _underlines(line, dropped[-1], sample))
        ):
            break
        dropped.append(rows.pop(end))
    while dropped and _has_other_cells(dropped[-1], sample):
        if len(dropped) > 1 and _UNDERLINE.fullmatch(dropped[-1].cells):
            break
        rows.insert(len(rows) if end else 0, dropped.pop())  # to be refused as a row
    has_title = bool(dropped) and not _is_four_numbers(dropped[-1])
    if _is_rule(rows[end]) and (has_title or len(sample.words) > 1):
        body.doubts[rows[end].number] = "an underline"
    return dropped[-1] if dropped else None


def _is_caption(line: MapLine, sample: MapLine, end: int) -> bool:
    """True for words, and false for a row with a typo or a note, which must be reported."""
    words, width = line.words, len(sample.cells)
    if _is_four_numbers(line):
        return not _is_shaped_like(line, sample)
    if len(words) == 1:
        is_word = 2 * sum(map(line.cells.count, "OA-0123456789")) <= len(line.cells)
        return is_word and not (end and _is_shaped_like(line, sample) and "O" in line.cells)
    cells = sum(len(word) for word in words if not NOT_A_CELL.search(word))
    starts_as_a_row = words[0][0] in "O-" and not NOT_A_CELL.search(words[0])
    if cells >= width - 1 and (end or (starts_as_a_row and cells >= 3)):
        return False
    return any(len(word) > 1 and _OTHER_LETTER.search(word) for word in words)


def _underlines(line: MapLine, title: MapLine, sample: MapLine) -> bool:
    """Whether these are dashes that cannot be a row of floor."""
    is_as_long = len(line.text) == len(title.text) != len(sample.cells)
    return _is_rule(line) and (is_as_long or len(sample.words) > 1)


def _has_other_cells(line: MapLine, sample: MapLine) -> bool:
    is_as_wide = len(line.cells) == len(sample.cells) and not _is_four_numbers(line)
    return bool(
        _ONE_LETTER.fullmatch(line.cells) or (is_as_wide and _OTHER_CELLS.fullmatch(line.cells))
    )


def _is_shaped_like(line: MapLine, sample: MapLine) -> bool:
    return len(line.cells) == len(sample.cells) and len(line.words) == len(sample.words)


def _is_four_numbers(line: MapLine) -> bool:
    return bool(_FOUR_NUMBERS.fullmatch(" ".join(line.words)))


def _is_rule(line: MapLine) -> bool:
    return len(line.words) == 1 and len(line.cells) > 1 and not line.cells.strip("-")
