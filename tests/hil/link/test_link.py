"""The firmware on real MicroPython, behind a pty, with a board that misbehaves."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
import serial
from hypothesis import given, settings
from hypothesis import strategies as st

import gridvac
import gridvac_fw
from gridvac.config.boards import load_board
from gridvac.config.faults import Fault
from gridvac_fw.agents import BUILT_IN
from gridvac_hil.flashing.build import build, hash_of
from gridvac_hil.link.line_faults import FaultyLine
from helpers import dirt_and_noise, maps, seeds
from pty_board import QUICK

pytestmark = pytest.mark.usefixtures("micropython")


@settings(max_examples=20)
@given(maps, dirt_and_noise, st.sampled_from(["cleaner", "nearest", "reflex", "random"]), seeds)
def test_cpython_and_micropython_give_one_digest(gridvac_run, plan, noise, agent, seed):
    chosen = plan | noise | {"robot.battery": 80, "run.steps": 600}
    host, board = (
        run(agent=agent, seed=seed, settings=chosen) for run in (gridvac.run, gridvac_run)
    )
    assert (board.digest, board.score) == (host.digest, host.score)


def test_every_agent_loads_on_micropython(micropython):
    code = f"from gridvac_fw.agents import *\nfor name in {list(BUILT_IN)}: agent_class(name)"
    folder = Path(gridvac_fw.__file__).parent.parent
    assert subprocess.run([micropython, "-c", code], cwd=folder).returncode == 0


def test_a_clean_link_reports_its_figures(gridvac_run):
    result = gridvac_run()
    assert result.link["retries"] == 0
    assert result.link["bytes"] <= 56 * result.steps
    assert 0 < result.agent_bytes < 8000
    assert result.think_us_max > 0
    assert result.out_of_memory is False
    assert result.firmware == hash_of(build(load_board("bare")))


def test_a_noisy_link_changes_nothing_but_the_retries(gridvac_run):
    noisy = gridvac_run(settings={"link.corrupt": 0.005, "link.drop": 0.005})
    assert noisy.digest == gridvac.run().digest
    assert noisy.link["retries"] > noisy.steps / 10


@pytest.mark.parametrize(
    ("fault", "retries"),
    [
        ({"kind": "damage", "chance": 0.02}, True),
        ({"kind": "loss", "chance": 0.02}, True),
        ({"kind": "repeat", "chance": 1}, False),
        ({"kind": "silence", "ms": 200}, True),
    ],
)
def test_a_scheduled_link_fault_leaves_the_digest(gridvac_run, fault, retries):
    def run(at):
        return gridvac_run(settings=QUICK | {"faults": [fault | {"at": at}]})

    faulty, after_the_end = run(5), run(10_000)
    assert faulty.digest == gridvac.run(settings=QUICK).digest
    assert (faulty.link["retries"] > 0, after_the_end.link["retries"]) == (retries, 0)
    assert faulty.link["bytes"] > after_the_end.link["bytes"]


@pytest.mark.parametrize(
    ("fault", "shown"),
    [({"kind": "reset"}, "was reset"), ({"kind": "delay", "ms": 60_000}, "no answer")],
)
def test_a_link_fault_that_ends_the_run_comes_at_its_step(gridvac_run, fault, shown):
    with pytest.raises(gridvac.TargetError, match=f"at step 7: .*{shown}"):
        gridvac_run("arena", ["reflex"] * 2, settings=QUICK | {"faults": [fault | {"at": 7}]})


def test_link_faults_follow_the_seed_and_the_step_alone():
    def sent(seed, retries_before):
        line = FaultyLine([Fault(kind="damage", chance=0.2)], seed)
        for _ in range(retries_before):
            line.to_board(b"an earlier frame")
        line.begin_step(1)
        return line.to_board(bytes(40))

    assert sent(1, 0) == sent(1, 3) != sent(2, 0) != bytes(40)


def test_a_hopeless_link_says_so(gridvac_run):
    with pytest.raises(gridvac.TargetError, match="too noisy"):
        gridvac_run(settings=QUICK | {"link.corrupt": 0.3})


def test_a_heap_that_is_too_small_shows_the_firmware_traceback(cli):
    outcome = cli("run", "--target", "micropython", "--set", "target.heap_kb=16")
    assert outcome.status == 3
    assert "MemoryError" in outcome.err


def test_a_wrong_interpreter_is_named(cli, monkeypatch):
    monkeypatch.setenv("MICROPYTHON", "/no/such/micropython")
    outcome = cli("run", "--target", "micropython")
    assert outcome.status == 3
    assert "MICROPYTHON" in outcome.err


def test_a_board_skips_its_boot_text_and_serves_one_run_after_another(board):
    board.edit("main.py", "main()", 'print("ets Jul 29 ~\\nrst", end="")\nmain()')
    board.boot()
    assert board.run().digest == board.run().digest == gridvac.run(settings=QUICK).digest


@pytest.mark.parametrize(
    ("file", "old", "new", "shown"),
    [
        ("main.py", "main()", "import time; time.sleep(60)", "no answer"),
        ("main.py", "main()", "import sys; sys.stdin.read(1); 1 / 0", "ZeroDivisionError"),
        ("main.py", "main()", "while True: print(input())", "REPL"),
        (
            "gridvac_fw/link/session.py",
            "FORMAT, PROTOCOL_VERSION",
            "FORMAT, 9",
            "protocol version 9",
        ),
        (
            "gridvac_fw/agents/cleaner/agent.py",
            "self.briefing = briefing",
            "[][1]",
            'agent.py", line',
        ),
    ],
)
def test_a_board_that_cannot_serve_is_a_target_error(board, file, old, new, shown):
    board.edit(file, old, new)
    board.boot()
    with pytest.raises(gridvac.TargetError, match=shown):
        board.run()
    serial.Serial(board.pty.port, exclusive=True).close()  # the port was released


AGENT = """import sys
class Mine:
    made = []
    def __init__(self, briefing):
        self.made.append(briefing)
    def act(self, percept):
        return ANSWER
"""


def test_a_users_agent_on_a_board_is_loaded_afresh_and_cannot_end_the_firmware(board):
    def run(answer):
        (board.folder / "mine.py").write_text(AGENT.replace("ANSWER", answer))
        board.flash(board.folder / "mine.py")
        return gridvac.run("two-cell", board.folder / "mine.py", target=Path(board.pty.port))

    board.boot()
    assert [run("len(self.made)").moves for _ in range(2)] == [1, 1]
    with pytest.raises(gridvac.AgentError, match=r"line 7: return sys.exit\(\)"):
        run("sys.exit()")
    assert run("'idle'").moves == 0


def test_an_agent_that_is_not_on_the_board_is_named(board, tmp_path_factory):
    file = tmp_path_factory.mktemp("laptop") / "mine.py"
    file.write_text(AGENT)
    board.boot()
    with pytest.raises(gridvac.AgentError, match=r"the board has no mine\.py"):
        gridvac.run("two-cell", file, target=board.pty.port)


class AtStep20:
    def __init__(self, fault):
        self._fault = fault

    def start(self, header):
        pass

    def step(self, step):
        if step.t == 20:
            self._fault()


@pytest.mark.parametrize(
    ("fault", "shown"), [("reset", "was reset"), ("freeze", "no answer"), ("unplug", "was lost")]
)
def test_a_board_lost_in_a_run_leaves_the_trace_intact(board, tmp_path, fault, shown):
    board.boot()
    with pytest.raises(gridvac.TargetError, match=f"at step 21: .*{shown}"):
        board.run(tmp_path / "t.jsonl", [AtStep20(getattr(board, fault))])
    lines = [json.loads(line) for line in (tmp_path / "t.jsonl").read_text().splitlines()]
    assert [line["t"] for line in lines[1:-1]] == list(range(21))
    assert list(lines[-1]) == ["failure"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.slow
def test_no_interpreter_outlives_the_command(spawn, tmp_path, micropython, how):
    wrapper, trace = tmp_path / "wrapper", tmp_path / "t.jsonl"
    wrapper.write_text(f'#!/bin/sh\nexec 9>"{tmp_path}/alive"\nexec "{micropython}" "$@"\n')
    wrapper.chmod(0o755)
    os.mkfifo(tmp_path / "alive")
    process = spawn(
        "run", "--target", "micropython", "--agent", "random", "--set", "run.steps=100000000",
        "--trace", trace, env=os.environ | {"MICROPYTHON": str(wrapper), "TMPDIR": str(tmp_path)},
    )  # fmt: skip
    with open(tmp_path / "alive") as alive:
        while not (trace.exists() and trace.stat().st_size > 20_000):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(how)
        assert alive.read() == ""  # returns once the interpreter has gone
    assert "Traceback" not in process.communicate()[1]
