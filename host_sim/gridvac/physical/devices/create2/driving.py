"""The Open Interface's commands to the motors."""

from struct import unpack

from gridvac.physical.devices.create2.core import MAIN_BRUSH, SIDE_BRUSH, VACUUM, RoombaCore

_TOP_MM_S, _TOP_PWM, _WIDEST_MM = 500, 255, 2000
_STRAIGHT = (-0x8000, 0x7FFF, 0)
_LIMITS = {137: (_TOP_MM_S, _WIDEST_MM), 145: (_TOP_MM_S, _TOP_MM_S), 146: (_TOP_PWM, _TOP_PWM)}


def run_motors(core: RoombaCore, opcode: int, arguments: bytes, asked: dict[int, int]) -> None:
    """`asked` holds the packets that report the last request."""
    if opcode == 138:
        core.cleaning_motors = arguments[0]
    elif opcode == 144:
        motors = zip((MAIN_BRUSH, SIDE_BRUSH, VACUUM), arguments, strict=True)
        core.cleaning_motors = sum(bit for bit, duty in motors if duty)
    else:
        _drive(core, opcode, arguments, asked)


def _drive(core: RoombaCore, opcode: int, arguments: bytes, asked: dict[int, int]) -> None:
    words, (first_limit, second_limit) = unpack(">hh", arguments), _LIMITS[opcode]
    straight = opcode == 137 and words[1] in _STRAIGHT
    first = min(max(words[0], -first_limit), first_limit)
    second = words[1] if straight else min(max(words[1], -second_limit), second_limit)
    if (first, second) != words and not core.physics.clamps_arguments:
        return
    if opcode == 145:
        right, left = asked[41], asked[42] = first, second
    elif opcode == 146:
        right, left = first * _TOP_MM_S / _TOP_PWM, second * _TOP_MM_S / _TOP_PWM
    else:
        asked[39], asked[40] = first, second
        if abs(second) == 1:
            right, left = first * second, -first * second
        else:
            spread = 0 if straight else core.chassis.wheel_base_mm / 2 / second
            right, left = first * (1 + spread), first * (1 - spread)
    core.left.asked_mm_s, core.right.asked_mm_s = left, right
    core.guard()
