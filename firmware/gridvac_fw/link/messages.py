"""What the frames say. The host asks and the board answers, in lockstep."""

import struct

from gridvac_fw.agent import ABSENT, Percept

PROTOCOL_VERSION = 1

# Requests. They differ from answers so that a port that echoes is not taken for a board.
HELLO = 0x01  # opens a session
BRIEF = 0x02  # JSON [agent, briefing]: adds a robot
STEP = 0x03  # a percept; the answer is one byte, the action
REPORT = 0x04  # ends the agents; the answer is REPORT_FORMAT
BYE = 0x05
PART = 0x06  # the head of a long request
MORE = 0x07  # asks for the rest of a long answer

# Answers.
OK = 0x80
CONTINUED = 0x81  # the head of a long answer
AGAIN = 0x82  # a damaged frame arrived
NO_SESSION = 0x83  # the board has not had HELLO since it booted
UNSUITABLE = 0x84  # text: why the agent refuses its briefing
FAULT = 0x85  # text: a traceback

HELLO_FORMAT = "<B4s8s"  # protocol version (first in every version), boot id, firmware hash
REPORT_FORMAT = "<IIB"  # agent_bytes, think_us_max, out_of_memory

_BLOCKED_BIT = 0x10
_PERCEPT_FORMAT = "<BBiih"
_PERCEPT_BYTES = 12
_POSITION_FORMAT = "<hh"


def pack_percept(robot: int, percept: Percept) -> bytes:
    payload = struct.pack(
        _PERCEPT_FORMAT,
        robot << 4 | percept.dirt,
        percept.walls | (_BLOCKED_BIT if percept.blocked else 0),
        percept.steps_left,
        percept.battery,
        percept.beacon,
    )
    if percept.x == ABSENT:
        return payload
    return payload + struct.pack(_POSITION_FORMAT, percept.x, percept.y)


def unpack_percept(payload: bytes, percept: Percept) -> int:
    """Fill `percept`, and return the robot that it is for."""
    robot_and_dirt, bumpers, percept.steps_left, percept.battery, percept.beacon = (
        struct.unpack_from(_PERCEPT_FORMAT, payload)
    )
    percept.dirt = robot_and_dirt & 0x0F
    percept.walls = bumpers & 0x0F
    percept.blocked = bumpers >= _BLOCKED_BIT
    if len(payload) > _PERCEPT_BYTES:
        percept.x, percept.y = struct.unpack_from(_POSITION_FORMAT, payload, _PERCEPT_BYTES)
    else:
        percept.x = percept.y = ABSENT
    robot: int = robot_and_dirt >> 4
    return robot
