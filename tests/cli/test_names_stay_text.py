"""What users and boards name or say reaches the terminal, and pictures, only as text."""

import io
import json
import warnings
from pathlib import Path
from xml.etree import ElementTree

import pytest

from gridvac.printing import _say_once, printable
from gridvac.traces import lettering
from gridvac_cli.console import TextConsole

ODD, SHOWN = "a\x1b[2J\x9b[red]:cat:", r"a\x1b[2J\x9b[red]:cat:"
NO_FONT_HAS = "\U00050000\U00050001"  # unassigned


def write_study(name, charts=""):
    Path("s.toml").write_text(
        f"base = 'two-cell'\ndescription = {json.dumps(name, ensure_ascii=False)}\n"
        f"[study]\nruns = 1\n{charts}\n"
        f"[[study.cases]]\nname = {json.dumps(name, ensure_ascii=False)}\nrun.steps = 3\n",
        "utf-8",
    )


@pytest.mark.parametrize("text", ["厨房\u3000Küche", "می\u200cروم", "a\tb \\ c"])
def test_ordinary_text_is_left_alone(text):
    assert printable(text) == printable(text.encode()) == text


def test_what_a_terminal_obeys_is_spelled_out():
    assert printable("\r\n\x07\x7f\u202e\udcff") == r"\r\n\x07\x7f\u202e\udcff"
    assert printable("a\r\nb\rc\n", keep_lines=True) == "a\nb\\rc\n"


def test_the_console_keeps_its_own_styles():
    file = io.StringIO()
    TextConsole(file=file, force_terminal=True, color_system="standard").print(ODD, style="bold")
    assert file.getvalue() == f"\x1b[1m{SHOWN}\x1b[0m\n"


def test_an_agents_error_is_text(cli):
    Path("bad.py").write_text(f"def agent(percept):\n    raise ValueError({ODD!r})\n")
    assert f"ValueError: {SHOWN}\n" in cli("run", "two-cell", "--agent", "bad.py").err


def test_a_studys_names_are_text_in_its_table_and_exact_in_json(cli):
    write_study(ODD)
    assert cli("study", "s.toml", "--jobs", 1).out.count(SHOWN) == 2
    assert cli("study", "s.toml", "--jobs", 1, "--json").json["rows"][0]["case"] == ODD


def test_letters_that_no_font_has_bring_one_notice(cli):
    write_study(NO_FONT_HAS + ODD, "charts = [{x = 'steps', y = 'score'}]")
    with warnings.catch_warnings(action="error"):
        outcome = cli("study", "s.toml", "--jobs", 1, "--out", "out")
    assert (outcome.status, outcome.err.count("\n"), "boxes" in outcome.err) == (0, 1, True)


def test_a_picture_takes_its_letters_from_any_font(capsys):
    _say_once.cache_clear()
    figure, svg = lettering.LetteredFigure(), io.BytesIO()
    title = figure.suptitle("の" + ODD)  # of Matplotlib's own fonts, only regular STIX has it
    figure.savefig(svg, format="svg")
    assert (len(title.get_fontfamily()), capsys.readouterr().err) == (2, "")
    ElementTree.fromstring(svg.getvalue())


def test_a_font_may_lack_a_bold_face(caplog):
    figure = lettering.LetteredFigure()
    figure.suptitle("x", family="cmr10", weight="bold")
    figure.draw_without_rendering()
    assert caplog.messages == []
