from hypothesis import given
from hypothesis import strategies as st

from gridvac_fw.agent import ABSENT, EAST, IDLE, SUCK, Briefing, briefing_from
from gridvac_fw.agents.cleaner.battery_filter import BatteryFilter

CAPACITY = 100
COSTS = {EAST: 1, SUCK: 2, IDLE: 0}
actions = st.sampled_from(list(COSTS))


def started(level=50):
    battery = BatteryFilter(briefing_from({"battery_capacity": CAPACITY, "suck_cost": 2}))
    battery.update(IDLE, level)
    return battery


@given(st.integers(0, CAPACITY), st.lists(st.tuples(actions, st.booleans())))
def test_a_true_gauge_is_always_believed(level, steps):
    battery = started(level)
    for action, is_on_dock in steps:
        before = level
        if action == IDLE and is_on_dock:
            level = min(level + 1, CAPACITY)
        elif COSTS[action] <= level:
            level -= COSTS[action]
        assert battery.update(action, level) == level
        assert (battery.believed, battery.rose) == (True, level > before)
        assert (battery.sagged, battery.may_have_sagged) == (False, False)


@given(st.lists(st.tuples(actions, st.integers(ABSENT, 2 * CAPACITY)), max_size=20))
def test_no_gauge_makes_it_plan_with_more_than_it_can_have(steps):
    battery, most = started(), 50
    for action, reading in steps:
        could_pay = battery.level >= COSTS[action]
        most += 1 if action == IDLE or not could_pay else -COSTS[action]
        assert 0 <= battery.update(action, reading) <= most


def test_a_stuck_or_dead_gauge_gives_way_to_the_count():
    for reading in (50, ABSENT):
        battery = started()
        assert [battery.update(action, reading) for action in (EAST, SUCK, EAST)] == [49, 47, 46]
        assert not battery.can_show_charge()


def test_a_drop_is_a_sag_at_its_third_reading():
    battery = started()
    seen = [
        (battery.update(EAST, r), battery.may_have_sagged, battery.sagged) for r in (30, 29, 28)
    ]
    assert seen == [(49, True, False), (48, True, False), (28, False, True)]


def test_one_garbled_reading_changes_nothing_and_the_next_raises_no_suspicion():
    battery = started()
    seen = [(battery.update(EAST, r), battery.may_have_sagged) for r in (7, 48, 3, 46)]
    assert seen == [(49, True), (48, False), (47, False), (46, False)]


def test_with_no_battery_it_is_always_full():
    battery = BatteryFilter(Briefing())
    assert battery.update(EAST, ABSENT) == ABSENT
    assert battery.is_full()
