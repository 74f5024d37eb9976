"""The parts that the mapping agents are built from."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridvac_fw.agent import DX, DY, briefing_from
from gridvac_fw.mapping.grid import VISITED, Grid, SearchPaused
from gridvac_fw.mapping.pacer import Pacer
from gridvac_fw.mapping.probability import (
    BIT,
    CERTAIN,
    beacon_surprisal,
    distance_tenths,
    surprisal,
)
from gridvac_fw.mapping.search import (
    IMPASSABLE,
    route_over_visited,
    route_to,
)
from gridvac_fw.mapping.weighted_search import route_towards
from helpers import distances, grid_of

plans = st.lists(st.text("---O", min_size=7, max_size=7), min_size=7, max_size=7)
places = st.tuples(st.integers(0, 6), st.integers(0, 6))


@given(plans, places)
def test_every_search_finds_a_shortest_route_and_leaves_the_map_as_it_was(rows, goal):
    rows[0] = "-" + rows[0][1:]
    grid, moves_to = grid_of(rows), distances(rows, (0, 0))
    before, start, end = bytes(grid.cells), grid.cell(0, 0), grid.cell(*goal)
    for route in (
        route_to(grid, start, end),
        route_over_visited(grid, start, end),
        route_towards(grid, start, goal, (0, IMPASSABLE, 0, 0), []),
    ):
        assert (route and route.length) == moves_to.get(goal)
        x = y = 0
        while route and route.length:
            move = route.pop()
            x, y = x + DX[move], y + DY[move]
            assert (x, y) in moves_to
        assert route is None or (x, y) == goal
    assert bytes(grid.cells) == before


def moves_of(route):
    return [route.pop() for _ in range(route.length)]


def behind_a_long_wall():
    """The cell (59, 0) is reached only round the wall's southern end."""
    return grid_of(["-" * 58 + "O-"] * 59 + ["-" * 60])


@pytest.mark.parametrize(
    "find",
    [
        lambda grid: route_over_visited(grid, grid.cell(0, 0), grid.cell(59, 0)),
        lambda grid: route_towards(grid, grid.cell(0, 0), (59, 0), (IMPASSABLE,) * 2 + (0, 0), []),
    ],
)
def test_a_paused_search_gives_the_route_of_an_unbroken_one(find):
    grid = behind_a_long_wall()
    before = bytes(grid.cells)
    unbroken, pauses = moves_of(find(grid)), 0
    grid.pacer = Pacer(grid)
    while True:
        grid.pacer.begin_step(may_pause=True)
        try:
            route = find(grid)
            break
        except SearchPaused:
            pauses += 1
    assert (moves_of(route), bytes(grid.cells)) == (unbroken, before)
    assert pauses >= 4


def test_a_paused_search_does_not_disturb_another():
    grid = behind_a_long_wall()
    grid.pacer, before = Pacer(grid), bytes(grid.cells)
    grid.pacer.begin_step(may_pause=True)
    with pytest.raises(SearchPaused):
        route_over_visited(grid, grid.cell(0, 0), grid.cell(59, 0))
    assert route_over_visited(grid, grid.cell(1, 0), grid.cell(59, 0)).length == 2 * 59 + 58
    assert bytes(grid.cells) == before


@given(st.lists(st.tuples(st.integers(-90, 90), st.integers(-90, 90))))
def test_the_map_keeps_its_cells_as_it_grows(visits):
    grid = Grid()
    for place in visits:
        assert grid.make_room(*place)
        grid.set_terrain(grid.cell(*place), VISITED)
    cells = (cell for cell, content in enumerate(grid.cells) if content)
    assert {(grid.x_of(cell), grid.y_of(cell)) for cell in cells} == set(visits)


@given(st.integers(1, CERTAIN))
def test_surprisal_is_the_logarithm(chance):
    assert surprisal(chance) == pytest.approx(-BIT * math.log2(chance / CERTAIN), abs=1)


@given(st.integers(-1024, 1024), st.integers(-1024, 1024))
def test_distance_is_within_its_stated_error(east, south):
    true = 10 * math.hypot(east, south)
    assert abs(distance_tenths(east, south) - true) <= 0.003 * true + 1


@given(st.integers(10, 200), st.integers(-30, 30), st.integers(1, 32))
def test_the_mean_of_many_readings_shows_a_small_error(sigma, error, times):
    briefing = briefing_from({"beacon_sigma_tenths": sigma})
    bits = min(times * (error / sigma) ** 2 / (2 * math.log(2)), 12)
    measured = beacon_surprisal(briefing, 1000, 1000 + error, times)
    assert measured == pytest.approx(BIT * bits, rel=0.1, abs=3)
