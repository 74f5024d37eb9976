"""Emulated robots with no firmware: a test works the chip's pins itself."""

import struct

from gridvac.config.boards import load_board
from gridvac.config.scenario import load_scenario
from gridvac.physical.world import PhysicalWorld

BAUD = 115_200
OFF, PASSIVE, SAFE, FULL = range(4)
ROOM = {"map.kind": "clear", "map.size": 10, "dock.at": [10, 5]}  # floor from 300 to 3300 mm
MIDDLE = (1800, 1800, 0)
EXACT = dict.fromkeys(
    ("wheel_mismatch", "wheel_base_error", "motor_mismatch", "slip", "bounce_ms", "gyro_noise",
     "gyro_offset_deg_s", "gyro_wander_deg_s", "gyro_scale_error", "stray_pulses_hz"), 0
)  # fmt: skip
CLIFF = [[2200, 2400, 2800, 3300]]


class RobotOnPins:
    def __init__(self, board, at=MIDDLE, seed=0, tolerances=EXACT, **physics):
        board = load_board(board).settings
        settings = load_scenario("home", ROOM, {"physics": tolerances | physics}).settings
        self.world, self.pins = PhysicalWorld(board, settings, seed), board.pins
        self.hands, self.advance = self.world.hands, self.world.advance
        self.bus = self.pins.get("sda"), self.pins.get("scl")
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


class RoombaOnPins(RobotOnPins):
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

    def pulse_brc(self):
        self.world.set_level(2, 0)
        self.advance(100)
        self.world.set_level(2, 1)

    @property
    def mode(self):
        return self.world.roomba.core.mode

    @property
    def awake(self):
        return self.world.roomba.power.awake


class DiyOnPins(RobotOnPins):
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


def count_change(old, new):
    return ((new - old + 32768) & 0xFFFF) - 32768
