from math import hypot
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridvac
from agent_inputs import briefings, percepts
from agent_state import numbers_in
from gridvac_fw.agent import DX, DY, EAST, NORTH, SOUTH, STOP, WEST, Unsuitable, briefing_from
from gridvac_fw.agents.tiny import Tiny, dock_fit
from helpers import seeds


def test_it_cleans_most_of_the_room_and_docks():
    assert mean(gridvac.run("charger", "tiny", seed=seed).score for seed in range(15)) >= 0.7


@settings(max_examples=20)
@given(seeds, st.integers(2, 20), st.sampled_from(["around", "contact"]))
def test_it_always_gets_back_to_its_dock_in_a_clear_room(seed, size, walls):
    chosen = {"map.kind": "clear", "map.size": size, "sensors.walls": walls, "run.steps": 400}
    chosen["robot.start"] = "dock"
    assert gridvac.run("charger", "tiny", seed=seed, settings=chosen).at_dock


@settings(max_examples=20)
@given(seeds, st.sampled_from(["bit", "none"]))
def test_it_cleans_a_room_that_has_no_dock(seed, dirt_sensor):
    result = gridvac.run("room", "tiny", seed=seed, settings={"sensors.dirt": dirt_sensor})
    assert result.dirt_left == 0


@settings(max_examples=20)
@given(st.integers(-30, 30), st.integers(-30, 30))
def test_exact_readings_place_the_dock(dock_x, dock_y):
    fit, x, y = dock_fit.new_fit(), 0, 0
    for move in ([EAST] * 8 + [SOUTH] * 8 + [WEST] * 8 + [NORTH] * 8) * 6:
        x, y = x + DX[move], y + DY[move]
        dock_fit.advance(fit, move)
        dock_fit.add_reading(fit, round(10 * hypot(dock_x - x, dock_y - y)))
    assert (dock_fit.cells_east(fit), dock_fit.cells_south(fit)) == (dock_x, dock_y)


def test_a_dock_and_no_wall_sensor_are_refused():
    with pytest.raises(Unsuitable, match=r"sensors\.walls"):
        Tiny(briefing_from({"has_dock": True, "wall_sensor": "none"}))


@settings(max_examples=20)
@given(briefings, st.lists(percepts, min_size=1, max_size=12))
def test_any_percepts_get_legal_actions_from_a_fixed_state(briefing, sequence):
    agent = Tiny(briefing)
    count = len(numbers_in(agent))
    for percept in (sequence * 300)[:300]:
        assert NORTH <= agent.act(percept) <= STOP
    numbers = numbers_in(agent)
    assert len(numbers) == count
    assert max(map(abs, numbers)) < 2**30


def test_micropython_takes_the_same_actions_in_512_bytes(micropython):
    linked = gridvac.run("charger", "tiny", seed=1, target="micropython")
    assert linked.digest == gridvac.run("charger", "tiny", seed=1).digest
    assert linked.agent_bytes <= 512


def test_it_has_no_more_attributes_than_fit_its_share_of_512_bytes():
    assert len(vars(Tiny(briefing_from({})))) <= 12
