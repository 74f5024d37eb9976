"""`cleaner` gets home when contacts are missed, the beacon is poor, or it meets a fault."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridvac
from helpers import Recording, maps, seeds

LARGE_AND_NOISY = {"map.size": 63, "sensors.missed_wall": 0.02}
VERY_NOISY = {"map.size": 45, "sensors.missed_wall": 0.1}
SMALL_BATTERY = {"map.size": 14, "robot.battery": 100}


def carried(at, cell):
    return SMALL_BATTERY | {"faults": [{"kind": "carried", "at": at, "cell": cell}]}


@pytest.mark.parametrize(
    ("scenario", "seed", "chosen"),
    [
        ("home", 9, LARGE_AND_NOISY),
        ("home", 1, VERY_NOISY),
        ("home", 0, VERY_NOISY | {"sensors.beacon_range": 6}),
        ("charger", 4, {"sensors.beacon_sigma": 8}),
        ("charger", 35, {"sensors.beacon_sigma": 8}),
        ("charger", 1, {"sensors.missed_wall": 0.02}),  # its routes to the dock take several steps
        ("home", 2, carried(58, [3, 3])),
        ("home", 8, carried(409, [1, 10])),
        ("home", 9, carried(416, [13, 9])),
    ],
)
def test_it_covers_the_floor_and_docks(scenario, seed, chosen):
    result = gridvac.run(scenario, seed=seed, settings=chosen)
    assert result.at_dock
    assert result.visited >= 0.97 * result.reachable


def test_on_a_trip_that_needs_its_spare_energy_it_keeps_enough_to_pass_an_obstacle():
    """With its usual spare energy, it reaches 44 cells along this corridor."""
    corridor = {"map.rows": ["-" * 60] * 2, "robot.start": [0, 0], "robot.battery": 100}
    corridor |= {"dirt.rate": 0, "run.steps": 20_000}
    plain = Recording(settings=corridor)
    there = next(step.t for step in plain.steps if step.at[0] == 48)
    back = next(step.at for step in plain.steps[there:] if step.at[0] == 20)
    obstacle = {"kind": "obstacle", "at": there, "cell": list(back)}
    assert gridvac.run(settings=corridor | {"faults": [obstacle]}).at_dock


@settings(max_examples=30)
@given(maps, st.sampled_from([0.02, 0.1, 0.3]), st.sampled_from(["contact", "around"]), seeds)
def test_whatever_is_missed_it_stops_by_itself(plan, missed, walls, seed):
    noise = {"sensors.missed_wall": missed, "sensors.walls": walls, "run.steps": 50_000}
    assert gridvac.run(seed=seed, settings=plan | noise).ended == "stop"


@pytest.mark.parametrize(
    "chosen", [{"map.size": 14, "sensors.missed_wall": 0.1}, carried(58, [3, 3])]
)
def test_micropython_takes_the_same_actions(micropython, chosen):
    linked = gridvac.run(seed=2, settings=chosen, target="micropython")
    assert linked.digest == gridvac.run(seed=2, settings=chosen).digest


@pytest.mark.slow
def test_a_large_noisy_home_fits_a_picos_heap(micropython):
    chosen = LARGE_AND_NOISY | {"robot.battery": 2000}
    result = gridvac.run(settings=chosen, target="micropython")
    assert (result.at_dock, result.out_of_memory) == (True, False)
    assert result.agent_bytes <= 48 * 1024
