"""The classic exercises: their rules, their measures and their baselines."""

from statistics import mean, stdev

import pytest

import gridvac
from gridvac.config.scenario import built_in_scenarios
from helpers import Recording, scripted


def header(scenario, settings=None):
    return Recording(scenario, "random", settings={"run.steps": 0} | (settings or {})).header


def walls_of(rows):
    inside = ((x, y) for y in range(1, len(rows) - 1) for x in range(1, len(rows[0]) - 1))
    return {(x, y) for x, y in inside if rows[y][x] == "O"}


@pytest.mark.parametrize("scenario", built_in_scenarios())
def test_every_scenario_gives_one_digest_on_both_targets(scenario, micropython):
    host, board = (
        gridvac.run(scenario, seed=3, settings={"run.steps": 400}, target=target)
        for target in ("host", "micropython")
    )
    assert host.digest == board.digest


@pytest.mark.parametrize(
    ("agent", "size", "runs", "published"),
    [
        ("random", 5, 200, 430),
        ("random", 10, 60, 3026),
        ("reflex", 5, 300, 105.5),
        ("reflex", 10, 100, 924),
        ("sweep", 5, 300, 28.7),
        ("sweep", 10, 200, 123.9),
    ],
)
def test_the_baselines_match_the_published_energy(agent, size, runs, published):
    energy = [
        gridvac.run("room", agent, seed=seed, settings={"map.size": size}).energy
        for seed in range(runs)
    ]
    assert abs(mean(energy) - published) < 3 * stdev(energy) / runs**0.5


def test_previous_turns_back_only_at_a_dead_end():
    chosen = {"map.rows": ["A---"], "run.until": "steps", "run.steps": 7, "dirt.rate": 0}
    run = Recording("room", "previous", settings=chosen)
    assert [step.at[0] for step in run.steps] == [1, 2, 3, 2, 1, 0, 1]


def test_two_cell_goes_right_sucks_and_goes_left(cli):
    lines = [line for line in cli("run", "two-cell", "--verbose").out.splitlines() if "->" in line]
    assert [line.split()[-1] for line in lines] == ["east", "suck", "west"]
    assert "A=CLEAN, B=DIRTY; robot at A" in lines[0]
    assert "A=CLEAN, B=CLEAN; robot at B" in lines[2]


@pytest.mark.parametrize(
    ("scenario", "agent"),
    [("room", "two-cell"), ("lab", "two-cell"), ("maze", "sweep"), ("lab", "sweep")],
)
def test_an_agent_refuses_a_world_that_it_cannot_work_in(scenario, agent):
    with pytest.raises(gridvac.AgentError, match="cannot work in this world"):
        gridvac.run(scenario, agent)


def test_points():
    agent = scripted("north", "suck", "east", "suck", "idle")
    assert gridvac.run("lab", agent, settings={"map.rows": ["A11"]}).score == -100 + 500 - 30


def test_the_measures_of_regrowth():
    chosen = {"map.rows": ["OOOO", "OA-O", "OOOO"], "dirt.regrow": 1, "run.steps": 4}
    result = gridvac.run("maze", scripted("north", "idle", "east", "suck"), settings=chosen)
    # The dirt after each step is (0, 1), (0, 2), (1, 2) and (2, 1).
    assert (result.dirt_sos, result.dirt_sos_mean, result.mean_clean) == (5, 15 / 4, 0.5)
    assert (result.cleaned, result.energy, result.efficiency) == (1, 4, 0.25)
    assert result.mapped == 3 / 12


def test_dirt_regrows_at_each_cells_own_chance():
    chosen = {"map.size": [3, 1], "robot.start": [1, 1], "dirt.regrow": [[1, 0.25, 0]]}
    waits = [
        gridvac.run("regrowth", lambda *_: "idle", seed=seed, settings=chosen | {"run.steps": 60})
        for seed in range(200)
    ]
    assert mean((r.mean_clean - 2) * 60 for r in waits) == pytest.approx(3, abs=0.7)


def test_the_map_kinds():
    def walls(kind):
        return walls_of(header("arena", {"map.kind": kind, "map.size": 8}).rows)

    assert walls("clear") == set()
    assert len(walls("random")) == 10
    assert walls("bomberman") == {(x, y) for x in (2, 4, 6, 8) for y in (2, 4, 6, 8)}
    assert walls("corner") == {(x, y) for x in (6, 7, 8) for y in (1, 2, 3, 4)}
    outline = {(x, y) for x in range(3, 7) for y in range(3, 7) if {x, y} & {3, 6}}
    assert walls("room") == outline - {(5, 6)}


def test_a_kind_brings_its_own_default_size():
    rows = header("room", {"map.kind": "flat"}).rows
    assert (len(rows[0]), len(rows)) == (30, 24)


def test_exact_shares():
    assert len(walls_of(header("lab").rows)) == 6
    assert [len(header("arena", {"map.size": n}).dirt) for n in (3, 16, 98)] == [3, 48, 1500]


def test_the_size_is_told_only_for_a_clear_map():
    assert header("room", {"map.size": [7, 4]}).briefings[0]["width"] == 7
    for hidden in ({"map.walls": 0.1}, {"robot.told_size": False}, {"map.rows": ["--"]}):
        assert header("room", hidden).briefings[0]["width"] == -1


def test_in_charger_the_robot_starts_off_the_dock():
    for seed in range(20):
        told = Recording("charger", seed=seed, settings={"map.size": 2, "run.steps": 0}).header
        assert told.starts[0] != told.dock


def test_robots_block_one_another_and_are_ranked(cli):
    chosen = {"map.rows": ["AA1"], "run.steps": 1}
    run = Recording("arena", [scripted("east"), scripted("east")], settings=chosen)
    assert [step.at for step in run.steps] == [(0, 0), (2, 0)]
    assert "east" in run.steps[0].percept.walls
    table = cli("run", "arena", "--agent", "random", "--agent", "cleaner").out.splitlines()
    assert [line.split()[:3] for line in table[-3:-1]] == [
        ["1", "1", "cleaner"],
        ["2", "0", "random"],
    ]
    assert cli("run", "arena", *["--agent", "random"] * 11).status == 2


@pytest.mark.parametrize("scenario", ["two-cell", "room", "home"])
def test_starts_that_are_set_replace_the_scenarios_own(scenario):
    given = {"map.rows": ["OOOO", "O--O", "OOOO"], "map.starts": [[2, 1]]}
    found = header(scenario, given)
    assert found.starts == [(2, 1)]
    assert found.dock == ((2, 1) if scenario == "home" else None)


def test_a_count_of_one_is_singular(cli):
    shown = cli("run", "two-cell", "--agent", "reflex", "--set", "run.steps=1").out
    assert "after 1 step " in " ".join(shown.split())
    assert "(0 moves, 1 bump, 0 sucks)" in shown
