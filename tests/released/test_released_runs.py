"""Traces, scenarios and studies from the first release still open, and give the same results.

Commit 71d0833 made the samples beside this file. Never make them again with later code.

    gridvac run scenario.toml --seed 3 --trace grid_trace.jsonl
    gridvac study study.toml --json > study_result.json
    gridvac run home --board pico-diy --agent random --seed 1 --trace board_trace.jsonl
        --set map.kind=clear --set map.size=5 --set run.steps=6
        --set 'physics.events=[{kind="dock_off",at_s=5,seconds=1}]'
"""

import json
from pathlib import Path

import pytest

from gridvac.targets.agents import find_agent
from gridvac.targets.host import HostTarget
from gridvac.traces.trace_file import TraceEnd, read_trace
from gridvac.viewer.messages import show_trace

SAMPLES = Path(__file__).parent
each_trace = pytest.mark.parametrize(
    "trace", [SAMPLES / "grid_trace.jsonl", SAMPLES / "board_trace.jsonl"], ids=["grid", "board"]
)


def lines_of(trace):
    return [json.loads(line) for line in trace.read_text("utf-8").splitlines()]


def assert_kept(released, now, where="the sample"):
    """Every released value is still there. A later release may add keys."""
    if isinstance(released, dict):
        for key, value in released.items():
            assert key in now, f"{where} has lost {key}"
            assert_kept(value, now[key], f"{where}, {key}")
    elif isinstance(released, list):
        assert len(now) == len(released), where
        for index, value in enumerate(released):
            assert_kept(value, now[index], f"{where} #{index}")
    else:
        assert now == (pytest.approx(released) if isinstance(released, float) else released), where


@each_trace
def test_a_released_trace_is_read_whole(trace):
    end = TraceEnd()
    header, steps = read_trace(trace, end)
    records = [record.model_dump(mode="json") for record in (header, *steps)]
    assert_kept(lines_of(trace), [*records, {"result": end.result or {}}])


@each_trace
def test_a_released_trace_replays(cli, trace):
    steps = lines_of(trace)[1:-1]
    expected = {"same": True, "matched": len(steps), "difference": None}
    assert_kept(expected, cli("replay", trace, "--json").json)


@each_trace
def test_the_page_is_sent_all_of_a_released_trace(trace):
    sent = []
    show_trace(trace, [find_agent("random")], HostTarget(), sent.append)
    _, *steps, end = map(json.loads, sent)
    assert_kept(lines_of(trace)[1:-1], steps)
    assert end["result"]["ended"] == "steps"


def test_a_released_scenario_gives_its_released_trace(cli, tmp_path):
    outcome = cli("run", SAMPLES / "scenario.toml", "--seed", 3, "--trace", "now.jsonl")
    assert outcome.status == 0, outcome.err
    assert_kept(lines_of(SAMPLES / "grid_trace.jsonl"), lines_of(tmp_path / "now.jsonl"))


def test_a_released_study_gives_its_released_result(cli):
    released = json.loads((SAMPLES / "study_result.json").read_text("utf-8"))
    assert_kept(released, cli("study", SAMPLES / "study.toml", "--jobs", 1, "--json").json)
