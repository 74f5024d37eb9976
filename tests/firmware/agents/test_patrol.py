from collections import Counter
from random import Random
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridvac
from agent_inputs import briefings, percepts
from agent_state import numbers_in
from gridvac_fw.agent import NORTH, STOP, briefing_from
from gridvac_fw.agents.cleaner import Cleaner
from gridvac_fw.agents.patrol import Patrol
from gridvac_fw.agents.patrol.floor_graph import FloorGraph
from gridvac_fw.agents.patrol.regrowth_estimate import RegrowthEstimate
from gridvac_fw.agents.patrol.tour_search import TourSearch
from gridvac_fw.agents.patrol.walk_search import WalkSearch
from gridvac_fw.dice import Dice
from gridvac_fw.mapping.probability import CERTAIN
from helpers import maps, seeds

walls = st.sampled_from(["contact", "around"])


def followed(scenario, seed, chosen, false_percept_by_step=None):
    """The result, and each step's place and contact. The agent is not told its position."""
    sensed = []

    class Followed(Patrol):
        def __init__(self, briefing):
            super().__init__(briefing_from(vars(briefing) | {"position_sensor": False}))

        def act(self, percept):
            told = (false_percept_by_step or {}).get(len(sensed), percept)
            sensed.append(((percept.x, percept.y), percept.blocked))
            return super().act(told)

    return gridvac.run(scenario, Followed, seed=seed, settings=chosen), sensed


def clear_floor(width, height):
    floor = FloorGraph()
    for y in range(height):
        for x in range(width):
            floor.node_at(x, y)
    floor.link()
    for _ in range(floor.nodes):
        floor.measure_next()
    return floor


def shortened(floor, seed=0):
    tour = TourSearch(floor, Dice(seed))
    for _ in range(200 * floor.nodes):
        if not tour.is_shortest():
            tour.try_change()
    return tour


def assert_covers(floor, walk):
    assert set(walk) == set(range(floor.nodes))
    assert all(floor.distances[walk[i - 1]][walk[i]] == 1 for i in range(len(walk)))


def test_it_maps_the_maze_and_keeps_it_low():
    results = [gridvac.run("maze", seed=seed) for seed in range(10)]
    assert {result.mapped for result in results} == {0.96}
    assert mean(result.dirt_sos_mean for result in results) <= 36


def test_a_budget_is_spent_late():
    budget = {"agent.energy_budget": 1600}
    results = [gridvac.run("maze", seed=seed, settings=budget) for seed in range(10)]
    assert mean(result.dirt_sos for result in results) <= 45


def test_it_beats_a_fixed_tour_where_one_corner_is_busy():
    assert gridvac.run("regrowth", settings={"run.steps": 8000}).mean_clean >= 22.2


@settings(max_examples=20)
@given(
    seeds,
    st.sampled_from(["maze", "home", "charger", "room"]),
    st.integers(0, 500),
    st.lists(st.integers(0, 3), min_size=3, max_size=3),
)
def test_the_budget_is_never_exceeded(seed, scenario, budget, costs):
    chosen = dict(zip(("costs.move", "costs.suck", "costs.idle"), costs, strict=True))
    chosen |= {"agent.energy_budget": budget, "run.steps": 300}
    assert gridvac.run(scenario, "patrol", seed=seed, settings=chosen).energy <= budget


@settings(max_examples=10)
@given(seeds, maps, walls)
def test_it_keeps_coming_back_to_every_cell_without_bumping(seed, chosen_map, wall_sensor):
    chosen = chosen_map | {"dirt.regrow": 0.001, "sensors.walls": wall_sensor, "run.steps": 1500}
    result, sensed = followed("regrowth", seed, chosen | {"sensors.position": True})
    assert len({place for place, _ in sensed[-600:]}) == result.reachable
    assert not any(blocked for _, blocked in sensed[-600:])


def test_a_floor_too_large_to_plan_is_covered_by_one_lap_repeated():
    chosen = {"map.kind": "random", "map.size": 16, "map.walls": 0.1, "sensors.position": True}
    result, sensed = followed("regrowth", 0, chosen | {"dirt.regrow": 1e-9, "run.steps": 1500})
    late = [place for place, _ in sensed[700:]]
    lap = next(moves for moves in range(2, 400) if late[moves:] == late[:-moves])
    assert len(set(late[:lap])) == result.reachable


def test_it_carries_on_when_the_heap_fills(monkeypatch):
    def fail(floor):
        raise MemoryError

    monkeypatch.setattr(FloorGraph, "measure_next", fail)
    result, sensed = followed("maze", 0, {"run.steps": 1000, "sensors.position": True})
    assert len({place for place, _ in sensed[-600:]}) == result.reachable


@pytest.mark.parametrize("budget", [{}, {"agent.energy_budget": 500}])
def test_it_recharges_and_parks_when_it_starts_on_a_dock(budget):
    chosen = {"map.size": 10, "robot.battery": 150, "dirt.regrow": 0.002, "run.steps": 1200}
    result = gridvac.run("home", "patrol", settings=chosen | budget | {"run.until": "steps"})
    assert result.at_dock
    assert result.energy > 150


def test_it_says_that_it_is_lost_in_the_step_that_its_cleaner_is():
    def lost_by_step(agent_class):
        flags = []

        class Watched(agent_class):
            def act(self, percept):
                action = super().act(percept)
                flags.append(self.is_lost)
                return action

        carried = {"map.size": 12, "faults": [{"kind": "carried", "at": 60}]}
        gridvac.run("home", Watched, settings=carried)
        return flags

    flags = lost_by_step(Patrol)
    assert not any(flags[:60])
    assert flags[-1]
    assert flags == lost_by_step(Cleaner)


def test_several_robots_share_the_maze():
    result = gridvac.run("maze", ["patrol"] * 2, settings={"run.steps": 600})
    assert result.visited == result.reachable


@settings(max_examples=10)
@given(seeds, st.integers(2, 6), st.integers(2, 6))
def test_a_tour_of_a_clear_room_comes_close_to_the_shortest(seed, width, height):
    floor = clear_floor(width, height)
    tour = shortened(floor, seed)
    walk = floor.walk_through(tour.best_stops)
    assert_covers(floor, walk)
    assert len(walk) == tour.best_moves <= floor.nodes + 3


def test_the_walk_search_favours_a_busy_node_and_leave_none_out():
    floor = clear_floor(4, 4)
    chances = [CERTAIN // 20] + [CERTAIN // 1000] * 15
    tour = floor.walk_through(shortened(floor).best_stops)
    loops = WalkSearch(floor, Dice(0), chances, 1, 17, tour)
    for _ in range(1000):
        loops.try_change(10)
    assert_covers(floor, loops.best_walk)
    assert Counter(loops.best_walk)[0] > 1
    assert loops.best_dirt < loops.expected_dirt(tour)


def watched(chances, cap, gap_steps, visits):
    regrowth, chance = RegrowthEstimate(cap), Random(0)
    for _ in range(visits):
        for _ in range(gap_steps):
            regrowth.tick()
        for node, each in enumerate(chances):
            units = sum(chance.random() < each for _ in range(gap_steps))
            regrowth.leave(node, min(units, cap), 0)
    return regrowth


@pytest.mark.parametrize("cap", [1, 9])
@pytest.mark.parametrize("chance", [0.005, 0.05])
def test_a_chance_is_learned_though_the_cell_fills_up(chance, cap):
    learned = watched([chance], cap, 30, 3000).chance(0) / CERTAIN
    assert learned == pytest.approx(chance, rel=0.15)


def test_luck_is_not_taken_for_a_busy_node():
    assert watched([0.01] * 25, 1, 30, 100).uneven_chances() is None
    busy, *quiet = watched([0.05] + [0.005] * 24, 1, 30, 100).uneven_chances()
    assert busy > 4 * max(quiet)


@settings(max_examples=30)
@given(briefings, st.lists(percepts, min_size=1, max_size=12))
def test_any_percepts_get_legal_actions_in_bounded_memory(briefing, sequence):
    agent = Patrol(briefing)
    for percept in (sequence * 300)[:300]:
        assert NORTH <= agent.act(percept) <= STOP
    numbers = numbers_in(agent)
    assert len(numbers) < 20_000
    assert max(map(abs, numbers)) < 2**30


@settings(max_examples=10)
@given(seeds, st.integers(0, 300), st.lists(percepts, min_size=1, max_size=5))
def test_it_recovers_from_a_burst_of_nonsense(seed, start_step, nonsense):
    chosen = {"run.steps": 900, "sensors.position": True}
    result, sensed = followed("maze", seed, chosen, dict(enumerate(nonsense, start_step)))
    assert len({place for place, _ in sensed[-300:]}) == result.reachable


@pytest.mark.parametrize(
    ("scenario", "chosen"),
    [("maze", {"agent.energy_budget": 1600}), ("regrowth", {"run.steps": 1500})],
)
def test_micropython_takes_the_same_actions(micropython, scenario, chosen):
    linked = gridvac.run(scenario, settings=chosen, target="micropython")
    assert linked.digest == gridvac.run(scenario, settings=chosen).digest
