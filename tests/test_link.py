"""The firmware on real MicroPython, behind a pty, with a board that misbehaves."""

import json
import os
import signal
import subprocess
import time
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
import serial
from hypothesis import given, settings
from hypothesis import strategies as st

import gridvac
import gridvac_fw
from gridvac.api import run_observed
from gridvac.scenario import load_scenario
from gridvac_fw.agents import BUILT_IN
from gridvac_fw.identity import firmware_hash
from gridvac_hil.unix_port import Pty, running, stage_firmware
from helpers import dirt_and_noise, maps, seeds

pytestmark = pytest.mark.usefixtures("micropython")
QUICK = {"map.size": 9, "link.timeout_s": 1}


@settings(max_examples=20)
@given(maps, dirt_and_noise, st.sampled_from(["cleaner", "nearest", "reflex", "random"]), seeds)
def test_cpython_and_micropython_give_one_digest(plan, noise, agent, seed):
    chosen = plan | noise | {"robot.battery": 80, "run.steps": 600}
    host, board = (
        gridvac.run(agent=agent, seed=seed, settings=chosen, target=target)
        for target in ("host", "micropython")
    )
    assert (board.digest, board.score) == (host.digest, host.score)


def test_every_agent_loads_on_micropython(micropython):
    code = f"from gridvac_fw.agents import *\nfor name in {list(BUILT_IN)}: agent_class(name)"
    folder = Path(gridvac_fw.__file__).parent.parent
    assert subprocess.run([micropython, "-c", code], cwd=folder).returncode == 0


def test_a_clean_link_reports_its_figures():
    result = gridvac.run(target="micropython")
    assert result.link["retries"] == 0
    assert result.link["bytes"] <= 56 * result.steps
    assert 0 < result.agent_bytes < 8000
    assert result.think_us_max > 0
    assert result.out_of_memory is False
    assert result.firmware == firmware_hash(str(Path(gridvac_fw.__file__).parent)).hex()


def test_a_noisy_link_changes_nothing_but_the_retries():
    noisy = gridvac.run(target="micropython", settings={"link.corrupt": 0.005, "link.drop": 0.005})
    assert noisy.digest == gridvac.run().digest
    assert noisy.link["retries"] > noisy.steps / 10


def test_a_hopeless_link_says_so():
    with pytest.raises(gridvac.TargetError, match="too noisy"):
        gridvac.run(target="micropython", settings=QUICK | {"link.corrupt": 0.3})


def test_a_heap_that_is_too_small_shows_the_firmware_traceback(cli):
    outcome = cli("run", "--target", "micropython", "--set", "target.heap_kb=16")
    assert outcome.status == 3
    assert "MemoryError" in outcome.err


def test_a_wrong_interpreter_is_named(cli, monkeypatch):
    monkeypatch.setenv("MICROPYTHON", "/no/such/micropython")
    outcome = cli("run", "--target", "micropython")
    assert outcome.status == 3
    assert "MICROPYTHON" in outcome.err


class Board:
    """MicroPython on a pty that the test owns, as a board on a cable would be."""

    def __init__(self, folder, stack):
        self.folder, self._stack = folder, stack
        stage_firmware(folder)
        self.pty = stack.enter_context(closing(Pty()))

    def edit(self, file, old, new):
        path = self.folder / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def boot(self):
        self.process = self._stack.enter_context(running(self.folder, self.pty, 192))

    def reset(self):
        self.process.kill()
        self.process.wait()
        self.boot()

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def unplug(self):
        self.process.kill()
        self.process.wait()
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), self.pty.master)

    def run(self, trace=None, observers=()):
        scenario = load_scenario("home", QUICK)
        return run_observed(scenario, None, 0, self.pty.port, trace, None, observers)


@pytest.fixture
def board(tmp_path):
    with ExitStack() as stack:
        yield Board(tmp_path, stack)


def test_a_board_skips_its_boot_text_and_serves_one_run_after_another(board):
    board.edit("main.py", "serve_console()", 'print("ets Jul 29 ~\\nrst", end="")\nserve_console()')
    board.boot()
    assert board.run().digest == board.run().digest == gridvac.run(settings=QUICK).digest


@pytest.mark.parametrize(
    ("file", "old", "new", "shown"),
    [
        ("main.py", "serve_console()", "import time; time.sleep(60)", "no answer"),
        ("main.py", "serve_console()", "import sys; sys.stdin.read(1); 1 / 0", "ZeroDivisionError"),
        ("main.py", "serve_console()", "while True: print(input())", "REPL"),
        ("gridvac_fw/link/messages.py", "VERSION = 1", "VERSION = 9", "protocol version 9"),
        ("gridvac_fw/agents/cleaner.py", "self._perceive(percept)", "[][1]", 'cleaner.py", line'),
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
    def __init__(self, mishap):
        self._mishap = mishap

    def start(self, header):
        pass

    def step(self, step):
        if step.t == 20:
            self._mishap()


@pytest.mark.parametrize(
    ("mishap", "shown"), [("reset", "was reset"), ("freeze", "no answer"), ("unplug", "was lost")]
)
def test_a_board_lost_in_a_run_leaves_the_trace_intact(board, tmp_path, mishap, shown):
    board.boot()
    with pytest.raises(gridvac.TargetError, match=f"at step 21: .*{shown}"):
        board.run(tmp_path / "t.jsonl", [AtStep20(getattr(board, mishap))])
    lines = [json.loads(line) for line in (tmp_path / "t.jsonl").read_text().splitlines()]
    assert [line["t"] for line in lines[1:]] == list(range(21))


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_interpreter_outlives_the_command(spawn, tmp_path, micropython, how):
    wrapper, trace = tmp_path / "wrapper", tmp_path / "t.jsonl"
    wrapper.write_text(f'#!/bin/sh\nexec 9>"{tmp_path}/alive"\nexec "{micropython}" "$@"\n')
    wrapper.chmod(0o755)
    os.mkfifo(tmp_path / "alive")
    process = spawn(
        "run", "--target", "micropython", "--agent", "random", "--set", "run.steps=100000000",
        "--trace", trace, env=os.environ | {"MICROPYTHON": str(wrapper), "TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )  # fmt: skip
    with open(tmp_path / "alive") as alive:
        while not (trace.exists() and trace.stat().st_size > 20_000):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(how)
        assert alive.read() == ""  # returns once the interpreter has gone
    assert "Traceback" not in process.communicate()[1]
