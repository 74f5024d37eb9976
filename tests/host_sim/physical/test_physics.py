"""The emulated devices, seen through the chip's pins. Expected values are from their documents."""

import struct
from itertools import pairwise
from math import degrees, hypot, pi
from statistics import mean, stdev

import pytest
from pytest import approx  # noqa: PT013

from gridvac import InputError
from gridvac.config.boards import load_board
from gridvac.config.scenario import load_scenario
from gridvac.physical.bounce_baseline import swept_by_bouncing
from gridvac.physical.world import PhysicalWorld

BAUD = 115_200
OFF, PASSIVE, SAFE, FULL = range(4)
ROOM = {"map.kind": "clear", "map.size": 10, "dock.at": [10, 5]}  # floor from 300 to 3300 mm
MIDDLE = (1800, 1800, 0)
FLAWLESS = dict.fromkeys(
    ("wheel_mismatch", "wheel_base_error", "motor_mismatch", "slip", "bounce_ms", "gyro_noise",
     "gyro_offset_deg_s", "gyro_wander_deg_s", "gyro_scale_error", "stray_pulses_hz"), 0
)  # fmt: skip
CLIFF = [[2200, 2400, 2800, 3300]]


class Bench:
    def __init__(self, board, at=MIDDLE, seed=0, flaws=FLAWLESS, **physics):
        board = load_board(board).settings
        settings = load_scenario("home", ROOM, {"physics": flaws | physics}).settings
        self.world, self.pins = PhysicalWorld(board, settings, seed), board.pins
        self.hands, self.advance = self.world.hands, self.world.advance
        self.bus = self.pins["sda"], self.pins["scl"]
        if at:
            self.hands.put_at(*at)

    def wake_gyro(self, range_bits=0):
        self.world.i2c_write(*self.bus, 0x68, 0x6B, b"\0")
        self.world.i2c_write(*self.bus, 0x68, 0x1B, bytes([range_bits]))

    def yaw_counts(self, after_ms=15):
        self.advance(after_ms)
        return struct.unpack(">h", self.world.i2c_read(*self.bus, 0x68, 0x47, 2))[0]

    def before_the_dock(self, back_mm, left_mm=0, turn=0):
        docked = self.world.room.docked
        self.hands.put_at(*docked.point(-back_mm, left_mm), docked.heading + turn)
        self.advance(15)


class Create(Bench):
    def __init__(self, *opcodes, **options):
        super().__init__("pico-create2", **{"starts_asleep": False} | options)
        self.send(*opcodes)

    def send(self, *data):
        self.world.uart_write(0, BAUD, bytes(data))

    def listen(self, ms, baud=BAUD):
        self.world.uart.clear()
        self.advance(ms)
        return self.world.uart_read(1, baud)

    def read(self, packet, letter="B"):
        self.send(142, packet)
        return struct.unpack(">" + letter, self.listen(1))[0]

    def drive(self, right_mm_s, left_mm_s, ms):
        self.send(*struct.pack(">Bhh", 145, right_mm_s, left_mm_s))
        self.advance(ms)

    def pulse_brc(self, ms=100):
        self.world.set_level(2, 0)
        self.advance(ms)
        self.world.set_level(2, 1)

    @property
    def mode(self):
        return self.world.roomba.core.mode

    @property
    def awake(self):
        return self.world.roomba.power.awake


class Diy(Bench):
    def __init__(self, board="pico-diy", **options):
        super().__init__(board, **options)

    def bridge(self, standby, in1, in2, duty, sides=("left", "right")):
        self.world.set_level(self.pins["standby"], standby)
        for side in sides:
            self.world.set_level(self.pins[f"{side}_in1"], in1)
            self.world.set_level(self.pins[f"{side}_in2"], in2)
            self.world.set_duty(self.pins[f"{side}_pwm"], int(duty * 65535))

    def level(self, name):
        return self.world.level(self.pins[name], True)

    def edges(self, name):
        return self.world.edges(self.pins[name])

    def counts(self):
        return self.world.quadrature(self.pins["left_encoder_a"], self.pins["left_encoder_b"])


def step_of(old, new):
    return ((new - old + 32768) & 0xFFFF) - 32768


# The Open Interface.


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
    assert Create(*opcodes).mode == mode


def test_off_answers_nothing_and_passive_does_not_drive():
    create = Create(142, 35)
    assert create.listen(100) == b""
    create.send(128)
    create.drive(200, 200, 500)
    assert create.world.x_mm == 1800


def test_a_lost_byte_turns_data_into_a_reset():
    create = Create(128, 132, 0, 7, 0, 7)  # the opcode of Drive Direct is missing
    assert b"release-" in create.listen(3000)
    assert create.mode == OFF


def test_the_wheels_keep_their_last_command_and_bumps_do_not_trip_safe():
    create = Create(128, 131, at=(1800, 1800, pi))
    create.drive(200, 200, 20_000)
    create.world.release_pins()
    assert (create.read(7), create.read(35), create.world.motors_running) == (3, SAFE, True)
    assert create.world.x_mm == approx(300 + 348.5 / 2, abs=11)


@pytest.mark.parametrize(
    ("right", "left", "mode"),
    [(100, 100, PASSIVE), (-100, -100, SAFE), (-200, 0, PASSIVE), (100, -100, SAFE)],
)
def test_a_cliff_trips_safe_going_forward_or_in_a_tight_reverse(right, left, mode):
    create = Create(128, 131)
    create.hands.cliff_under("left")
    create.drive(right, left, 30)
    assert (create.mode, create.world.motors_running) == (mode, mode == SAFE)


@pytest.mark.parametrize(("opcode", "falls"), [(131, False), (132, True)])
def test_only_safe_stops_at_the_stairs(opcode, falls):
    create = Create(128, opcode, at=(1800, 2800, 0), cliffs=CLIFF)
    create.drive(200, 200, 4000)
    assert create.world.fell == falls


def test_a_wheel_drop_and_a_charger_trip_safe():
    create = Create(128, 131, 138, 7)
    create.hands.lift()
    create.advance(15)
    assert (create.read(7), create.mode, create.world.motors_running) == (12, PASSIVE, False)
    assert Create(128, 131, at=None).mode == PASSIVE
    assert Create(128, 131, at=None, dock_trips_safe=False).mode == SAFE


def test_the_specification_s_drive_example_reverses_on_an_arc():
    create = Create(128, 132, 137, 255, 56, 1, 244)
    create.advance(2000)
    assert (create.read(39, "h"), create.read(40, "h")) == (-200, 500)
    assert create.world.heading == approx(-400 / 500, rel=0.25)  # speeds come in steps
    assert create.world.x_mm < 1500


def test_speeds_come_in_steps_and_are_clamped():
    create = Create(128, 132)
    create.drive(10, 10, 500)
    assert create.world.x_mm == 1800
    create.drive(900, -100, 15)
    assert (create.read(41, "h"), create.read(42, "h")) == (500, -100)


def test_a_quarter_turn_is_415_counts_a_wheel():
    create = Create(128, 132)
    left, right = create.read(43, "h"), create.read(44, "h")
    create.send(137, 0, 114, 0, 1)
    create.advance(1600)
    quarters = create.world.heading / (pi / 2)
    assert (create.read(43, "h") - left) / quarters == approx(-415.2, abs=2)
    assert (create.read(44, "h") - right) / quarters == approx(415.2, abs=2)


def test_encoders_wrap():
    create = Create(128, 132)
    before = create.read(43, "h")
    create.drive(400, 400, 2500)
    after = create.read(43, "h")
    assert after < 0 < before
    assert step_of(before, after) * 0.44456 == approx(create.world.x_mm - 1800, abs=1)


def test_coasting_after_a_reverse_counts_forward():
    create = Create(128, 132)
    create.drive(-400, -400, 1000)
    counts, x_mm = create.read(43, "h"), create.world.x_mm
    create.drive(0, 0, 1000)
    assert create.world.x_mm < x_mm - 20
    assert create.read(43, "h") > counts + 40


def test_frequent_reads_of_the_distance_lose_its_fractions():
    create = Create(128, 132)
    create.drive(200, 200, 0)
    assert sum(create.read(19, "h") for _ in range(200)) == 0
    assert create.world.x_mm > 1820


def test_packet_groups_have_their_lengths():
    create = Create(128)
    lengths = {0: 26, 1: 10, 2: 6, 3: 10, 4: 14, 5: 12, 6: 52, 100: 80, 101: 28, 106: 12, 107: 9}
    for group, length in (lengths | {99: 0}).items():
        create.send(142, group)
        assert len(create.listen(15)) == length, group
    create.send(149, 2, 35, 26)
    assert create.listen(15) == struct.pack(">BH", PASSIVE, 2600)


def test_the_stream_is_framed_summed_paused_and_resumed():
    create = Create(128, 148, 2, 29, 13)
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
    data = Create(128, 148, 3, 100, 100, 100).listen(150)
    assert data[:2] == data[172:174] == bytes([19, 243])


def test_some_robots_stream_the_mode_one_too_high():
    create = Create(128, mode_one_high=True)
    assert create.read(35) == PASSIVE
    create.send(148, 1, 35)
    assert create.listen(30)[:4] == bytes([19, 2, 35, SAFE])


@pytest.mark.parametrize(("side", "bits"), [("right", 1), ("left", 2)])
def test_the_right_bumper_is_bit_0(side, bits):
    create = Create(128, 132, at=(1800, 520, 0.8 if side == "left" else pi - 0.8))
    create.drive(100, 100, 1000)
    assert create.read(7) == bits


def test_it_sleeps_until_brc_wakes_it_and_again_after_five_idle_minutes():
    create = Create(128, 142, 35, starts_asleep=True)
    assert create.listen(1000) == b""
    create.pulse_brc()
    create.advance(300)
    assert not create.awake
    assert b"Roomba" in create.listen(200)
    create.send(128)
    create.advance(290_000)
    create.pulse_brc()
    create.advance(290_000)
    assert create.awake
    create.advance(20_000)
    assert not create.awake


@pytest.mark.parametrize(("opcode", "awake"), [(128, False), (132, True)])
def test_some_robots_sleep_on_the_dock_despite_brc_but_never_in_full(opcode, awake):
    create = Create(128, opcode, at=None, sleeps_on_dock=True)
    create.advance(50_000)
    create.pulse_brc()
    create.advance(20_000)
    assert create.awake == awake


def test_three_brc_pulses_select_19200_baud():
    create = Create(starts_asleep=True)
    create.pulse_brc()
    create.advance(2600)
    for _ in range(3):
        create.pulse_brc()
        create.advance(100)
    create.world.uart_write(0, 19200, bytes([128, 142, 35]))
    assert create.listen(15, 19200) == b"\x01"


def test_it_charges_in_passive_and_says_so_but_drains_in_full():
    create = Create(128, at=None, charge=0.5)
    assert create.listen(10_500).count(b"bat:") == 10
    assert (create.read(21), create.read(34)) == (2, 2)
    charged_mah = create.world.charge_mah
    assert charged_mah > 1300
    create.send(132)
    assert create.listen(10_000) == b""
    assert (create.read(21), create.read(23, "h")) == (0, -111)
    assert create.world.charge_mah < charged_mah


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
        create = Create(128, old_dock=old_dock)
        create.before_the_dock(back_mm, left_mm)
        assert create.read(17) == expected


def test_seek_dock_ends_charging():
    create = Create(128, 143, at=(2000, 2000, 0), flaws={})
    create.advance(30_000)
    assert (create.world.charging, create.world.motors_running) == (True, False)


def test_dirt_is_detected_only_as_it_is_picked_up():
    create = Create(128, 132, pickup=1)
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
        len(Create(128, 148, 1, 6, **fault).listen(900))
        for fault in ({}, {"lost_bytes": 0.02}, {"stray_bytes": 0.02})
    )
    assert 0 < lossy < clean < noisy


# The home-built robot.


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
    diy = Diy()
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
    diy = Diy()
    before = diy.counts()
    diy.bridge(1, 1, 0, 0.5)
    diy.advance(1000)
    assert diy.counts() < before
    assert step_of(before, diy.counts()) == approx(
        (diy.world.x_mm - 1800) * 2800 / (pi * 65), abs=1
    )


def test_the_encoder_s_pins_step_in_gray_code():
    diy, states = Diy(), []
    diy.bridge(1, 1, 0, 0.12)
    for _ in range(100):
        state = f"{diy.level('left_encoder_a')}{diy.level('left_encoder_b')}"
        states += [state] * (states[-1:] != [state])
        diy.advance(1)
    assert states[:5] == ["00", "01", "11", "10", "00"]


def test_a_flat_robot_on_its_dock_does_not_jump_through_the_wall():
    diy = Diy(at=None, charge=0)
    diy.bridge(1, 1, 0, 1)
    diy.advance(3000)
    assert diy.world.at_dock


def test_a_switch_bounces_and_settles_within_10_ms():
    diy = Diy(bounce_ms=10)
    for down in (True, False) * 10:
        diy.hands.press_bumper("left", down)
        for _ in range(11):
            diy.advance(1)
        assert (diy.level("left_bump"), diy.level("right_bump")) == (not down, 1)
    assert diy.edges("left_bump") > 20


def test_cut_and_swapped_wires():
    diy = Diy(swap=[["left_bump", "right_bump"], ["left_in1", "left_in2"]], cut="button")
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
    diy = Diy()
    diy.hands.power_dock(False)
    diy.before_the_dock(1000, turn=turn)
    assert diy.edges("left_beacon") == diy.edges("right_beacon") == 0
    diy.hands.power_dock(True)
    diy.advance(15)
    assert [diy.edges(f"{side}_beacon") > 0 for side in ("left", "right")] == seen


def test_the_battery_and_the_piezo_read_as_volts():
    diy = Diy(charge=0.5)
    diy.advance(15)
    assert diy.world.analog(26) * 3.3 / 65535 * 122 / 22 == approx(11.25, abs=0.1)
    quiet = diy.world.analog(27)
    diy.hands.tap_piezo()
    diy.advance(15)
    assert diy.world.analog(27) > 10 * quiet


def test_the_expander_carries_the_slow_inputs():
    diy = Diy("esp32-diy", at=None)
    diy.world.i2c_write(*diy.bus, 0x20, 0x06, bytes([0b100011]))
    diy.hands.press_bumper("right")
    diy.hands.cliff_under("left")
    diy.advance(15)
    assert diy.world.i2c_read(*diy.bus, 0x20, 0x09, 1) == bytes([0b110101])
    assert diy.world.i2c_read(*diy.bus, 0x21, 0x09, 1) is None


# Errors that the firmware is not told of.


@pytest.mark.parametrize(("bits", "per_deg_s"), [(0, 131), (8, 65.5), (0x10, 32.8), (0x18, 16.4)])
def test_the_gyro_sleeps_until_woken_and_has_four_ranges(bits, per_deg_s):
    diy = Diy()
    diy.hands.turn(90, 100)
    assert diy.yaw_counts() == 0
    diy.wake_gyro(bits)
    assert diy.yaw_counts() == round(100 * per_deg_s)
    diy.hands.turn(900, 3000)
    assert diy.yaw_counts() == 32767


def test_the_gyro_s_default_errors():
    diy = Diy(flaws={}, gyro_noise=0)
    diy.wake_gyro()
    offset = diy.yaw_counts()
    assert abs(offset) == 131
    diy.hands.turn(3, 200)
    assert abs((diy.yaw_counts() - offset) / 131 - 200) == approx(200 * 0.005, abs=0.02)
    offsets = [diy.yaw_counts(60_000) / 131 for _ in range(60)]
    assert stdev(b - a for a, b in pairwise(offsets)) == approx(0.01, rel=0.3)


def test_the_wheels_default_errors():
    create = Create(128, 132, flaws={}, slip=0)
    create.drive(285, 285, 3000)
    assert abs(create.world.heading) * 235 / (create.world.x_mm - 1800) == approx(0.005, rel=0.05)
    create = Create(128, 132, flaws={}, slip=0)
    create.drive(114, -114, 3000)
    assert abs(create.read(20, "h") / degrees(create.world.heading) - 1) == approx(0.02, abs=0.007)


def test_the_default_slip_is_one_percent():
    chassis, turns = Create(flaws={}, wheel_mismatch=0).world.chassis, []
    for _ in range(200):
        heading = chassis.pose.heading
        chassis.move(-100, 100, 15)
        turns.append(chassis.pose.heading - heading)
    assert stdev(turns) / mean(turns) * 2**0.5 == approx(0.01, rel=0.2)


def test_ticks_wrap_within_the_first_minute():
    world = Diy().world
    before = world.ticks_ms()
    world.advance(60_000)
    assert world.ticks_ms() == before + 60_000 - 2**30


# Events, rooms and settings.


def test_events_begin_and_end_on_time():
    events = [
        {"kind": "press", "at_s": 1, "part": "left_bump"},
        {"kind": "lift", "at_s": 2, "seconds": 1},
        {"kind": "cut", "at_s": 4, "seconds": 1, "pin": "uart_rx"},
        {"kind": "carry", "at_s": 6, "to": [1000, 900, 90]},
        {"kind": "jam", "at_s": 10},
    ]
    create = Create(128, 132, events=events)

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
    diy = Diy(at=None, events={"kind": "dock_off", "seconds": 1})
    diy.advance(500)
    assert (diy.world.at_dock, diy.world.charging, diy.level("dock")) == (True, False, 0)
    diy.advance(1000)
    assert (diy.world.charging, diy.level("dock")) == (True, 1)


def test_bouncing_sweeps_more_and_more_and_repeats_for_a_seed():
    board, settings = load_board("pico-create2").settings, load_scenario("home", ROOM).settings
    curve = swept_by_bouncing(board, settings, 0, 240, 60)
    seconds, shares = zip(*curve, strict=True)
    assert seconds == (0, 60, 120, 180, 240)
    assert list(shares) == sorted(shares)
    assert shares[0] < 0.02 < 0.6 < shares[-1] <= 1
    assert swept_by_bouncing(board, settings, 0, 60, 60) == curve[:2]


def assert_docked_against_a_wall(board, settings, seed):
    world = PhysicalWorld(
        load_board(board).settings, load_scenario("home", settings).settings, seed
    )
    room, docked = world.room, world.room.docked
    assert (world.at_dock, world.chassis.bumps) == (True, (False, False))
    assert not room.in_sight(docked[:2], docked.point(room.radius_mm + 150))
    assert world.chassis.fits_at(*docked.point(-500))


@pytest.mark.parametrize("board", ["pico-create2", "pico-diy", "esp32-diy"])
def test_the_dock_stands_against_a_wall_of_the_flat(board):
    assert_docked_against_a_wall(board, {}, len(board))


@pytest.mark.parametrize("name", ["ubr1-room/map.yaml", "condo/tb_condo_2.yaml"])
def test_the_dock_stands_against_a_wall_of_a_real_home(shared_maps, name):
    assert_docked_against_a_wall("pico-create2", {"map.file": shared_maps / "ros" / name}, 1)


def test_none_empties_a_list():
    lists = {f"physics.{key}": "None" for key in ("cliffs", "events", "swap", "cut")}
    assert load_scenario("home", lists).settings == load_scenario("home").settings


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"physics.slip": -1}, "physics.slip must be a number from 0 to 0.2, not -1"),
        ({"physics.charge": float("nan")}, "physics.charge must be a number"),
        ({"physics.slipp": 0}, "physics.slip"),
        ({"physics.old_dock": "maybe"}, "physics.old_dock must be true or false"),
        ({"physics.cliffs": [[9, 9, 1, 1]]}, "[left, top, right, bottom]"),
        ({"physics.cut": "sdaa"}, "physics.cut: unknown pin 'sdaa'"),
        ({"physics.swap": [["sda"]]}, "physics.swap must be a list of up to 100 pairs"),
        ({"physics.events": [{"kind": "kick"}]}, "events #1, kind: should be 'lift'"),
        ({"physics.events": [{"kind": "cut"}]}, "cut needs a pin"),
        ({"physics.events": [{"kind": "lift", "pin": "sda"}]}, "lift has no pin"),
        ({"physics.events": [{"kind": "carry", "to": [0, 0, 0]}]}, "does not fit at 0, 0 mm"),
        ({"map.size": 1}, "fits nowhere"),
        ({"map.kind": "bomberman"}, "raise map.cell_mm"),
        ({"map.size": 1022}, "307×307 m, and the physical simulation takes 2,500 m²"),
    ],
)
def test_bad_settings_are_named(settings, words):
    board = load_board("pico-create2").settings
    with pytest.raises(InputError) as caught:
        PhysicalWorld(board, load_scenario("home", {"map.kind": "clear"}, settings).settings, 0)
    assert words in str(caught.value)
