"""The fault monitor alone. Each test sets what the other parts hold, and reads the verdicts."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridvac_fw.agent import ABSENT, EAST, IDLE, Percept, briefing_from
from gridvac_fw.agents.cleaner.battery_filter import BatteryFilter
from gridvac_fw.agents.cleaner.dock_search import DockSearch
from gridvac_fw.agents.cleaner.fault_monitor import (
    CARRY_ON,
    DROP_MAP,
    GIVE_UP,
    HEAD_HOME,
    RETRY_OBSTACLES,
    WAIT,
    FaultMonitor,
)
from gridvac_fw.mapping.dead_reckoning import MAX_OBSTACLES, DeadReckoning
from helpers import seeds

TRUE_BEACON, WRONG_BEACON = 50, 90  # tenths of a cell, five cells from the dock


class Watched:
    """A monitor, and a robot that its map puts five cells east of the dock."""

    def __init__(self, sigma_tenths=0, exact=True, steps_left=0):
        told = {"has_dock": True, "starts_on_dock": True, "battery_capacity": 2000}
        briefing = briefing_from(told | {"beacon_sigma_tenths": sigma_tenths, "idle_cost": 0})
        self.steps_left = steps_left  # with few, it does not stand to listen
        self.reckoning, self.search = DeadReckoning(briefing), DockSearch(briefing, exact)
        self.battery, self.level = BatteryFilter(briefing), 1000
        self.battery.update(IDLE, self.level)
        self.monitor = FaultMonitor(briefing, exact, self.battery)
        self.put(5)

    def put(self, x):
        self.reckoning.x, self.search.docked = x, x == 0

    def bump(self, cells=1):
        self.reckoning.obstacles += tuple((6, y) for y in range(cells))

    def step(self, beacon=TRUE_BEACON, action=EAST, gain=0):
        self.level += gain - (action == EAST)
        percept = Percept()
        percept.beacon, percept.battery = beacon, self.battery.update(action, self.level)
        percept.steps_left = self.steps_left
        self.reckoning.moved = action == EAST
        return self.monitor.judge(self.reckoning, self.search, action, percept)

    def steps(self, count, *arguments, **options):
        return [self.step(*arguments, **options) for _ in range(count)]


@given(st.integers(0, 80), seeds)
def test_a_beacon_with_only_its_stated_noise_raises_no_alarm(sigma_tenths, seed):
    robot, chance = Watched(sigma_tenths), Random(seed)
    robot.bump()  # so that an alarm would make it lost
    readings = (max(round(chance.gauss(TRUE_BEACON, sigma_tenths)), 0) for _ in range(200))
    assert {robot.step(reading) for reading in readings} == {CARRY_ON}


def test_a_bump_alone_is_an_obstacle():
    robot = Watched()
    robot.bump()
    assert set(robot.steps(20)) == {CARRY_ON}
    assert not robot.monitor.wants_dock


def test_a_bump_with_no_beacon_to_ask_recalls_it():
    robot = Watched()
    robot.bump()
    assert robot.step(ABSENT) == CARRY_ON
    assert robot.monitor.wants_dock


def test_the_beacon_alone_recalls_it():
    robot = Watched()
    assert set(robot.steps(20, WRONG_BEACON)) == {CARRY_ON}
    assert robot.monitor.wants_dock


def test_a_bump_and_three_wrong_readings_make_it_lost():
    robot = Watched()
    robot.bump()
    robot.step()
    # The first is an outlier, as no move changes the distance that much.
    assert robot.steps(4, WRONG_BEACON) == [CARRY_ON] * 3 + [DROP_MAP]


@pytest.mark.parametrize(
    ("readings", "verdict"),
    [
        ([52, 72] * 16, DROP_MAP),  # sound, and 1.2 cells from the map's distance
        ([40, 60] * 16, WAIT),  # sound, and it agrees
        ([62] * 32, WAIT),  # stuck
        ([62, 300] + [62] * 30, WAIT),  # garbled
    ],
)
def test_after_a_bump_it_listens_and_only_a_sound_beacon_makes_it_lost(readings, verdict):
    robot = Watched(sigma_tenths=10, steps_left=1000)
    robot.step()
    robot.bump()
    seen = [robot.step(reading, IDLE if i else EAST) for i, reading in enumerate(readings)]
    assert seen == [WAIT] * 31 + [verdict]


def test_a_charge_explains_the_bumps_before_it():
    robot = Watched()
    robot.bump()
    robot.put(0)
    robot.step(0, IDLE, gain=1)
    robot.put(5)
    assert set(robot.steps(20, WRONG_BEACON)) == {CARRY_ON}


def test_too_many_obstacles_make_it_lost():
    robot = Watched()
    robot.bump(MAX_OBSTACLES - 1)
    assert robot.step() == CARRY_ON
    robot.bump()
    assert robot.step() == DROP_MAP


def test_no_charge_alone_is_a_power_cut_that_it_waits_200_steps_for():
    robot = Watched()
    robot.put(0)
    assert robot.steps(200, ABSENT, IDLE) == [CARRY_ON] * 199 + [GIVE_UP]


def test_no_charge_after_a_bump_makes_it_lost():
    robot = Watched()
    robot.bump()
    robot.put(0)
    assert robot.steps(2, ABSENT, IDLE) == [WAIT, DROP_MAP]


@pytest.mark.parametrize(("beacon", "verdict"), [(8, CARRY_ON), (14, DROP_MAP)])
def test_with_no_charge_the_mean_of_a_noisy_beacon_tells_a_wrong_cell(beacon, verdict):
    robot = Watched(sigma_tenths=20)
    robot.put(0)
    assert robot.steps(64, beacon, IDLE) == [CARRY_ON] * 63 + [verdict]


@pytest.mark.parametrize(
    ("on_the_way", "on_the_dock", "verdict"),
    [
        ([90] * 9, 90, CARRY_ON),  # stuck
        ([0] * 9, 0, CARRY_ON),  # stuck at what the dock gives
        ([90, 80] * 5, 80, CARRY_ON),  # wrong even on the dock
        ([90, 80] * 5, 0, DROP_MAP),  # sound, so the map was wrong
    ],
)
def test_a_charge_after_an_alarm_blames_the_beacon_or_the_map(on_the_way, on_the_dock, verdict):
    robot = Watched()
    for reading in on_the_way:
        robot.step(reading)
    robot.put(0)
    assert robot.step(on_the_dock, IDLE, gain=1) == verdict
    assert robot.monitor.ignores_beacon() == (verdict == CARRY_ON)


@pytest.mark.parametrize(("obstacles", "retries"), [(2, 5), (3, 0)])
def test_a_blocked_way_home_is_retried_only_if_few_obstacles_block_it(obstacles, retries):
    robot = Watched()
    robot.bump(obstacles)
    robot.search.failed_plans = 40
    assert robot.steps(retries + 1, action=IDLE) == [RETRY_OBSTACLES] * retries + [DROP_MAP]


def relocalising():
    robot = Watched()
    robot.bump(MAX_OBSTACLES)
    assert robot.step() == DROP_MAP
    robot.reckoning.obstacles, robot.reckoning.dock = (), None
    assert robot.monitor.is_relocalising(robot.reckoning)
    return robot


def test_relocalising_it_is_lost_again_if_it_never_nears_the_beacon():
    assert relocalising().steps(50) == [CARRY_ON] * 49 + [DROP_MAP]
    nearing = relocalising()
    assert {nearing.step(beacon) for beacon in range(200, 0, -1)} == {CARRY_ON}


def test_relocalising_with_no_beacon_it_waits_on_each_new_cell_for_a_charge():
    robot = relocalising()
    assert [robot.step(ABSENT), robot.step(ABSENT, IDLE)] == [WAIT, CARRY_ON]


def test_it_gives_up_when_lost_a_fourth_time():
    robot = Watched()
    robot.bump(MAX_OBSTACLES)
    seen = [(robot.step(), robot.monitor.is_lost_too_often()) for _ in range(4)]
    assert seen == [(DROP_MAP, False)] * 3 + [(GIVE_UP, True)]


def test_a_drop_in_the_battery_turns_it_home_and_a_confirmed_one_recalls_it():
    robot = Watched()
    assert [robot.step(gain=-300), robot.step()] == [HEAD_HOME] * 2
    assert not robot.monitor.wants_dock
    assert robot.step() == CARRY_ON
    assert robot.monitor.wants_dock


def test_it_gives_up_after_standing_400_steps_off_the_dock():
    assert Watched().steps(401, action=IDLE) == [CARRY_ON] * 400 + [GIVE_UP]


def test_where_walls_can_be_missed_it_leaves_the_beacon_to_the_hypotheses():
    robot = Watched(exact=False)
    assert set(robot.steps(20, WRONG_BEACON)) == {CARRY_ON}
    assert not robot.monitor.wants_dock
