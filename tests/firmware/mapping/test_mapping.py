"""The parts that the mapping agents are built from."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridvac_fw.agent import DX, DY, briefing_from
from gridvac_fw.agents.cleaner.dirt_estimate import DirtEstimate
from gridvac_fw.agents.cleaner.dock_estimate import DockEstimate
from gridvac_fw.agents.cleaner.next_cell import best_cell
from gridvac_fw.mapping.grid import OPEN, VISITED, WALL, Grid
from gridvac_fw.mapping.probability import BIT, CERTAIN, distance_tenths, surprisal
from gridvac_fw.mapping.search import (
    IMPASSABLE,
    route_over_visited,
    route_to,
    route_to_work,
    route_towards,
)
from helpers import distances

plans = st.lists(st.text("---O", min_size=7, max_size=7), min_size=7, max_size=7)
places = st.tuples(st.integers(0, 6), st.integers(0, 6))


def grid_of(rows):
    """`-` is visited, `.` open and `O` wall, inside a ring of wall."""
    grid, width, height = Grid(), len(rows[0]), len(rows)
    grid.make_room(width, height)
    for y in range(-1, height + 1):
        for x in range(-1, width + 1):
            letter = rows[y][x] if 0 <= x < width and 0 <= y < height else "O"
            grid.cells[grid.cell(x, y)] = {"-": VISITED, ".": OPEN, "O": WALL}[letter]
    return grid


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


@given(st.lists(st.tuples(st.integers(-90, 90), st.integers(-90, 90))))
def test_the_map_keeps_its_cells_as_it_grows(visits):
    grid = Grid()
    for place in visits:
        assert grid.make_room(*place)
        grid.set_terrain(grid.cell(*place), VISITED)
    cells = (cell for cell, content in enumerate(grid.cells) if content)
    assert {(grid.x_of(cell), grid.y_of(cell)) for cell in cells} == set(visits)


def test_a_pocket_is_finished_before_the_open_floor():
    grid = grid_of(["OOO" + "." * 9, "..-" + "." * 9, "..O" + "." * 9])
    for heading in range(4):
        route = route_to_work(grid, grid.cell(2, 1), best_cell, heading)
        assert (route.x, route.y) == (1, 1)


@given(st.integers(1, CERTAIN))
def test_surprisal_is_the_logarithm(chance):
    assert surprisal(chance) == pytest.approx(-BIT * math.log2(chance / CERTAIN), abs=1)


@given(st.integers(-1024, 1024), st.integers(-1024, 1024))
def test_distance_is_within_its_stated_error(east, south):
    true = 10 * math.hypot(east, south)
    assert abs(distance_tenths(east, south) - true) <= 0.003 * true + 1


def test_dirt_is_worth_a_suck_as_bayes_says():
    """After one clean reading the chance of dirt is 0.02 / 0.74, or 1 in 37."""
    for price, worth in ((36, False), (38, True)):
        told = {"wrong_dirt_permille": 100, "options": {"dirt_price": price}}
        belief = DirtEstimate(briefing_from(told))
        belief.observe(0)
        assert belief.worth(1) is worth


@given(st.integers(-9, 9), st.integers(-9, 9))
def test_exact_distances_from_round_a_room_fix_the_dock(x, y):
    belief = DockEstimate(briefing_from({"beacon_sigma_tenths": 0}), 0, 0, 100)
    for place in ((0, 0), (8, 0), (0, 8), (-8, -8)):
        belief.observe(*place, round(10 * math.dist(place, (x, y))), 1)
        while belief.busy:
            belief.weigh_some(None)
    assert belief.best == (x, y)
