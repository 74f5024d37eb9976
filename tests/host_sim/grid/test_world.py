import math
import statistics
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridvac
from gridvac.traces.scene import Scene
from helpers import Recording, dirt_and_noise, is_floor, maps, scripted, seeds

CORRIDOR = {"map.rows": ["A-2-"], "sensors.wrong_dirt": 0, "sensors.beacon_sigma": 0}


@given(maps, dirt_and_noise, st.sampled_from([0, 0.05]), st.integers(1, 3), seeds)
def test_dirt_is_conserved_and_nothing_passes_a_wall(plan, noise, regrow, robots, seed):
    settings = plan | noise | {"dirt.regrow": regrow, "run.steps": 80, "map.size": 9}
    run = Recording(agent=["random"] * robots, seed=seed, settings=settings)
    dirt = Counter({(x, y): units for x, y, units in run.header.dirt})
    places = list(run.header.starts)
    for step in run.steps:
        assert is_floor(run.header.rows, step.at)
        assert math.dist(step.at, places[step.robot]) <= 1
        places[step.robot] = step.at
        assert len(set(places)) == robots
        assert not set(step.regrew) & set(places)
        dirt[step.at] -= step.removed
        dirt.update(step.regrew)
        assert all(0 <= dirt[place] <= 3 for place in (step.at, *step.regrew))
    regrown = sum(len(step.regrew) for step in run.steps)
    result = run.result
    assert result.dirt_left == dirt.total() == result.dirt_initial + regrown - result.cleaned


def test_the_step_records_add_up_to_the_final_scene():
    run = Recording(agent=["reflex", "random"], settings={"dirt.regrow": 0.01, "run.steps": 300})
    scene, final = Scene.at_start(run.header), run.result._scene
    for step in run.steps:
        scene.apply(step)
    assert scene.robots == final.robots
    assert np.array_equal(scene.dirt, final.dirt)
    assert np.array_equal(scene.trail, final.trail)


def test_a_bump_costs_a_move_and_is_felt_once():
    run = Recording(agent=scripted("north", "idle"), settings=CORRIDOR)
    assert [step.percept.blocked for step in run.steps] == [False, True, False]
    assert (run.result.bumps, run.result.moves, run.result.energy) == (1, 0, 1)


def test_stop_is_free_and_is_not_a_step():
    result = gridvac.run(agent=scripted("east"), settings=CORRIDOR)
    assert (result.ended, result.steps, result.energy) == ("stop", 1, 1)


@pytest.mark.parametrize(("pickup", "left"), [("drive", 1), ("suck", 2)])
def test_entering_a_cell_removes_one_unit_only_under_drive_pickup(pickup, left):
    settings = CORRIDOR | {"dirt.pickup": pickup}
    assert gridvac.run(agent=scripted("east", "east"), settings=settings).dirt_left == left


def test_the_battery_drains_refuses_and_charges_only_on_the_dock():
    agent = scripted("east", "idle", "west", "east", "idle", "idle", "idle")
    run = Recording(agent=agent, settings=CORRIDOR | {"robot.battery": 2})
    assert [step.percept.battery for step in run.steps] == [2, 1, 1, 0, 1, 2, 2, 2]
    assert (run.result.moves, run.result.energy, run.result.score) == (2, 2, 0.5)


def test_the_beacon_gives_tenths_within_its_range():
    settings = CORRIDOR | {"map.rows": ["A--", "---"], "sensors.beacon_range": 2}
    run = Recording(agent=scripted("east", "south", "east"), settings=settings)
    assert [step.percept.beacon for step in run.steps] == [0, 10, 14, None]


def test_noise_has_the_rates_that_were_set():
    settings = {
        "map.rows": ["A" + "-" * 20],
        "dirt.rate": 0,
        "sensors.walls": "around",
        "sensors.missed_wall": 0.1,
        "sensors.wrong_dirt": 0.2,
        "sensors.beacon_sigma": 2,
        "run.steps": 5020,
    }
    run = Recording(agent=scripted(*["east"] * 20, *["idle"] * 5000), settings=settings)
    read = [step.percept for step in run.steps[20:]]
    assert statistics.mean("north" not in r.walls for r in read) == pytest.approx(0.1, abs=0.015)
    assert not any("west" in r.walls for r in read)
    assert statistics.mean(r.dirt for r in read) == pytest.approx(0.2, abs=0.02)
    assert statistics.mean(r.beacon for r in read) == pytest.approx(200, abs=1)
    assert statistics.stdev(r.beacon for r in read) == pytest.approx(20, abs=1)


def test_two_agents_on_one_seed_meet_the_same_room():
    first, second = (Recording(agent=a, seed=4, settings={"run.steps": 1}).header
                     for a in ("random", "cleaner"))  # fmt: skip
    assert (first.rows, first.dirt, first.dock) == (second.rows, second.dirt, second.dock)
    assert Recording(seed=5, settings={"run.steps": 1}).header.rows != first.rows


def test_everything_is_placed_in_the_part_that_holds_the_start():
    settings = {"map.rows": ["--O----"], "dirt.rate": 1, "robot.start": [1, 0]}
    run = Recording(settings=settings)
    assert {(x, y) for x, y, _ in run.header.dirt} == {(0, 0), (1, 0)}
    assert (run.header.dock, run.result.reachable) == ((1, 0), 2)


def test_an_exact_share_is_rounded_down_as_typed():
    settings = {"map.kind": "clear", "map.size": 10, "dirt.rate": 0.29, "run.steps": 0}
    assert len(Recording(settings=settings).header.dirt) == 29


@given(st.integers(1, 45), st.integers(1, 45), seeds)
def test_a_flat_is_one_connected_floor(width, height, seed):
    run = Recording(seed=seed, settings={"map.size": [width, height], "run.steps": 0})
    assert run.result.reachable == "".join(run.header.rows).count("-")
