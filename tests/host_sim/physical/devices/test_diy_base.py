"""The home-built robot's emulated parts. Expected values are from their data sheets."""

from math import pi

import pytest
from pytest import approx  # noqa: PT013

from robots_on_pins import DiyOnPins, count_change


@pytest.mark.parametrize(
    ("pins", "result"),
    [
        ((0, 1, 0, 1), "coast"),
        ((1, 1, 0, 1), "forward"),
        ((1, 0, 1, 1), "backward"),
        ((1, 1, 0, 0), "brake"),
        ((1, 0, 1, 0), "brake"),
        ((1, 1, 1, 0), "brake"),
        ((1, 1, 1, 1), "brake"),
        ((1, 0, 0, 1), "coast"),
        (None, "coast"),
    ],
)
def test_the_motor_driver_s_truth_table(pins, result):
    diy = DiyOnPins()
    diy.bridge(1, 1, 0, 1)
    diy.advance(500)
    x_mm = diy.world.x_mm
    if pins:
        diy.bridge(*pins)
    else:
        diy.world.release_pins()
    diy.advance(1000)
    low, high = {
        "backward": (-500, -300), "brake": (5, 20), "coast": (50, 100), "forward": (400, 500)
    }[result]  # fmt: skip
    assert low < diy.world.x_mm - x_mm < high


def test_quadrature_counts_follow_the_wheel_and_wrap():
    diy = DiyOnPins()
    before = diy.counts()
    diy.bridge(1, 1, 0, 0.5)
    diy.advance(1000)
    assert diy.counts() < before
    assert count_change(before, diy.counts()) == approx(
        (diy.world.x_mm - 1800) * 2800 / (pi * 65), abs=1
    )


def test_the_encoder_s_pins_step_in_gray_code():
    diy, states = DiyOnPins(), []
    diy.bridge(1, 1, 0, 0.12)
    for _ in range(100):
        state = f"{diy.level('left_encoder_a')}{diy.level('left_encoder_b')}"
        states += [state] * (states[-1:] != [state])
        diy.advance(1)
    assert states[:5] == ["00", "10", "11", "01", "00"]  # A leads B


def test_a_flat_robot_on_its_dock_does_not_jump_through_the_wall():
    diy = DiyOnPins(at=None, charge=0)
    diy.bridge(1, 1, 0, 1)
    diy.advance(3000)
    assert diy.world.at_dock


def test_a_switch_bounces_and_settles_within_10_ms():
    diy = DiyOnPins(bounce_ms=10)
    for down in (True, False) * 10:
        diy.hands.press_bumper("left", down)
        for _ in range(11):
            diy.advance(1)
        assert (diy.level("left_bump"), diy.level("right_bump")) == (not down, 1)
    assert diy.edges("left_bump") > 20


def test_cut_and_swapped_wires():
    diy = DiyOnPins(swap=[["left_bump", "right_bump"], ["left_in1", "left_in2"]], cut="button")
    diy.hands.press_bumper("left")
    diy.hands.press_button()
    diy.bridge(1, 1, 0, 0.5)
    diy.advance(300)
    assert (diy.level("left_bump"), diy.level("right_bump")) == (1, 0)
    assert (diy.level("button"), diy.edges("button")) == (1, 0)
    assert diy.world.heading > 0.2


@pytest.mark.parametrize(
    ("turn", "seen"), [(0, [True, True]), (-0.6, [True, False]), (0.6, [False, True]),
                       (pi, [False, False])]
)  # fmt: skip
def test_the_beacon_s_receivers_tell_the_side(turn, seen):
    diy = DiyOnPins()
    diy.hands.power_dock(False)
    diy.before_the_dock(1000, turn=turn)
    assert diy.edges("left_beacon") == diy.edges("right_beacon") == 0
    diy.hands.power_dock(True)
    diy.advance(15)
    assert [diy.edges(f"{side}_beacon") > 0 for side in ("left", "right")] == seen


def test_the_battery_and_the_piezo_read_as_volts():
    diy = DiyOnPins(charge=0.5)
    diy.advance(15)
    assert diy.world.analog(26) * 3.3 / 65535 * 122 / 22 == approx(11.25, abs=0.1)
    quiet = diy.world.analog(27)
    diy.hands.tap_piezo()
    diy.advance(15)
    assert diy.world.analog(27) > 10 * quiet


def test_the_expander_carries_the_slow_inputs():
    diy = DiyOnPins("esp32-diy", at=None)
    diy.world.i2c_write(*diy.bus, 0x20, 0x06, bytes([0b100011]))
    diy.hands.press_bumper("right")
    diy.hands.cliff_under("left")
    diy.advance(15)
    assert diy.world.i2c_read(*diy.bus, 0x20, 0x09, 1) == bytes([0b110101])
    assert diy.world.i2c_read(*diy.bus, 0x21, 0x09, 1) is None
