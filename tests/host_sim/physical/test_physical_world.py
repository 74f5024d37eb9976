"""The clock, and the faults that `physics.events` schedules."""

from math import pi

from pytest import approx  # noqa: PT013

from robots_on_pins import DiyOnPins, RoombaOnPins


def test_ticks_wrap_within_the_first_minute():
    world = DiyOnPins().world
    before = world.ticks_ms()
    world.advance(60_000)
    assert world.ticks_ms() == before + 60_000 - 2**30


def test_events_begin_and_end_on_time():
    events = [
        {"kind": "press", "at_s": 1, "part": "left_bump"},
        {"kind": "lift", "at_s": 2, "seconds": 1},
        {"kind": "cut", "at_s": 4, "seconds": 1, "pin": "uart_rx"},
        {"kind": "carry", "at_s": 6, "to": [1000, 900, 90]},
        {"kind": "jam", "at_s": 10},
    ]
    create = RoombaOnPins(128, 132, events=events)

    def ask_at(seconds, packet):
        create.advance(round(seconds * 1000) - create.world.now_ms)
        create.send(142, packet)
        return list(create.listen(1))

    answers = [ask_at(seconds, 7) for seconds in (0.9, 1.1, 1.5, 2.5, 3.5, 4.5, 5.5, 7, 9.5)]
    assert answers == [[0], [2], [0], [12], [0], [], [0], [12], [0]]
    assert create.world.chassis.pose == approx((1000, 900, pi / 2))
    create.drive(100, 100, 0)
    assert ask_at(11, 14) == [0b11000]


def test_a_dock_without_power_does_not_charge():
    diy = DiyOnPins(at=None, events={"kind": "dock_off", "seconds": 1})
    diy.advance(500)
    assert (diy.world.at_dock, diy.world.charging, diy.level("dock")) == (True, False, 0)
    diy.advance(1000)
    assert (diy.world.charging, diy.level("dock")) == (True, 1)
