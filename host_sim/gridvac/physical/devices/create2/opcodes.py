"""The commands of iRobot's Create 2 Open Interface Specification, by their names there."""

from enum import IntEnum


class Opcode(IntEnum):
    RESET = 7
    START = 128
    BAUD = 129
    CONTROL = 130  # the same as SAFE
    SAFE = 131
    FULL = 132
    POWER = 133
    SPOT = 134
    CLEAN = 135
    MAX = 136
    DRIVE = 137
    MOTORS = 138
    LEDS = 139
    SONG = 140
    PLAY = 141
    SENSORS = 142
    SEEK_DOCK = 143
    PWM_MOTORS = 144
    DRIVE_DIRECT = 145
    DRIVE_PWM = 146
    STREAM = 148
    QUERY_LIST = 149
    PAUSE_RESUME_STREAM = 150
    SCHEDULING_LEDS = 162
    DIGIT_LEDS_RAW = 163
    DIGIT_LEDS_ASCII = 164
    BUTTONS = 165
    SCHEDULE = 167
    SET_DAY_TIME = 168
    STOP = 173


# How many bytes follow an opcode. The others have no arguments.
ARGUMENT_BYTES: dict[int, int] = {
    Opcode.BAUD: 1,
    Opcode.DRIVE: 4,
    Opcode.MOTORS: 1,
    Opcode.LEDS: 3,
    Opcode.SONG: 2,
    Opcode.PLAY: 1,
    Opcode.SENSORS: 1,
    Opcode.PWM_MOTORS: 3,
    Opcode.DRIVE_DIRECT: 4,
    Opcode.DRIVE_PWM: 4,
    Opcode.STREAM: 1,
    Opcode.QUERY_LIST: 1,
    Opcode.PAUSE_RESUME_STREAM: 1,
    Opcode.SCHEDULING_LEDS: 2,
    Opcode.DIGIT_LEDS_RAW: 4,
    Opcode.DIGIT_LEDS_ASCII: 4,
    Opcode.BUTTONS: 1,
    Opcode.SCHEDULE: 15,
    Opcode.SET_DAY_TIME: 3,
}
# For these, the last of those bytes counts the items that follow. Each item has this many bytes.
ITEM_BYTES: dict[int, int] = {Opcode.SONG: 2, Opcode.STREAM: 1, Opcode.QUERY_LIST: 1}

# Only Safe and Full mode obey these.
MOTOR_COMMANDS = frozenset(
    (Opcode.DRIVE, Opcode.MOTORS, Opcode.PWM_MOTORS, Opcode.DRIVE_DIRECT, Opcode.DRIVE_PWM)
)
