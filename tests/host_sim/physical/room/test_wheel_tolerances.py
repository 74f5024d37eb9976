"""How the wheels differ from the board file, which the firmware is not told."""

from math import degrees
from statistics import mean, stdev

from pytest import approx  # noqa: PT013

from robots_on_pins import RoombaOnPins


def test_the_wheels_default_errors():
    create = RoombaOnPins(128, 132, tolerances={}, slip=0)
    create.drive(285, 285, 3000)
    assert abs(create.world.heading) * 235 / (create.world.x_mm - 1800) == approx(0.005, rel=0.05)
    create = RoombaOnPins(128, 132, tolerances={}, slip=0)
    create.drive(114, -114, 3000)
    assert abs(create.read(20, "h") / degrees(create.world.heading) - 1) == approx(0.02, abs=0.007)


def test_the_default_slip_is_one_percent():
    chassis, turns = RoombaOnPins(tolerances={}, wheel_mismatch=0).world.chassis, []
    for _ in range(200):
        heading = chassis.pose.heading
        chassis.move(-100, 100, 15)
        turns.append(chassis.pose.heading - heading)
    assert stdev(turns) / mean(turns) * 2**0.5 == approx(0.01, rel=0.2)
