"""What always holds of the hypotheses, whichever moves a robot makes and whatever it feels."""

from random import Random

from hypothesis import given
from hypothesis import strategies as st

from gridvac_fw.agent import DX, DY, EAST, MOVES, WEST, Percept, briefing_from
from gridvac_fw.agents.cleaner.hypotheses import Hypotheses
from gridvac_fw.agents.cleaner.position_check import PositionCheck
from gridvac_fw.mapping.dead_reckoning import DeadReckoning
from gridvac_fw.mapping.grid import TERRAIN, VISITED, WALL
from helpers import is_floor, seeds

plans = st.lists(st.text("---O", min_size=9, max_size=9), min_size=9, max_size=9)


class Tracked:
    """A robot with a bumper alone, which starts at (0, 0) of `rows`."""

    def __init__(self, rows, missed_permille=100):
        told = {"wall_sensor": "contact", "dirt_sensor": "none"}
        self.briefing = briefing = briefing_from(told | {"missed_wall_permille": missed_permille})
        self.rows, self.at = ["-" + rows[0][1:], *rows[1:]], (0, 0)
        self.reckoning = DeadReckoning(briefing)
        self.hypotheses = Hypotheses(briefing, self.reckoning)

    def move(self, move, feels=True):
        ahead, percept = (self.at[0] + DX[move], self.at[1] + DY[move]), Percept()
        if is_floor(self.rows, ahead):
            self.at = ahead
        else:
            percept.blocked = feels
        self.hypotheses.update(move, percept)
        assert self.hypotheses.make_room()

    def cells(self, hypothesis, terrain):
        grid = self.reckoning.grid
        chosen = (c for c in range(len(grid.cells)) if hypothesis.content(c) & TERRAIN == terrain)
        return {(grid.x_of(cell), grid.y_of(cell)) for cell in chosen}


@given(plans, seeds)
def test_they_stay_few_small_and_on_their_own_floor(rows, seed):
    robot, chance = Tracked(rows), Random(seed)
    for _ in range(60):
        robot.move(chance.choice(MOVES), feels=chance.random() > 0.3)
        hypotheses = robot.hypotheses
        assert 1 <= len(hypotheses.all) <= 32
        assert not hypotheses.leader.edits
        assert robot.reckoning.here == hypotheses.leader.here
        surprisals = [each.surprisal for each in hypotheses.all]
        assert surprisals == sorted(surprisals)
        assert surprisals[0] == 0
        assert all(each.content(each.here) & TERRAIN == VISITED for each in hypotheses.all)


@given(plans, seeds)
def test_a_new_leader_leaves_every_map_as_it_was(rows, seed):
    robot, chance = Tracked(rows), Random(seed)
    for _ in range(15):
        robot.move(chance.choice(MOVES), feels=chance.random() > 0.3)

    def maps():
        return [[robot.cells(h, kind) for kind in (WALL, VISITED)] for h in robot.hypotheses.all]

    before = maps()
    robot.hypotheses.follow_another()
    assert maps() == before


def after_a_missed_contact():
    """In a corridor of four cells, it has hit the east wall unawares, and then felt it."""
    robot = Tracked(["----"], missed_permille=300)
    robot.move(WEST)
    for feels in (True, True, True, False, True):
        robot.move(EAST, feels)
    assert robot.reckoning.x == 4
    return robot


def test_a_known_wall_repairs_the_map_back_to_the_missed_contact():
    robot = after_a_missed_contact()
    for _ in range(4):
        robot.move(WEST)
    assert (robot.reckoning.x, robot.reckoning.y) == robot.at == (0, 0)
    assert robot.cells(robot.hypotheses.leader, VISITED) == {(x, 0) for x in range(4)}
    assert robot.cells(robot.hypotheses.leader, WALL) == {(-1, 0), (4, 0)}


def test_a_check_leads_to_the_wall_that_settles_the_doubt():
    robot = after_a_missed_contact()
    check = PositionCheck(robot.briefing, robot.hypotheses)
    for _ in range(20):
        if (move := check.next_move()) is not None:
            robot.move(move)
    assert (robot.reckoning.x, robot.reckoning.y) == robot.at
