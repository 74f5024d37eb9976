"""--firmware, the checks, and expectations that a target cannot measure."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import gridvac
from gridvac_hil.bench.expectations import unmet_expectations, why_unproved
from gridvac_hil.bench.file import Expectations
from gridvac_hil.flashing.build import INSTALLED_FIRMWARE
from helpers import bench

pytestmark = pytest.mark.usefixtures("micropython")

SMALL = '[[cases]]\nname = "a"\nsettings.map = {kind = "clear", size = 5}\n'
DIY = SMALL + 'board = "pico-diy"\n'


def firmware_with(file, old, new):
    folder = Path("mine", "gridvac_fw")
    shutil.copytree(INSTALLED_FIRMWARE, folder, ignore=shutil.ignore_patterns("__pycache__"))
    source = (folder / file).read_text()
    assert old in source
    (folder / file).write_text(source.replace(old, new, 1))
    return folder


@pytest.mark.parametrize(
    ("file", "old", "new", "case", "shown"),
    [
        (
            "devices/chip.py",
            "import sys",
            "import nothing",
            "every module imports",
            "chip does not",
        ),
        ("devices/diy.py", "1 if on else 0", "0", "DIY robot drives every motor", "never ran"),
    ],
)
@pytest.mark.slow
def test_a_broken_folder_fails_with_its_cause(cli, file, old, new, case, shown):
    firmware_with(file, old, new)
    outcome = cli("bench", "--firmware", "mine", "--case", case)
    assert (outcome.status, shown in outcome.out) == (1, True)
    assert "--firmware mine" in outcome.out


@pytest.mark.slow
def test_a_leak_that_fills_the_heap_before_the_last_job_is_still_named(cli):
    begin = "        self._marker.begin_job()\n"
    leak = "        self.kept = getattr(self, 'kept', []) + [bytearray(2000)]\n"
    leak += "        if len(self.kept) == 3: bytearray(1 << 20)\n"
    firmware_with("app/program.py", begin, begin + leak)
    outcome = cli("bench", "--firmware", "mine", "--case", "DIY robot leaks nothing", "--json")
    (message,) = outcome.json["cases"][0]["messages"]
    assert message.startswith("the firmware leaks")
    assert "MemoryError" in message


@pytest.mark.slow
def test_an_agent_that_was_changed_on_purpose_gets_a_remedy_that_works(cli, spawn):
    folder = firmware_with("agents/nearest.py", "\nclass ", "\nSUCK = 0\n\n\nclass ")
    text = SMALL + "agent = 'nearest'\nsettings.run.steps = 30"
    outcome = bench(cli, text, "--firmware", folder)
    assert outcome.status == 1
    assert "yours differs in agents/nearest.py" in outcome.out
    assert f"set PYTHONPATH to {folder.parent.absolute()}" in outcome.out
    search_path = os.pathsep.join(filter(None, [str(folder.parent), os.getenv("PYTHONPATH")]))
    again = spawn(
        "bench", "bench.toml", "--firmware", folder, env=os.environ | {"PYTHONPATH": search_path}
    )
    assert "1 passed" in again.communicate(timeout=60)[0]


def test_a_folder_that_cannot_be_tested_is_refused(cli):
    folder = firmware_with("dice.py", "\nclass ", "\nclass class ")
    for arguments, shown in (
        ([folder], "cannot compile gridvac_fw/dice.py, line"),
        (["nowhere"], "no such folder"),
        ([folder / "agents"], "not the firmware's source"),
        ([INSTALLED_FIRMWARE, "--target", "host"], "host runs the installed firmware"),
    ):
        outcome = bench(cli, SMALL, "--firmware", *arguments)
        assert (outcome.status, outcome.out) == (2, "")
        assert shown in outcome.err


@pytest.mark.slow
def test_a_board_must_have_been_flashed_with_the_folder(cli, board):
    board.boot()
    folder = firmware_with("dice.py", "\nclass ", "\nNEW = 1\n\n\nclass ")
    outcome = bench(cli, SMALL, "--target", board.pty.port, "--firmware", folder)
    assert (outcome.status, "add --flash" in outcome.err) == (2, True)
    same = bench(cli, SMALL, "--target", board.pty.port, "--firmware", INSTALLED_FIRMWARE)
    assert same.status == 0


@pytest.mark.parametrize("key", ["max_think_ms = 0", "max_agent_bytes = 0", "same_digest = true"])
def test_what_the_host_does_not_measure_is_no_pass(cli, key):
    alone = bench(cli, f"{SMALL}expect.{key}", "--target", "host")
    assert (alone.status, f"did not measure {key.split()[0]}" in alone.out) == (2, True)
    text = f"{SMALL}expect.{key}\n" + SMALL.replace('"a"', '"b"')
    cases = bench(cli, text, "--target", "host", "--json").json["cases"]
    assert [case["verdict"] for case in cases] == ["skip", "pass"]
    failing = bench(cli, f"{SMALL}expect = {{{key}, min_score = 2}}", "--target", "host")
    assert failing.status == 1


def test_the_chips_budgets_are_judged_only_where_they_are_measured():
    expect = Expectations(max_tick_ms=5, max_tick_gap_ms=30, max_heap_bytes=110_000)
    result = gridvac.run(settings={"map.size": 5, "run.steps": 1})
    assert "max_tick_ms or max_tick_gap_ms or max_heap_bytes" in why_unproved(expect, result, True)
    within = replace(result, tick_us_mean=5000, tick_gap_us_max=30_000, heap_bytes=110_000)
    assert (unmet_expectations(expect, within), why_unproved(expect, within, True)) == ([], "")
    over = replace(result, tick_us_mean=5001, tick_gap_us_max=30_001, heap_bytes=110_001)
    assert len(unmet_expectations(expect, over)) == 3


@pytest.mark.parametrize(
    ("physics", "expect", "shown"),
    [
        ("events = [{kind = 'crash', at_s = 1}]", "max_motors_off_ms = 50", "no motor was running"),
        ("events = [{kind = 'crash', at_s = 4}]", "cleaning_at_fault = true", "the vacuum off"),
        ("minutes = 0.01", "min_picked_up = 0.1", "the vacuum never ran"),
        ("minutes = 0.12", "min_picked_up = 1", "units of dirt, below 100%"),
        ("minutes = 0.07, events_from = 'cleaning', events = [{kind = 'jam', at_s = 1}]",
         "message = ''", "before its jam"),
    ],
)  # fmt: skip
def test_a_case_that_proves_nothing_fails(cli, physics, expect, shown):
    text = f"{DIY}settings.physics = {{{physics}}}\nexpect.{expect}"
    outcome = bench(cli, text, "--target", "host")
    assert (outcome.status, shown in outcome.out) == (1, True)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (SMALL + "check = 'motors'", "needs a board"),
        (SMALL + "check = 'import'", "imports"),
        (DIY + "check = 'motors'\nexpect.min_score = 1", "remove expect"),
        (SMALL + "expect.max_tick_ms = 5", "needs a board"),
        (DIY + "expect.max_tick_ms = 5", "measured only on --target rp2040"),
    ],
)
def test_a_case_that_cannot_be_judged_is_refused(cli, text, shown):
    outcome = bench(cli, text)
    assert (outcome.status, shown in outcome.err) == (2, True)
