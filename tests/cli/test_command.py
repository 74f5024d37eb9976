import json
import os
import pty
import subprocess
import sys
import xml.etree.ElementTree as ElementTree
from contextlib import suppress
from pathlib import Path

import pytest
from PIL import Image

SMALL = ("--set", "map.size=7")


def test_a_plain_run_prints_the_room_and_a_summary(cli):
    outcome = cli("run", *SMALL)
    assert outcome.status == 0
    assert outcome.out.startswith("█" * 18 + "\n")
    assert "parked on it" in outcome.out


def test_json_holds_the_documented_results(cli):
    names = "scenario agent target seed ended steps energy moves bumps sucks dirt_initial "
    names += "dirt_left reachable visited at_dock score digest"
    assert set(names.split()) <= set(cli("run", *SMALL, "--json", "--verbose").json)


def test_a_large_room_is_shrunk_to_the_screen(cli):
    outcome = cli("run", "--set", "map.size=300", "--set", "run.steps=5")
    assert max(map(len, outcome.out.splitlines())) <= 80


def test_watch_animates_on_a_terminal(spawn):
    master, slave = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    process = spawn("run", *SMALL, "--watch", "--speed", 200, stdout=slave, env=environment)
    os.close(slave)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(master, 4096):
            shown += chunk
    os.close(master)
    assert process.wait() == 0
    assert shown.count(b"dirt left") > 1
    assert b"digest" in shown


def test_pictures_are_png_or_svg_and_names_stay_text(cli):
    Path("$a_<b>^$.toml").write_text('base = "home"')
    for name in ("a.png", "new/a.svg"):
        assert cli("run", "$a_<b>^$.toml", *SMALL, "--picture", name).status == 0
    assert Image.open("a.png").format == "PNG"
    assert ElementTree.parse("new/a.svg").getroot().tag.endswith("svg")
    assert ".png or .svg" in cli("run", "--picture", "a.bmp").err


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["hoem"], "did you mean home?"),
        (["--agent", "claener"], "did you mean cleaner?"),
        (["--target", "micropyton"], "did you mean micropython?"),
        (["--trace", "."], "is a folder"),
        (["--set", "sensors.walls=none"], "cleaner cannot work in this world"),
    ],
)
def test_bad_arguments_get_status_2(cli, arguments, named):
    outcome = cli("run", *arguments)
    assert outcome.status == 2
    assert named in outcome.err


def test_a_run_never_overwrites_its_map_or_an_old_trace_for_nothing(cli):
    Path("a.txt").write_text("---")
    assert cli("run", "--map", "a.txt", "--trace", "a.txt").status == 2
    Path("a.jsonl").write_text("old")
    assert cli("run", "--target", "/dev/none", "--trace", "a.jsonl").status == 3
    assert (Path("a.txt").read_text(), Path("a.jsonl").read_text()) == ("---", "old")


def test_a_closed_pipe_ends_it_quietly(spawn):
    process = spawn("run", "--verbose")
    process.stdout.read(10)
    process.stdout.close()
    assert (process.wait(), process.stderr.read()) == (141, "")


def test_list_names_scenarios_and_agents(cli):
    assert {"home", "cleaner", "nearest"} <= set(cli("list").out.split())


def test_help_loads_no_heavy_library():
    code = "import sys, gridvac_cli.main; print({'numpy', 'pydantic', 'serial'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.fixture
def trace(cli):
    result = cli("run", *SMALL, "--trace", "t.jsonl", "--json").json
    lines = [json.loads(line) for line in Path("t.jsonl").read_text().splitlines()]
    assert lines[-1] == {"result": result}
    return lines


def save(lines):
    Path("t.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))


def test_a_trace_has_a_header_and_a_line_for_each_action(trace):
    assert {"format", "rows", "dirt", "starts", "dock", "seed", "settings"} <= set(trace[0])
    assert [line["t"] for line in trace[1:-1]] == list(range(trace[-1]["result"]["steps"] + 1))


@pytest.mark.parametrize("target", ["host", "micropython"])
def test_a_trace_replays_on_any_target(cli, trace, target, micropython):
    outcome = cli("replay", "t.jsonl", "--target", target, "--json")
    assert (outcome.status, outcome.json["matched"]) == (0, len(trace) - 2)


def test_replay_names_the_first_step_that_differs(cli, trace):
    trace[8]["action"] = trace[12]["action"] = "stop"
    save(trace)
    outcome = cli("replay", "t.jsonl")
    assert outcome.status == 1
    assert "Step 7 differs" in outcome.out


def test_the_trace_of_a_killed_run_replays(cli, trace):
    save(trace[:20])
    Path("t.jsonl").write_text(Path("t.jsonl").read_text()[:-30])
    assert cli("replay", "t.jsonl", "--json").json["matched"] == 18


@pytest.mark.parametrize(
    ("line", "change", "named"),
    [
        (0, {"format": 99}, "upgrade"),
        (0, {"agents": ["evil.py"]}, "--agent"),
        (0, {"briefings": [{"dirt_cap": "many"}]}, "dirt_cap"),
        (3, {"robot": 4}, "line 4"),
        (3, {"action": "fly"}, "line 4: action"),
    ],
)
def test_a_damaged_trace_is_refused(cli, trace, line, change, named):
    trace[line] |= change
    save(trace)
    outcome = cli("replay", "t.jsonl")
    assert outcome.status == 2
    assert named in outcome.err
