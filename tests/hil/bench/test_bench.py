import json
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from rich.cells import cell_len

from gridvac.config.faults import KINDS
from gridvac_hil.bench.file import BUILT_IN_SUITE, read_bench
from gridvac_hil.bench.plan import BenchOptions, plan_bench
from helpers import bench

pytestmark = pytest.mark.usefixtures("micropython")

AGENT = """import sys
class Mine:
    def __init__(self, briefing):
        self.steps = 0
    def act(self, percept):
        self.steps += 1
        return ANSWER
"""
SMALL = '[[cases]]\nname = "small"\nsettings.map.size = 8\n'


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_the_built_in_suite_passes_and_tries_every_fault(cli):
    outcome = cli("bench", "--junit", "reports/junit.xml", "--json")
    assert outcome.status == 0, outcome.err
    cases = outcome.json["cases"]
    assert {case["case"]: case["verdict"] for case in cases if case["verdict"] != "pass"} == {
        f"{robot} keeps to its budgets": "skip" for robot in ("Roomba", "DIY robot")
    }
    on_the_grid = [case for case in cases if case["result"] and "board" not in case["result"]]
    assert {case["firmware"] for case in on_the_grid} == {
        outcome.json["targets"]["micropython"]["firmware"]
    }
    assert len(ElementTree.parse("reports/junit.xml").findall(".//testcase")) == len(cases) >= 10
    assert not Path("bench-failures").exists()
    suite = read_bench(BUILT_IN_SUITE)
    assert {fault.kind for case in suite.cases for fault in case.faults} == set(KINDS)


@pytest.mark.parametrize(
    ("expectation", "shown"),
    [
        ("min_score = 1.5", "score 1 is below 1.5"),
        ("at_dock = false", "ended on the dock"),
        ("ended = 'Steps'", "ended by 'stop'"),
        ("max_agent_bytes = 100", "bytes, over 100"),
        ("max_think_ms = 0", "a decision took"),
        ("error = 'reset'", "should have ended"),
    ],
)
def test_each_expectation_can_fail(cli, expectation, shown):
    outcome = bench(cli, f"{SMALL}expect.{expectation}")
    assert outcome.status == 1
    assert shown in outcome.out


def test_a_failure_keeps_its_evidence_and_the_commands_that_reproduce_it(cli):
    answer = "'idle' if self.steps < 4 or sys.implementation.name == 'cpython' else 'suck'"
    Path("mine.py").write_text(AGENT.replace("ANSWER", answer))
    text = '[[cases]]\nname = "-a <b> $c \\u0001"\nagent = "mine.py"\nseeds = 3\n'
    text += "settings.run.steps = 9"
    (case,) = bench(cli, text, "--json", "--junit", "junit.xml").json["cases"]
    assert "is not the host's" in case["messages"][0]
    assert "STEP robot 0" in Path(case["serial_log"]).read_text()
    assert json.loads(Path(case["trace"]).read_text().splitlines()[0])["seed"] == 3
    again, replay = (cli(*shlex.split(command)[1:]) for command in case["commands"])
    assert (again.status, replay.status) == (1, 1)
    assert "Step 3 differs" in replay.out
    assert len(list(Path("bench-failures").iterdir())) == 2
    test = ElementTree.parse("junit.xml").find(".//testcase")
    assert test.get("name").startswith("-a <b> $c")
    assert case["trace"] in test.find("failure").text


def test_a_broken_agent_fails_the_bench_once_it_is_flashed(cli, board, monkeypatch):
    Path("suite.toml").write_text(SMALL)
    monkeypatch.setattr("gridvac_hil.bench.plan.BUILT_IN_SUITE", Path("suite.toml"))
    Path("broken.py").write_text(AGENT.replace("ANSWER", "4 // (50 - self.steps)"))
    board.boot()
    assert cli("bench", "--target", board.pty.port).status == 0
    board.flash("broken.py")
    outcome = cli("bench", "--target", board.pty.port)
    assert outcome.status == 1
    assert "ZeroDivisionError" in outcome.out
    assert "broken.py, line 7" in outcome.out


@pytest.mark.parametrize("line", ["self.briefing = briefing", "self._perceive_dirt(percept.dirt)"])
def test_a_crash_in_the_firmware_fails_its_case_and_the_bench_goes_on(cli, board, line):
    board.edit("gridvac_fw/agents/cleaner/agent.py", line, "[][1]")
    board.boot()
    text = f'[[targets]]\nport = "{board.pty.port}"\n{SMALL}[[cases]]\nname = "b"\nagent = "reflex"'
    text += "\nsettings.run.steps = 5"
    outcome = bench(cli, text, "--json")
    assert [case["verdict"] for case in outcome.json["cases"]] == ["fail", "pass"]
    assert outcome.status == 1


def test_a_mute_or_missing_board_is_an_error_in_every_case(cli, board, monkeypatch):
    monkeypatch.setattr("serial.tools.list_ports.comports", list)
    targets = (
        f'targets = [{{port = "{board.pty.port}"}}, {{serial_number = "E6"}}, {{port = "host"}}]'
    )
    text = f"{targets}\n{SMALL}seeds = [0, 1]"
    outcome = bench(cli, text, "--junit", "junit.xml", "--set", "link.timeout_s=0.2")
    assert outcome.status == 3
    assert "no answer" in outcome.err
    assert "no board has the serial number" in outcome.err
    report = ElementTree.parse("junit.xml").getroot()
    assert [report.get(key) for key in ("tests", "errors")] == ["6", "4"]
    assert {suite.get("skipped") for suite in report} == {"0"}


def test_a_board_left_at_its_repl_is_named_as_such(cli, board):
    echo = "import sys\nwhile True: sys.stdout.write(sys.stdin.read(1).strip())"
    (board.folder / "main.py").write_text(echo)
    board.boot()
    outcome = bench(cli, SMALL, "--target", board.pty.port, "--set", "link.timeout_s=1")
    assert outcome.status == 3
    assert outcome.err.endswith("echo from the REPL; reset the board, or run gridvac flash\n")


def test_only_the_command_line_lengthens_the_wait_for_a_mute_board(tmp_path):
    (file := tmp_path / "bench.toml").write_text(SMALL + "settings.link.timeout_s = 600")
    plan = plan_bench(BenchOptions(file))
    assert (
        plan.handshake_settings.link.timeout_s,
        plan.cases[0].scenario.settings.link.timeout_s,
    ) == (
        5,
        600,
    )
    assert (
        plan_bench(
            BenchOptions(file, settings={"link.timeout_s": 60})
        ).handshake_settings.link.timeout_s
        == 60
    )


def test_a_bench_that_would_skip_every_case_is_refused(cli):
    outcome = cli("bench", "--target", "host", "--case", "board resets")
    assert (outcome.status, outcome.out) == (2, "")
    assert "the host has none" in outcome.err


def test_a_case_that_ends_before_its_own_fault_fails(cli):
    text = SMALL + "settings.run.steps = 20\nfaults = {kind = 'battery_sag', at = STEP}"
    added = ("--target", "host", "--set", "faults=[{kind='dock_off',at=500}]")
    assert bench(cli, text.replace("STEP", "19"), *added).status == 0
    late = bench(cli, text.replace("STEP", "20"), *added)
    assert late.status == 1
    assert "after 20 steps, before its world.battery_sag at step 20" in late.out


def test_wide_characters_keep_the_columns_in_line(cli):
    rows = bench(cli, SMALL + SMALL.replace("small", "小さい部屋"), "--target", "host").out
    assert len({cell_len(row) for row in rows.splitlines()[1:4]}) == 1


def test_a_board_that_is_lost_midway_is_an_error_from_there_on(cli):
    text = SMALL + 'seeds = [0, 1]\nfaults = {kind = "reset", at = 3}'
    outcome = bench(cli, text, "--json")
    assert outcome.status == 3
    assert [case["verdict"] for case in json.loads(outcome.out)["cases"]] == ["error", "error"]


def test_faults_from_the_command_line_add_to_a_cases_own(cli):
    text = SMALL + 'faults = {kind = "reset", at = 30}\nexpect.error = "was reset"'
    assert bench(cli, text, "--set", 'faults=[{kind="repeat"}]').status == 0
    earlier = bench(
        cli, text.replace("was", "step 5: the board was"), "--set", 'faults=[{kind="reset",at=5}]'
    )
    assert earlier.status == 0


def test_each_case_starts_a_fresh_agent(cli, board):
    source = AGENT.replace("self.steps", "Mine.steps").replace(
        "        Mine.steps = 0", "        pass"
    )
    Path("mine.py").write_text(source.replace("ANSWER", "Mine.steps % 4") + "Mine.steps = 0")
    board.flash("mine.py")
    board.boot()
    text = SMALL + 'agent = "mine.py"\nseeds = [0, 1]\nsettings.run.steps = 5'
    assert bench(cli, text, "--target", board.pty.port).status == 0


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (SMALL + "expect.min_scor = 1", "cases #1, expect: unknown key 'min_scor'; did you mean"),
        (SMALL + "seeds = ['a']", "cases #1, seeds #1"),
        (SMALL + "settings.robot.batery = 1", "case 'small': unknown setting"),
        (SMALL + "scenario = 'gone.toml'", "gone.toml: no such file"),
        (SMALL + "expect = {error = 'x', at_dock = true}", "remove at_dock"),
        (SMALL * 2, "2 cases are named 'small'"),
        ("[[cases]]\nseeds = 1", "name: is missing"),
        ("[[targets]]", "either port or serial_number"),
        ("# nothing", "no [[targets]] and no [[cases]]"),
    ],
)
def test_a_bad_bench_file_is_refused_before_anything_runs(cli, text, shown):
    outcome = bench(cli, text, "--junit", "junit.xml")
    assert (outcome.status, outcome.out, Path("junit.xml").exists()) == (2, "", False)
    assert shown in outcome.err


@pytest.mark.parametrize("out", ["bench.toml", "bench.toml/failures"])
def test_a_file_in_the_way_of_the_failures_is_refused_before_anything_runs(cli, out):
    outcome = bench(cli, SMALL, "--out", out)
    assert (outcome.status, outcome.out) == (2, "")
    assert "bench.toml is a file" in outcome.err


@pytest.mark.slow
def test_one_users_test_runs_on_each_target_and_a_missing_board_is_an_error(tmp_path):
    test = "def test_docks(gridvac_run):\n    assert gridvac_run(settings={'map.size': 8}).at_dock"
    (tmp_path / "test_mine.py").write_text(test)
    targets = [f"--gridvac-target={name}" for name in ("host", "micropython", tmp_path / "no-port")]
    command = [sys.executable, "-m", "pytest", "-v", *targets]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "test_docks[host] PASSED" in printed
    assert "test_docks[micropython] PASSED" in printed
    assert "no such port" in printed
    assert "2 passed, 1 error" in printed
