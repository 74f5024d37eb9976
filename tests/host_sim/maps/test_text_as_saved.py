"""Text maps with what people and spreadsheets put round them."""

import tracemalloc
from string import ascii_uppercase

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from gridvac import InputError
from gridvac.config.settings import MapSettings
from gridvac.maps import read_map
from gridvac.maps.lines import map_lines
from gridvac.maps.text import format_text, parse_text

WALLED = ["OOOOO", "OA-3O", "OOOOO"]
OPEN = ["--O--", "-A-3-", "--O--"]
LARGE = ["-A" + "-" * 26, *["-O" * 14] * 27]
LETTERS = [*ascii_uppercase, "AA", "AB"]


def read(*lines):
    plan = parse_text(map_lines("\n".join(lines)))
    return format_text(plan).replace(" ", "").split(), " ".join(plan.warnings)


def sheet(rows, columns=None, numbers=None, corner="", separator=","):
    table = [list(row) for row in rows]
    if numbers:
        table = [[str(number), *row] for number, row in zip(numbers, table, strict=False)]
    if columns:
        table.insert(0, [corner] * bool(numbers) + list(map(str, columns[: len(rows[0])])))
    return [separator.join(row) for row in table]


def piped(rows):
    return [f"| {' | '.join(row)} |" for row in rows]


FROM_0, FROM_1 = range(99), range(1, 99)


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        (WALLED, sheet(WALLED, FROM_0)),
        (WALLED, sheet(WALLED, FROM_1, separator="")),
        (WALLED, sheet(WALLED, numbers=FROM_0)),
        (WALLED, sheet(WALLED, numbers=[2, 1, 0])),
        (WALLED, sheet(WALLED, FROM_1, FROM_1, corner="0")),
        (WALLED, [*sheet(WALLED), "0,1,2,3,4"]),
        (WALLED, [f"{row} {number}" for number, row in enumerate(WALLED)]),
        (OPEN, sheet(OPEN, FROM_0, FROM_0)),
        (OPEN, sheet(OPEN, FROM_0, FROM_0, corner="y/x")),
        (OPEN, sheet(OPEN, LETTERS)),
        (OPEN, sheet(OPEN, LETTERS, FROM_1)),
        (["-A--", "--3-"], sheet(["-A--", "--3-"], FROM_0, FROM_0)),
        (LARGE, sheet(LARGE, FROM_0)),
        (LARGE, sheet(LARGE, numbers=FROM_1)),
        (LARGE, sheet(LARGE, LETTERS, FROM_1)),
        (LARGE, sheet(LARGE, FROM_0, LETTERS)),
        (WALLED, ["Flat", "-----", *WALLED]),
        (WALLED, ["Flat", "--", *WALLED]),
        (OPEN, ["Flat", "-----", *sheet(OPEN)]),
        (OPEN, ["Flat", "----", *OPEN]),
        (OPEN, ["Flat", "=====", *OPEN]),
        (OPEN, [f",{row},," for row in sheet(OPEN)]),
        (OPEN, ["Anna", *OPEN]),
        ([*WALLED, "-----"], [*WALLED, "-----", "1 1 0.1 42"]),
        (OPEN, [*sheet(OPEN), "-----", "Drawn by Ann", "[3 rows x 5 columns]"]),
        (OPEN, ["```", *OPEN, "```"]),
        (OPEN, ["| | | | | |", "|---|---|---|---|---|", *piped(OPEN)]),
        (OPEN, [*piped(OPEN[:1]), "|---|---|---|---|---|", *piped(OPEN[1:])]),
        (OPEN, [*piped(["ABCDE"]), "|:-:|:-:|:-:|:-:|:-:|", *piped(OPEN)]),
        (WALLED, [*piped(WALLED[:1]), "|-|-|-|-|-|", *piped(WALLED[1:])]),
        (OPEN, [line for row in piped(OPEN) for line in (row, "+---+---+---+---+---+")]),
    ],
)
def test_labels_rules_and_captions_are_left_out(rows, lines):
    assert read(*lines) == (rows, "")


@pytest.mark.parametrize(
    ("lines", "rows", "warning"),
    [
        (sheet(OPEN, FROM_1), ["12345", *OPEN], "line 1 is read as cells; if it is the numbers"),
        (["Room 1 2", "1,-,A", "2,-,-"], ["1-A", "2--"], "the first column, from line 2 on"),
        (["Flat", "-----", *OPEN], ["-----", *OPEN], "line 2 is read as cells; if it is an under"),
        (["A,-,", ",-,3"], ["A-", "-3"], "line 2 has an empty cell"),
        (["|A|O|", "|-|-|", "|-|3|"], ["AO", "--", "-3"], "line 2 is read as cells"),
    ],
)
def test_what_may_be_cells_stays_with_a_warning(lines, rows, warning):
    got, said = read(*lines)
    assert got == rows
    assert warning in said


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["XXXXX", *WALLED[1:]], "line 1: 'X'"),
        (["XXXX", *sheet(WALLED[1:])], "line 1: 'X'"),
        (["Flat", "##-##", *WALLED[1:]], "line 2: '#'"),
        (["=====", *WALLED[1:]], "line 1: '='"),
        ([*WALLED[:2], "XXXXX"], "line 3: 'X'"),
        ([*WALLED[:2], "OPPPO"], "line 3: 'P'"),
        (["O O OP O O", *sheet(WALLED[1:])], "line 1: 'P'"),
        (["OOOOO north wall", *WALLED[1:]], "line 1: 'N'"),
        ([*sheet(WALLED[:2]), "PO,O,O,O,O"], "line 3: 'P'"),
        (["O;O;O", "O;;O", "O;O;O"], "line 2 has an empty cell"),
        (["1,2,3", *sheet(OPEN)], "line 1 has 3"),
        (["O \ufffd O", "O - O"], "Windows-1252"),
    ],
)
def test_a_mistyped_row_is_never_taken_for_a_caption(lines, cause):
    with pytest.raises(InputError, match=cause):
        read(*lines)


@st.composite
def clean_maps(draw):
    """Rows of dashes, of walls and of rising digits are common, as those look like captions."""
    width = draw(st.integers(1, 6))
    row = st.text("O-A123", min_size=width, max_size=width)
    likely = st.sampled_from(["-" * width, "O" * width, "123456"[:width]])
    rows = draw(st.lists(row | likely, min_size=1, max_size=5))
    if draw(st.booleans()):
        rows = [f"{number}{row}" for number, row in enumerate(rows, 1)]
    return rows


@given(clean_maps(), st.sampled_from(["", " ", ",", "|"]), st.sampled_from([[], ["My flat"]]))
def test_a_clean_map_is_read_as_it_stands(rows, separator, title):
    # Digits or dashes outside a closed ring of walls are the one exception.
    assume(sum("O" * max(len(row) - 2, 3) in row for row in rows) < 2)
    assert read(*title, *sheet(rows, separator=separator))[0] == rows


@pytest.mark.parametrize("head", ["", "type octile\nheight 4\nwidth 1\nmap\n"])
@pytest.mark.parametrize("piece", ["-\n", "-- "])
def test_a_huge_map_is_refused_before_it_is_taken_apart(tmp_path, head, piece):
    (path := tmp_path / "a.map").write_text(head + piece * 1_000_000)
    tracemalloc.start()
    with pytest.raises(InputError, match="limit of 1024"):
        read_map(path, MapSettings())
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < 10 * path.stat().st_size


def test_a_spreadsheets_empty_rows_do_not_count():
    assert read(*WALLED, *[",,,,"] * 5000) == (WALLED, "")
