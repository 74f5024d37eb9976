"""The choice of the next cell, and the estimates of dirt and of the dock."""

import math

from hypothesis import given
from hypothesis import strategies as st

from gridvac_fw.agent import ABSENT, briefing_from
from gridvac_fw.agents.cleaner.dirt_estimate import DirtEstimate
from gridvac_fw.agents.cleaner.dock_estimate import DockEstimate
from gridvac_fw.agents.cleaner.next_cell import best_cell
from gridvac_fw.mapping.probability import distance_tenths
from gridvac_fw.mapping.search import route_to_work
from helpers import grid_of


def test_a_pocket_is_finished_before_the_open_floor():
    grid = grid_of(["OOO" + "." * 9, "..-" + "." * 9, "..O" + "." * 9])
    for heading in range(4):
        route = route_to_work(grid, grid.cell(2, 1), best_cell, heading)
        assert (route.x, route.y) == (1, 1)


def test_dirt_is_worth_a_suck_as_bayes_says():
    """After one clean reading the chance of dirt is 0.02 / 0.74, or 1 in 37."""
    for price, worth in ((36, False), (38, True)):
        told = {"wrong_dirt_permille": 100, "options": {"dirt_price": price}}
        estimate = DirtEstimate(briefing_from(told))
        estimate.observe(0)
        assert estimate.worth(1) is worth


@given(st.integers(-9, 9), st.integers(-9, 9))
def test_exact_distances_from_round_a_room_fix_the_dock(x, y):
    estimate = DockEstimate(briefing_from({"beacon_sigma_tenths": 0}), 0, 0, 100)
    for place in ((0, 0), (8, 0), (0, 8), (-8, -8)):
        estimate.observe(*place, round(10 * math.dist(place, (x, y))), 1)
        while estimate.busy:
            estimate.weigh_some(lambda place: 0)
    assert estimate.best == (x, y)


@given(st.integers(0, 600), st.integers(0, 20))
def test_a_ring_holds_exactly_the_cells_between_its_two_distances(inner, width):
    estimate, seen = DockEstimate(briefing_from({"beacon_sigma_tenths": 0}), 0, 0, 0), []
    assert estimate.narrow_to_ring(3, -2, inner, inner + width)
    estimate.observe(0, 0, ABSENT, 1)
    while estimate.busy:
        estimate.weigh_some(lambda place: seen.append(place) or 0)
    span = range(-inner // 10 - 4, inner // 10 + 5)
    ring = [(x, y) for x in span for y in span if 0 <= distance_tenths(x, y) - inner <= width]
    assert sorted(seen) == [(x + 3, y - 2) for x, y in ring]
