"""The emulated Roomba's modes and motor commands. Expected values are from its documents."""

from math import pi

import pytest
from pytest import approx  # noqa: PT013

from robots_on_pins import CLIFF, FULL, OFF, PASSIVE, SAFE, RoombaOnPins


@pytest.mark.parametrize(
    ("opcodes", "mode"),
    [
        ([131], OFF),
        ([128], PASSIVE),
        ([128, 130], SAFE),
        ([128, 131], SAFE),
        ([128, 132], FULL),
        ([128, 132, 128], PASSIVE),
        ([128, 132, 135], PASSIVE),
        ([128, 132, 173], OFF),
        ([128, 1, 255, 131], SAFE),  # unknown opcodes are skipped
        ([128, 145, 0, 131, 0, 132], PASSIVE),  # a refused command takes its arguments with it
        ([128, 140, 0, 2, 131, 131, 131, 131], PASSIVE),  # a song has two bytes a note
    ],
)
def test_modes(opcodes, mode):
    assert RoombaOnPins(*opcodes).mode == mode


def test_off_answers_nothing_and_passive_does_not_drive():
    create = RoombaOnPins(142, 35)
    assert create.listen(100) == b""
    create.send(128)
    create.drive(200, 200, 500)
    assert create.world.x_mm == 1800


def test_a_lost_byte_turns_data_into_a_reset():
    create = RoombaOnPins(128, 132, 0, 7, 0, 7)  # the opcode of Drive Direct is missing
    assert b"release-" in create.listen(3000)
    assert create.mode == OFF


def test_the_wheels_keep_their_last_command_and_bumps_do_not_trip_safe():
    create = RoombaOnPins(128, 131, at=(1800, 1800, pi))
    create.drive(200, 200, 20_000)
    create.world.release_pins()
    assert (create.read(7), create.read(35), create.world.motors_running) == (3, SAFE, True)
    assert create.world.x_mm == approx(300 + 348.5 / 2, abs=11)


@pytest.mark.parametrize(
    ("right", "left", "mode"),
    [(100, 100, PASSIVE), (-100, -100, SAFE), (-200, 0, PASSIVE), (100, -100, SAFE)],
)
def test_a_cliff_trips_safe_going_forward_or_in_a_tight_reverse(right, left, mode):
    create = RoombaOnPins(128, 131)
    create.hands.cliff_under("left")
    create.drive(right, left, 30)
    assert (create.mode, create.world.motors_running) == (mode, mode == SAFE)


@pytest.mark.parametrize(("opcode", "falls"), [(131, False), (132, True)])
def test_only_safe_stops_at_the_stairs(opcode, falls):
    create = RoombaOnPins(128, opcode, at=(1800, 2800, 0), cliffs=CLIFF)
    create.drive(200, 200, 4000)
    assert create.world.fell == falls


def test_a_wheel_drop_and_a_charger_trip_safe():
    create = RoombaOnPins(128, 131, 138, 7)
    create.hands.lift()
    create.advance(15)
    assert (create.read(7), create.mode, create.world.motors_running) == (12, PASSIVE, False)
    assert RoombaOnPins(128, 131, at=None).mode == PASSIVE
    assert RoombaOnPins(128, 131, at=None, dock_trips_safe=False).mode == SAFE


def test_the_specification_s_drive_example_reverses_on_an_arc():
    create = RoombaOnPins(128, 132, 137, 255, 56, 1, 244)
    create.advance(2000)
    assert (create.read(39, "h"), create.read(40, "h")) == (-200, 500)
    assert create.world.heading == approx(-400 / 500, rel=0.25)  # speeds come in steps
    assert create.world.x_mm < 1500


def test_speeds_come_in_steps_and_are_clamped():
    create = RoombaOnPins(128, 132)
    create.drive(10, 10, 500)
    assert create.world.x_mm == 1800
    create.drive(900, -100, 15)
    assert (create.read(41, "h"), create.read(42, "h")) == (500, -100)


def test_seek_dock_ends_charging():
    create = RoombaOnPins(128, 143, at=(2000, 2000, 0), tolerances={})
    create.advance(30_000)
    assert (create.world.charging, create.world.motors_running) == (True, False)
