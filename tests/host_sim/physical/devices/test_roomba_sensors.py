"""The emulated Roomba's sensor packets. Expected values are from its documents."""

import struct
from math import hypot, pi

import pytest
from pytest import approx  # noqa: PT013

from robots_on_pins import (
    PASSIVE,
    SAFE,
    RoombaOnPins,
    count_change,
)


def test_a_quarter_turn_is_415_counts_a_wheel():
    create = RoombaOnPins(128, 132)
    left, right = create.read(43, "h"), create.read(44, "h")
    create.send(137, 0, 114, 0, 1)
    create.advance(1600)
    quarters = create.world.heading / (pi / 2)
    assert (create.read(43, "h") - left) / quarters == approx(-415.2, abs=2)
    assert (create.read(44, "h") - right) / quarters == approx(415.2, abs=2)


def test_encoders_wrap():
    create = RoombaOnPins(128, 132)
    before = create.read(43, "h")
    create.drive(400, 400, 2500)
    after = create.read(43, "h")
    assert after < 0 < before
    assert count_change(before, after) * 0.44456 == approx(create.world.x_mm - 1800, abs=1)


def test_coasting_after_a_reverse_counts_forward():
    create = RoombaOnPins(128, 132)
    create.drive(-400, -400, 1000)
    counts, x_mm = create.read(43, "h"), create.world.x_mm
    create.drive(0, 0, 1000)
    assert create.world.x_mm < x_mm - 20
    assert create.read(43, "h") > counts + 40


def test_frequent_reads_of_the_distance_lose_its_fractions():
    create = RoombaOnPins(128, 132)
    create.drive(200, 200, 0)
    assert sum(create.read(19, "h") for _ in range(200)) == 0
    assert create.world.x_mm > 1820


def test_packet_groups_have_their_lengths():
    create = RoombaOnPins(128)
    lengths = {0: 26, 1: 10, 2: 6, 3: 10, 4: 14, 5: 12, 6: 52, 100: 80, 101: 28, 106: 12, 107: 9}
    for group, length in (lengths | {99: 0}).items():
        create.send(142, group)
        assert len(create.listen(15)) == length, group
    create.send(149, 2, 35, 26)
    assert create.listen(15) == struct.pack(">BH", PASSIVE, 2600)


def test_the_stream_is_framed_summed_paused_and_resumed():
    create = RoombaOnPins(128, 148, 2, 29, 13)
    data = create.listen(1500)
    frame = data[:8]
    assert (frame[:3], frame[5:7], sum(frame) % 256) == (bytes([19, 5, 29]), bytes([13, 0]), 0)
    assert data.count(frame) in (99, 100)
    create.send(150, 0)
    create.advance(15)
    assert create.listen(100) == b""
    create.send(150, 1)
    assert frame in create.listen(30)


def test_a_stream_too_long_for_its_period_is_corrupt():
    data = RoombaOnPins(128, 148, 3, 100, 100, 100).listen(150)
    assert data[:2] == data[172:174] == bytes([19, 243])


def test_some_robots_stream_the_mode_one_too_high():
    create = RoombaOnPins(128, mode_one_high=True)
    assert create.read(35) == PASSIVE
    create.send(148, 1, 35)
    assert create.listen(30)[:4] == bytes([19, 2, 35, SAFE])


@pytest.mark.parametrize(("side", "bits"), [("right", 1), ("left", 2)])
def test_the_right_bumper_is_bit_0(side, bits):
    create = RoombaOnPins(128, 132, at=(1800, 520, 0.8 if side == "left" else pi - 0.8))
    create.drive(100, 100, 1000)
    assert create.read(7) == bits


@pytest.mark.parametrize(
    ("back_mm", "left_mm", "character", "of_an_old_dock"),
    [
        (1000, 0, 172, 252),
        (1000, 300, 164, 244),
        (1000, -300, 168, 248),
        (200, 0, 173, 254),
        (100, 350, 161, 242),
        (2300, 0, 0, 0),
    ],
)
def test_green_is_left_of_the_dock_and_red_is_right(back_mm, left_mm, character, of_an_old_dock):
    for old_dock, expected in ((False, character), (True, of_an_old_dock)):
        create = RoombaOnPins(128, old_dock=old_dock)
        create.before_the_dock(back_mm, left_mm)
        assert create.read(17) == expected


def test_dirt_is_detected_only_as_it_is_picked_up():
    create = RoombaOnPins(128, 132, pickup=1)
    dirt = create.world.dirt
    points = (point for points in dirt.points.values() for point in points)
    create.hands.put_at(*min(points, key=lambda p: hypot(p[0] - 1800, p[1] - 1800)), 0)
    units = dirt.left
    create.advance(100)
    assert (create.read(15), dirt.left) == (0, units)
    create.send(138, 7)
    create.advance(15)
    assert create.read(15) > 0
    assert sum(dirt.taken().values()) == units - dirt.left > 0


def test_bytes_are_lost_or_stray_only_on_request():
    clean, lossy, noisy = (
        len(RoombaOnPins(128, 148, 1, 6, **fault).listen(900))
        for fault in ({}, {"lost_bytes": 0.02}, {"stray_bytes": 0.02})
    )
    assert 0 < lossy < clean < noisy
