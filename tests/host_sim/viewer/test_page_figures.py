"""The page's last step agrees with `gridvac run`, live and from a trace."""

import pytest

from conftest import ROOT
from gridvac.config.scenario import built_in_scenarios, parse_value
from gridvac.traces.figure_text import percent_text, score_text
from page_server import messages_of, steps_in
from page_server import serve as serve

WANDERER = """
import random
import numpy as np
from gridvac_fw.agent import Belief
class Wanderer:
    def __init__(self, briefing):
        pass
    def act(self, percept):
        print("thinking")
        return ["north", "east", "south", "west"][random.randrange(2) + np.random.randint(3)]
    def offer_belief(self):
        return Belief("wandering", (0, 0))
"""
SMALL = "map.kind=clear map.size=4"
RUNS = {name: (name, [], None, "run.steps=60") for name in built_in_scenarios()} | {
    "whole home": ("home", [], None, "map.size=8"),
    "robots": ("arena", ["reflex", "cleaner", "nearest"], None, "map.size=6"),
    "carried": ("home", [], None, 'map.size=8 faults=[{kind="world.carried",at=9}]'),
    "stops early": ("regrowth", ["cleaner"], None, "run.steps=900 dirt.regrow=0.001"),
    "failed sucks": ("room", ["reflex"], None, "dirt.failed_suck=0.5 run.steps=50"),
    "no step": ("room", [], None, "dirt.rate=0"),
    "board": ("home", [], "pico-diy", SMALL),
    "out of time": ("home", [], "pico-create2", "map.size=8 physics.minutes=0.5"),
    "lifted": ("home", [], "pico-create2", SMALL + ' physics.events=[{kind="lift",at_s=20}]'),
    "random": ("home", ["wanderer.py"], "pico-diy", SMALL + " run.steps=12"),
}


@pytest.mark.parametrize("name", RUNS)
def test_the_last_figures_are_the_commands(serve, cli, capsys, tmp_path, name):
    scenario, agents, board, assignments = RUNS[name]
    (tmp_path / "wanderer.py").write_text(WANDERER)
    words = [scenario, *(["--board", board] if board else [])]
    words += [word for agent in agents for word in ("--agent", agent)]
    words += [word for each in assignments.split() for word in ("--set", each)]
    result = cli("run", *words, "--json", "--trace", "t.jsonl").json
    printed = " ".join(cli("run", *words).out.split())
    pairs = (each.split("=", 1) for each in assignments.split())
    client = serve(scenario, {key: parse_value(text) for key, text in pairs}, agents, board=board)
    world = {"scenario": scenario, "agents": client.get("/api/offer").json["agents_at_start"]}
    live = messages_of(client, world)
    assert capsys.readouterr().out.count("thinking") == printed.count("thinking")
    assert live == messages_of(serve("t.jsonl", agents=agents))
    assert not any("note" in message for message in live)

    last, robots = live[-1]["result"], result["robots"]
    assert (last["steps"], last["dirt_left"]) == (result["steps"], result["dirt_left"])
    counts = [[number, robot["cleaned"], robot["moves"]] for number, robot in enumerate(robots)]
    assert last["ranking"] == sorted(counts, key=lambda row: (-row[1], row[2]))
    assert last["batteries"] == [robot.get("battery") for robot in robots]
    assert f"score {last['score']} " in printed
    assert float(last["score"].replace(",", "")) == pytest.approx(result["score"], abs=6e-4)
    assert f"ended {last['ending'].lower()} " in printed.lower()
    if board:
        covered, clock, _ = last["facts"].split(" · ")
        assert f"covered {covered.split()[0]} " in printed
        assert f"for {clock} " in printed


def test_the_last_battery_and_believed_place_are_those_after_the_last_move(serve):
    client = serve()
    world = {"scenario": "home", "agents": ["nearest"], "kind": "clear", "size": [40, 40]}
    longer = steps_in(messages_of(client, world | {"steps": 30}))
    t = next(t for t in range(5, 29) if longer[t]["at"] != longer[t - 1]["at"])
    last = messages_of(client, world | {"steps": t + 1})[-1]["result"]
    assert last["batteries"] == [longer[t + 1]["percept"]["battery"]]
    assert last["believed"] == [[cells + 0.5 for cells in longer[t]["at"]]]


def test_a_boards_last_battery_follows_on_from_its_percepts(serve):
    client = serve(settings={"map.kind": "clear", "map.size": 5}, board="pico-diy")
    messages = messages_of(client, {"scenario": "home", "agents": ["cleaner"], "steps": 20})
    sensed = steps_in(messages)[-1]["percept"]["battery"]
    assert 0.98 * sensed < messages[-1]["result"]["batteries"][0] <= sensed


@pytest.mark.parametrize("name", ["grid_trace", "board_trace", "log_trace"])
def test_a_released_trace_has_figures(serve, name):
    messages = messages_of(serve(ROOT / "tests" / "released" / f"{name}.jsonl"))
    last = messages[-1]["result"]
    assert last["steps"] >= steps_in(messages)[-1]["t"] > 0
    assert (last["dirt_left"] is None) == (name == "log_trace")


def test_a_run_that_missed_something_never_looks_perfect():
    shares = (0.9994, 0.9996, 0.99999, 1)
    assert [score_text(s, False) for s in shares] == ["0.999", "0.9996", "0.9999", "1.000"]
    assert [percent_text(s) for s in shares] == ["99.9%", "99.96%", "99.99%", "100.0%"]
