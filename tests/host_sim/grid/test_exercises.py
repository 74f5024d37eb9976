"""The rules and settings that the classic exercises need."""

import numpy as np
import pytest

import gridvac
from gridvac.studies.plan import make_plan
from gridvac.traces.scene import Scene
from helpers import Recording, scripted

EVERY = {"dirt.placement": "every"}
ONE_CELL = {"map.size": 1, "run.until": "steps", "run.steps": 1000}


def always(action):
    return lambda bumpers, dirty: action


def assert_the_records_give_the_last_scene(run):
    scene = Scene.at_start(run.header)
    for step in run.steps:
        scene.apply(step)
    assert np.array_equal(scene.dirt, run.result._scene.dirt)


@pytest.mark.parametrize("scenario", ["maze", "regrowth", "two-cell"])
@pytest.mark.parametrize("moves", [0, 2])
def test_in_a_fixed_length_stopping_leaves_the_dirt_that_idling_does(scenario, moves):
    settings, first = {"run.steps": 700}, ["east"] * moves
    stopped = Recording(scenario, scripted(*first), 1, settings)
    idled = gridvac.run(scenario, scripted(*first, *["idle"] * 700), seed=1, settings=settings)
    for name in ("score", "dirt_left", "dirt_sos", "dirt_sos_mean", "mean_clean"):
        assert getattr(stopped.result, name) == getattr(idled, name), name
    assert (stopped.result.ended, stopped.result.steps) == ("stop", moves)
    assert_the_records_give_the_last_scene(stopped)


def test_a_stop_in_the_longest_run_is_judged_at_once():
    result = gridvac.run("regrowth", scripted(), settings={"run.steps": 10**9})
    assert result.mean_clean == pytest.approx(1, abs=0.001)


def test_dirt_ends_with_the_agent_where_the_agent_ends_the_run():
    assert gridvac.run("maze", scripted(), settings={"run.until": "stop"}).dirt_left == 0


@pytest.mark.parametrize(
    ("settings", "dirty"),
    [
        ({"map.size": 10}, 20),
        ({"map.size": 10, "dirt.placement": "share"}, 18),
        ({"map.rows": ["A----", "---OO"]}, 2),
    ],
)
def test_labs_dirt_is_a_share_of_its_whole_size(settings, dirty):
    assert gridvac.run("lab", scripted(), settings=settings).dirt_initial == dirty


def test_a_failed_suck_leaves_dirt_or_soils_a_clean_cell_and_earns_nothing():
    settings = ONE_CELL | {"dirt.rate": 0, "dirt.failed_suck": 0.25, "run.score": "points"}
    run = Recording("room", always("suck"), 0, settings)
    on_clean = [len(step.regrew) for step in run.steps if not step.percept.dirt]
    on_dirt = [step.removed for step in run.steps if step.percept.dirt]
    assert np.mean(on_clean) == pytest.approx(0.25, abs=0.05)
    assert np.mean(on_dirt) == pytest.approx(0.75, abs=0.08)
    assert run.result.score < 0
    assert_the_records_give_the_last_scene(run)


@pytest.mark.parametrize("wrong", [0, 0.1])
def test_cleaner_copes_with_failed_sucks(wrong):
    settings = {"dirt.failed_suck": 0.25, "sensors.wrong_dirt": wrong, "run.until": "stop"}
    results = [gridvac.run("room", seed=seed, settings=settings) for seed in range(40)]
    assert {result.ended for result in results} == {"stop"}
    assert sum(result.dirt_left for result in results) <= 4


def test_cleaner_does_not_stay_where_no_suck_works():
    result = gridvac.run("room", settings={"dirt.failed_suck": 1, "run.until": "stop"})
    assert (result.ended, result.sucks, result.visited) == ("stop", 0, 25)


def test_failed_sucks_give_one_digest_on_micropython(micropython):
    settings = {"dirt.failed_suck": 0.25, "sensors.wrong_dirt": 0.1, "dirt.cap": 3}
    host, chip = (gridvac.run("room", settings=settings, target=t) for t in ("host", "micropython"))
    assert host.digest == chip.digest


@pytest.mark.parametrize("measure", ["energy", "dirt_sos"])
def test_a_cost_can_be_the_score(cli, measure):
    command = ("run", "maze", "--set", "run.steps=200", "--set", f"run.score={measure}")
    result = cli(*command, "--json").json
    assert result["score"] == result[measure] > 1
    assert "lower is better" in cli(*command).out


@pytest.mark.parametrize(
    ("scenario", "settings", "count"),
    [("two-cell", {}, 8), ("four-cell", {}, 64), ("two-cell", {"robot.start": [2, 1]}, 4)],
)
def test_any_run_of_seeds_takes_every_configuration_once(scenario, settings, count):
    runs = [Recording(scenario, scripted(), n, EVERY | settings) for n in range(-3, count - 3)]
    assert len({str((run.header.starts, run.header.dirt)) for run in runs}) == count
    assert runs[0].result.configurations == count


def test_a_study_of_every_configuration_has_the_exact_mean(cli):
    every = ("two-cell", "--set", "dirt.placement=every")
    assert "one of 8" in cli("run", *every).out
    (row,) = cli("study", *every, "--jobs", 1, "--json").json["rows"]
    # Clean cells after each of three steps: 6 with no dirt or dirt here, 5 there, and 4 with both.
    assert row["mean"]["mean_clean"] == pytest.approx((6 + 6 + 5 + 4) / 4 / 3)


@pytest.mark.parametrize(
    ("agents", "settings", "cause"),
    [
        (None, {"map.size": 4}, "at most 12 floor cells"),
        (None, {"map.walls": 0.3}, "the same map"),
        (None, {"dirt.cells": [[1, 1]]}, "remove dirt.cells"),
        (None, {"map.rows": ["A1"]}, "none drawn"),
        (["reflex"] * 2, {}, "one robot"),
    ],
)
def test_a_world_that_cannot_be_enumerated_is_refused(agents, settings, cause):
    with pytest.raises(gridvac.InputError, match=cause):
        gridvac.run("four-cell", agents, settings=EVERY | settings)


@pytest.mark.parametrize(
    ("options", "runs"),
    [({}, 8), ({"runs": 3}, 3), ({"vary": {"map.size": [[2, 1], [3, 1]]}}, 24)],
)
def test_a_study_takes_every_configuration_unless_told_otherwise(options, runs):
    assert len(make_plan("two-cell", settings=EVERY, **options).seeds) == runs
