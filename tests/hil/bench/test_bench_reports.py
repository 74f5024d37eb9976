"""What the bench tells and keeps: its table, JUnit file, evidence and choice of cases."""

import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from io import StringIO
from pathlib import Path
from xml.etree import ElementTree

import pytest
from rich.cells import cell_len

import gridvac
from gridvac.config.boards import built_in_board, built_in_boards, load_board
from gridvac.targets.agents import find_agent
from gridvac_cli.bench_table import BenchTable
from gridvac_hil.bench.file import Expectations
from gridvac_hil.bench.junit import write_junit
from gridvac_hil.bench.outcome import CaseOutcome, measures_of
from gridvac_hil.bench.plan import BenchOptions, plan_bench
from gridvac_hil.flashing.build import INSTALLED_FIRMWARE, build, hash_of
from gridvac_hil.flashing.flash import FlashResult
from gridvac_hil.targets.unix_port import install_stand_in_chip

pytestmark = pytest.mark.usefixtures("micropython")

CRASHING = """def helper(steps):
    return 5 + 0 // (3 - steps)
class Mine:
    def __init__(self, briefing):
        self.steps = 0
    def act(self, percept):
        self.steps += 1
        return helper(self.steps)
"""
ROOM = 'settings.map = {kind = "clear", size = 5}\n'
GRID = f'[[cases]]\nname = "grid"\n{ROOM}'
FAILING = f'[[cases]]\nname = "failing"\n{ROOM}expect.min_score = 2\n'
CRASH = f'[[cases]]\nname = "crash"\nagent = "mine.py"\n{ROOM}'
SAFETY = f"""[[cases]]
name = "lifted"
board = "pico-diy"
{ROOM}settings.physics.events = [{{kind = "lift", at_s = 6.8}}]
expect.max_motors_off_ms = 1000
"""
TOO_LONG = "x" * 300  # for a file's name, so that not even root can make it


def bench(cli, text, *arguments):
    Path("bench.toml").write_text(text)
    Path("mine.py").write_text(CRASHING)
    return cli("bench", "bench.toml", *arguments)


def own_board(name):
    """A pico-diy whose left motor is wired the other way round."""
    source = built_in_boards()["pico-diy"].read_text()
    swapped = re.sub(r"left_in([12])", lambda pin: f"left_in{3 - int(pin[1])}", source)
    Path(name).mkdir()
    Path(name, "board.toml").write_text(swapped)


def test_each_report_has_the_hash_of_the_build_that_ran_even_if_it_crashed(cli):
    bare, with_drivers = (hash_of(build(built_in_board("bare"), drivers=d)) for d in (False, True))
    text = f'{GRID}{SAFETY}{CRASH}board = "pico-diy"'
    outcome = bench(cli, text, "--json", "--junit", "junit.xml")
    expected = [bare, with_drivers, with_drivers]
    assert [case["firmware"] for case in outcome.json["cases"]] == expected
    assert re.search(f"(?s){bare}.*PASS  grid.*{with_drivers}.*PASS  lifted", outcome.err)
    outputs = [each.text for each in ElementTree.parse("junit.xml").iter("system-out")]
    assert [re.search(r"firmware: (\w+)", text)[1] for text in outputs] == expected
    assert (
        bare not in bench(cli, SAFETY, "--junit", "junit.xml").out + Path("junit.xml").read_text()
    )


def test_a_safety_row_has_the_stop_time_and_no_score(cli):
    outcome = bench(cli, SAFETY, "--target", "host", "--json")
    stop_ms = outcome.json["cases"][0]["result"]["motors_off_ms"]
    assert stop_ms > 0
    assert re.search(rf"cover +stop ms.*\nPASS  lifted +0 +- +{stop_ms} ", outcome.err)


def test_a_chips_figures_reach_a_table_of_100_columns_and_the_junit_file(tmp_path):
    result = gridvac.run(settings={"map.size": 8})
    result = replace(result, tick_us_mean=3300, tick_gap_us_max=25_100, heap_bytes=104_000)
    measures = measures_of(result, Expectations())
    outcomes = [
        CaseOutcome("rp2040", None, name, 0, board=board, measures=measures)
        for board in (None, "pico-diy")
        for name in ("short", "long " * 15)
    ]
    (tmp_path / "bench.toml").write_text(GRID.replace("grid", "long " * 15))
    table = BenchTable(text := StringIO(), plan_bench(BenchOptions(tmp_path / "bench.toml")), {})
    for outcome in outcomes:
        table.add(outcome)
    assert max(map(cell_len, text.getvalue().splitlines())) == 100
    assert len(re.findall(r" 3\.3 +25\.1 +104000\n", text.getvalue())) == 2
    write_junit(tmp_path / "junit.xml", outcomes, {})
    output = ElementTree.parse(tmp_path / "junit.xml").findtext(".//system-out")
    assert {"tick_ms: 3.3", "gap_ms: 25.1", "heap_bytes: 104000"} <= set(output.splitlines())


def test_the_junit_file_has_only_what_its_schema_allows_and_whole_tracebacks(cli):
    noisy = f'[[cases]]\nname = "noisy"\n{ROOM}faults = {{kind = "link.repeat"}}\n'
    targets = ("--target=host", "--target=micropython", "--target=./no-port")
    bench(cli, noisy + CRASH, *targets, "--junit", "junit.xml")
    counts = {"name", "tests", "failures", "errors", "time"}
    allowed = {  # each element's attributes and children
        "testsuites": (counts, {"testsuite"}),
        "testsuite": (counts | {"skipped"}, {"properties", "testcase"}),
        "properties": (set(), {"property"}),
        "property": ({"name", "value"}, set()),
        "testcase": ({"name", "classname", "time"}, {"failure", "error", "skipped", "system-out"}),
        "system-out": (set(), set()),
    } | dict.fromkeys(("failure", "error", "skipped"), ({"message"}, set()))
    report = ElementTree.parse("junit.xml")
    assert {element.tag for element in report.iter()} == set(allowed)
    for element in report.iter():
        attributes, children = allowed[element.tag]
        assert set(element.attrib) == attributes
        assert {child.tag for child in element} <= children
    failures = [failure.text for failure in report.iter("failure")]
    assert len(failures) == 2
    assert all(re.search(r"(?s)line 8, in act.*line 2, in helper", text) for text in failures)
    output = report.findtext("testsuite[@name='micropython']/testcase/system-out")
    assert re.search(r"think_ms: [\d.]+\nagent_bytes: \d+", output)


def test_a_crash_of_the_firmware_on_the_host_fails_only_its_case(cli, monkeypatch):
    monkeypatch.setattr("gridvac_hil.bench.runner.run_traced", lambda *_: [][1])
    cases = bench(cli, GRID + FAILING, "--target=host", "--json").json["cases"]
    assert [case["verdict"] for case in cases] == ["fail", "fail"]
    assert "IndexError" in cases[0]["traceback"]


@pytest.mark.parametrize("board", ["", 'board = "pico-diy"'])
def test_the_printed_command_replays_a_crash(cli, board):
    (case,) = bench(cli, CRASH + board, "--json").json["cases"]
    replay = shlex.split(case["commands"][1])[1:]
    assert replay[-2:] == ["--target", "micropython"]
    assert re.search("failed at step 2 .*ZeroDivisionError", cli(*replay).err)


@pytest.mark.slow
def test_the_printed_command_replays_a_crash_of_the_firmware_under_test(cli):
    agent_file = Path(shutil.copytree(INSTALLED_FIRMWARE, "gridvac_fw"), "agents", "reflex.py")
    agent_file.write_text(agent_file.read_text().replace("return ", "return [][1] or "))
    text = f'{GRID}scenario = "room"\nagent = "reflex"'
    (case,) = bench(cli, text, "--firmware=gridvac_fw", "--json").json["cases"]
    assert "IndexError" in cli(*shlex.split(case["commands"][1])[1:]).err


def test_a_folder_that_cannot_be_written_hides_no_failure_and_skips_no_case(cli, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(Path.cwd()))
    outcome = bench(cli, FAILING + GRID, "--target=host", "--out", TOO_LONG, "--json")
    failed, passed = outcome.json["cases"]
    assert (outcome.status, failed["verdict"], passed["verdict"]) == (1, "fail", "pass")
    assert Path(failed["trace"]).is_file()
    assert "cannot be written" in outcome.err


def test_a_junit_file_that_cannot_be_made_is_refused_before_anything_runs(cli):
    Path("junit.xml").symlink_to("nowhere/junit.xml")
    outcome = bench(cli, GRID, "--target=host", "--junit", "junit.xml")
    assert (outcome.status, outcome.out) == (2, "")
    assert "junit.xml" in outcome.err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs a device that is always full")
@pytest.mark.parametrize(
    ("text", "status", "shown"), [(FAILING, 1, "below 2"), (GRID, 2, "passed")]
)
def test_a_disk_that_fills_before_the_junit_file_hides_no_verdict(cli, text, status, shown):
    outcome = bench(cli, text, "--target=host", "--junit", "/dev/full")
    assert outcome.status == status
    assert shown in outcome.out
    assert "No space left" in outcome.err


def test_exitfirst_stops_at_the_first_failure(cli):
    cases = bench(cli, GRID + FAILING + SAFETY, "--target=host", "-x", "--json").json["cases"]
    assert [case["verdict"] for case in cases] == ["pass", "fail"]


@pytest.mark.parametrize(
    ("patterns", "names"),
    [
        (["A*"], ["a[1]", "a1", "a2"]),
        (["a[1]"], ["a[1]"]),
        (["b", "a[12]", "?1"], ["b", "a1", "a2"]),
    ],
)
def test_a_case_is_chosen_by_its_exact_name_or_else_by_a_pattern(cli, patterns, names):
    text = "".join(GRID.replace("grid", name) for name in ("a[1]", "a1", "a2", "b"))
    choice = ["--list", "--target=./no-port", *(f"--case={pattern}" for pattern in patterns)]
    assert bench(cli, text, *choice).out.splitlines() == names
    assert [case["case"] for case in bench(cli, text, *choice, "--json").json["cases"]] == names


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        (["--case=z*"], "no case matches 'z*'"),
        (["--case=gird"], "did you mean grid?"),
        (["--board=pico-create2"], "none of these cases is for a create2 robot"),
        (["--board=pico-dye"], "did you mean pico-diy?"),
        (["--flash"], "--flash needs a board's port"),
    ],
)
def test_a_choice_that_makes_no_sense_is_refused(cli, arguments, shown):
    outcome = bench(cli, GRID + SAFETY, *arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert shown in outcome.err


def test_a_board_gets_the_built_in_cases_of_its_kind_of_robot(cli):
    def cases(*arguments):
        listed = cli("bench", "--list", "--json", *arguments).json["cases"]
        return {case["case"]: case["board"] for case in listed}

    every = cases()
    for board, like in (("esp32-diy", "pico-diy"), ("pico-create2", "pico-create2")):
        own = {name: board for name in every if every[name] == like}
        assert cases("--board", board) == own | {"every module imports": None}
    assert cases("--board", "bare") == {name: None for name in every if not every[name]}


def test_a_board_with_a_port_expander_passes_the_cases_that_cut_a_wire(cli):
    outcome = cli("bench", "--board=esp32-diy", "--target=host", "--case=*with no*")
    assert outcome.status == 0, outcome.out


def test_a_users_board_runs_the_case_and_is_in_the_command_that_repeats_it(cli):
    own_board("mine")
    text = GRID + SAFETY.replace("1000", "0")
    (case,) = bench(cli, text, "--board=mine", "--target=host", "--json").json["cases"]
    assert (case["verdict"], case["result"]["board"]) == ("fail", "mine")
    (again,) = cli(*shlex.split(case["commands"][0])[1:], "--json").json["cases"]
    assert again["result"] == case["result"]


@pytest.fixture
def flashed(monkeypatch):
    """The builds that were flashed. The unix port has no REPL to take them."""
    builds = []

    def flash(port, board, files, *_):
        builds.append(files)
        return FlashResult(None, 0, None, [])

    monkeypatch.setattr("gridvac_hil.bench.flash_first.flash", flash)
    return builds


def test_flash_takes_the_board_as_it_was_flashed_and_the_agents_of_the_cases(cli, board, flashed):
    board.boot()
    outcome = bench(cli, CRASH, "--flash", "--target", board.pty.port, "--json")
    assert flashed == [build(built_in_board("bare"), [find_agent("mine.py")])]
    assert "--flash" in outcome.json["cases"][0]["commands"][0]


def test_flash_keeps_the_pins_of_a_users_board_whatever_its_name(cli, board, flashed):
    own_board("pico-diy")
    board.flash(board="./pico-diy")
    install_stand_in_chip(board.folder)
    board.boot()
    assert bench(cli, GRID, "--flash", "--target", board.pty.port).status == 0
    assert flashed == [build(load_board("./pico-diy"))]


def test_flash_of_a_board_that_does_not_answer_needs_its_name(cli, board, flashed):
    quick = ("--flash", "--target", board.pty.port, "--set", "link.timeout_s=0.1")
    outcome = bench(cli, SAFETY, *quick)
    assert (outcome.status, flashed) == (3, [])
    assert "give --board" in outcome.err
    bench(cli, SAFETY, *quick, "--board=esp32-diy")
    assert flashed == [build(built_in_board("esp32-diy"))]


USERS_TESTS = """import pytest
from mine import Mine
SMALL = {"map.size": 8}
def test_passes(gridvac_run):
    assert gridvac_run(settings=SMALL).at_dock
@pytest.mark.xfail
def test_known(gridvac_run):
    assert not gridvac_run(settings=SMALL).at_dock
def test_fails(gridvac_run):
    gridvac_run(settings=SMALL, trace="own.jsonl")
    assert not gridvac_run("home", seed=1, settings=SMALL).at_dock
def test_crashes(gridvac_run):
    gridvac_run("home", Mine, settings=SMALL)
def test_unrelated():
    assert False
"""


@pytest.mark.slow
def test_only_a_failed_pytest_test_keeps_its_evidence_and_names_it(cli):
    Path("mine.py").write_text(CRASHING)
    Path("test_mine.py").write_text(USERS_TESTS)
    command = [sys.executable, "-m", "pytest", "--gridvac-target=micropython", "--junitxml=j.xml"]
    printed = subprocess.run(command, capture_output=True, text=True).stdout
    kept = sorted(Path("bench-failures").absolute().glob("*/*"))
    assert [f"{path.parent.name}/{path.name}" for path in kept] == [
        "test_crashes-micropython/serial.log",
        "test_crashes-micropython/trace.jsonl",
        "test_fails-micropython/serial.log",
        "test_fails-micropython/trace-2.jsonl",
        "test_fails-micropython/trace.jsonl",
    ]
    assert all(str(path) in printed and str(path) in Path("j.xml").read_text() for path in kept)
    assert kept[2].read_text().count("REPORT") == 2  # and so nothing of the earlier tests
    replays = [cli(*shlex.split(line)) for line in re.findall("replay: gridvac (.*)", printed)]
    assert [replay.status for replay in replays] == [0, 0, 2]
    assert "ZeroDivisionError" in replays[2].err
