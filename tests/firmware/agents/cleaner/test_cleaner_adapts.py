"""`cleaner` under noise, among other robots, without knowing its dock, and short of memory."""

from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridvac
from helpers import maps, seeds

UNTIL_STOP = {"map.size": 10, "run.until": "stop", "run.steps": 2000}


def runs(scenario, count, chosen, agent="cleaner"):
    return [gridvac.run(scenario, agent, seed=seed, settings=chosen) for seed in range(count)]


@given(maps, st.sampled_from([0, 0.1]), st.sampled_from([0, 0.1]), seeds)
def test_told_to_get_it_clean_it_does_whatever_the_noise(plan, missed, wrong, seed):
    noise = {"sensors.missed_wall": missed, "sensors.wrong_dirt": wrong}
    assert gridvac.run("room", seed=seed, settings=plan | noise).ended == "clean"


def test_a_higher_dirt_price_buys_a_cleaner_room_with_energy():
    noisy = UNTIL_STOP | {"sensors.wrong_dirt": 0.1}
    thrifty, thorough = (runs("room", 10, noisy | {"agent.dirt_price": p}) for p in (10, 50))
    assert sum(r.dirt_left for r in thorough) == 0 < sum(r.dirt_left for r in thrifty)
    assert max(r.energy for r in thrifty) < min(r.energy for r in thorough)


def test_it_mends_its_map_where_dead_reckoning_fails():
    noisy = UNTIL_STOP | {"map.walls": 0.1, "sensors.missed_wall": 0.1}
    ours, trusting = (runs("room", 30, noisy, agent) for agent in ("cleaner", "nearest"))
    assert sum(not r.dirt_left for r in ours) >= 28 > sum(not r.dirt_left for r in trusting)


def test_it_docks_when_contacts_are_missed():
    noisy = {"map.size": 14, "sensors.missed_wall": 0.05, "sensors.beacon_range": 6}
    assert sum(r.at_dock for r in runs("home", 10, noisy)) >= 9


@pytest.mark.parametrize(
    "chosen",
    [
        {"sensors.beacon_sigma": 0},
        {"sensors.beacon_sigma": 5},
        {"sensors.beacon_range": 8, "robot.battery": 300},
        {"robot.battery": "none"},
        {"costs.idle": 1},
    ],
)
def test_it_finds_a_dock_that_it_has_never_seen(chosen):
    assert mean(r.score for r in runs("charger", 4, chosen)) > 0.99


def test_it_finds_a_distant_dock():
    far = {"map.size": 60, "map.walls": 0, "robot.start": [1, 1], "dock.at": [58, 55]}
    assert gridvac.run("charger", settings=far | {"robot.battery": 250}).at_dock


@settings(max_examples=40)
@given(
    st.sampled_from(["clear", "random", "bomberman", "corner", "room", "hallway"]),
    st.integers(8, 12),
    st.integers(2, 10),
    st.sampled_from(["around", "contact"]),
    seeds,
)
def test_several_robots_always_finish_a_room(kind, size, robots, walls, seed):
    chosen = {"map.kind": kind, "map.size": size, "sensors.walls": walls, "run.steps": 1500}
    assert gridvac.run("arena", ["cleaner"] * robots, seed=seed, settings=chosen).ended == "clean"


def test_a_robot_in_a_doorway_is_not_remembered_as_a_wall():
    def leaves_late(bumpers, dirty, actions=iter(["idle"] * 30 + ["north"])):  # noqa: B008
        return next(actions, "stop")

    chosen = {"map.rows": ["OO-OO", "A-A-1"], "run.until": "stop", "run.steps": 1000}
    result = gridvac.run("arena", ["cleaner", leaves_late], settings=chosen)
    assert (result.dirt_left, result.ended) == (0, "stop")


@pytest.mark.parametrize("missed_wall", [0, 0.001])
def test_out_of_memory_it_stops_exploring_and_goes_home(micropython, missed_wall):
    endless = {"map.kind": "clear", "map.size": 700, "robot.battery": 10**6, "dirt.rate": 0.01}
    chosen = endless | {"sensors.missed_wall": missed_wall, "run.steps": 30_000}
    result = gridvac.run(settings=chosen | {"target.heap_kb": 140}, target="micropython")
    assert (result.ended, result.at_dock, result.out_of_memory) == ("stop", True, True)
    assert result.steps < 20_000
