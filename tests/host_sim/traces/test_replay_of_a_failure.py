import json
from pathlib import Path

import pytest

from gridvac.targets.host import HostTarget
from gridvac.viewer.messages import show_trace

AGENT = """class Mine:
    def __init__(self, briefing):
        self.steps = 0
    def act(self, percept):
        self.steps += 1
        return 5 + 0 // (FATAL + 1 - self.steps)
"""
SMALL = ("--set", "map.kind=clear", "--set", "map.size=5")


def write_agent(fatal_step):
    Path("mine.py").write_text(AGENT.replace("FATAL", str(fatal_step)))


def crash(cli, fatal_step, *arguments):
    write_agent(fatal_step)
    outcome = cli("run", "--agent", "mine.py", "--trace", "t.jsonl", *SMALL, *arguments)
    assert outcome.status == 2
    return [json.loads(line) for line in Path("t.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("fatal_step", [0, 3])
@pytest.mark.parametrize("board", [(), ("--board", "pico-diy")])
@pytest.mark.parametrize("target", ["host", "micropython"])
def test_a_crash_replays(cli, micropython, target, board, fatal_step):
    _, *steps, last = crash(cli, fatal_step, "--target", target, *board)
    assert [step["t"] for step in steps] == list(range(fatal_step))
    assert last["failure"]["step"]["t"] == fatal_step
    again = cli("replay", "t.jsonl", "--agent", "mine.py", "--target", target)
    assert (again.status, again.out) == (2, "")
    assert f"failed at step {fatal_step}" in again.err
    assert "ZeroDivisionError" in again.err


def test_a_mended_agent_differs_at_the_step_of_the_crash(cli):
    crash(cli, 3)
    write_agent(50)
    outcome = cli("replay", "t.jsonl", "--agent", "mine.py")
    assert outcome.status == 1
    assert "Step 3 differs" in outcome.out
    assert "ZeroDivisionError" in outcome.out
    facts = cli("replay", "t.jsonl", "--agent", "mine.py", "--json").json
    assert (facts["same"], facts["matched"], facts["difference"]["recorded"]) == (False, 3, None)


def test_only_a_trace_with_a_result_is_a_complete_match(cli):
    cli("run", "--trace", "t.jsonl", *SMALL)
    assert cli("replay", "t.jsonl", "--json").json["complete"]
    lines = Path("t.jsonl").read_text().splitlines(keepends=True)
    Path("t.jsonl").write_text("".join(lines[:5]))
    assert not cli("replay", "t.jsonl", "--json").json["complete"]
    said = cli("replay", "t.jsonl").out
    assert "cut short" in said
    assert "All" not in said


@pytest.mark.parametrize("board", [(), ("--board", "pico-diy")])
def test_the_page_is_sent_the_steps_and_then_the_failure(cli, board):
    crash(cli, 3, *board)
    sent = []
    show_trace(Path("t.jsonl"), [], HostTarget(), lambda text: sent.append(json.loads(text)))
    assert sum("action" in message for message in sent) == 3
    assert "ZeroDivisionError" in sent[-1]["result"]["message"]


@pytest.mark.parametrize("failure", [3, {}, {"message": "", "step": {"t": 0}}])
def test_a_malformed_failure_is_refused(cli, failure):
    header = crash(cli, 0)[0]
    Path("t.jsonl").write_text(f"{json.dumps(header)}\n{json.dumps({'failure': failure})}\n")
    outcome = cli("replay", "t.jsonl", "--agent", "mine.py")
    assert outcome.status == 2
    assert "line 2" in outcome.err


def test_a_crash_replays_from_the_log_in_a_robots_flash(cli):
    write_agent(3)
    robot = ("--board", "pico-diy", "--set", "physics.flash=flash", *SMALL)
    assert cli("run", "--agent", "mine.py", *robot).status == 2
    assert cli("robot", "log", "--out", "t.jsonl", *robot).status == 0
    assert "failed at step 3" in cli("replay", "t.jsonl", "--agent", "mine.py").err
