"""Our interpreter of Thumb instructions against rp2040py's, which was written by others."""

from random import Random

import pytest
from rp2040py.rp2040 import RP2040

from gridvac_hil.emulators.pico.thumb import ThumbInterpreter

CODE, DATA, DATA_BYTES = 0x20001000, 0x20002000, 0x800
DATA_CONTENT = Random(0).randbytes(DATA_BYTES)
SIO = 0xD0000000
CORNERS = [0, 1, 2, 31, 32, 33, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFE, 0xFFFFFFFF]
SYSTEM = [(0xF3EF, 0x8310), (0xF382, 0x8810), (0xF3BF, 0x8F5F), (0xB662, 0), (0xB672, 0)]
STR_R0_R1, LDR_R0_R1 = 0x6008, 0x6808


@pytest.fixture(scope="module")
def mcu():
    return RP2040()


def prepare(mcu, instruction, registers, flags=0, masked=False):
    mcu.sram[0x2000 : 0x2000 + DATA_BYTES] = DATA_CONTENT
    for offset, half in enumerate(instruction):
        mcu.write_uint16(CODE + 2 * offset, half)
    for number, value in enumerate(registers):
        mcu.core.registers[number] = value
    mcu.core.pc, mcu.core.apsr, mcu.core.pm = CODE, flags << 28, masked


def state(mcu, cycles):
    core = mcu.core
    memory = bytes(mcu.sram[0x2000 : 0x2000 + DATA_BYTES])
    return cycles, list(core.registers), core.apsr, core.pm, memory


def rp2040py_errs(opcode, registers):
    """It can set a wrong flag after a shift by 0 or over 32, or when a carry changes the sign."""
    kind, a, b = opcode >> 6, registers[opcode & 7], registers[(opcode >> 3) & 7]
    if kind in (0x102, 0x103, 0x104, 0x107):
        return not 0 < b & 255 <= 32
    return (kind == 0x105 and a == 0x7FFFFFFF) or (kind == 0x106 and b == 0x7FFFFFFF)


def test_random_instructions_do_the_same_in_the_same_cycles(mcu):
    rng, ours, compared = Random(1), ThumbInterpreter(mcu), 0
    instructions = [(rng.getrandbits(16), rng.getrandbits(16)) for _ in range(6000)]
    instructions += [(0x4000 | rng.getrandbits(11), 0) for _ in range(4000)]
    for instruction in instructions + SYSTEM * 8:
        registers = [
            rng.choice([rng.getrandbits(32), rng.choice(CORNERS), DATA + 4 * rng.randrange(64)])
            for _ in range(15)
        ]
        registers[13] = DATA + 0x100
        start = (instruction, registers, rng.getrandbits(4), rng.random() < 0.5)
        prepare(mcu, *start)
        before = state(mcu, 0)
        after = state(mcu, ours.run(1))
        if not after[0]:
            assert after == before, f"{instruction[0]:04x} was refused, but changed something"
        elif not rp2040py_errs(instruction[0], registers):
            prepare(mcu, *start)
            assert after == state(mcu, mcu.core.execute_instruction()), f"{instruction[0]:04x}"
            compared += 1
    assert compared > 7000


@pytest.mark.parametrize(
    ("first_register", "dividend", "divisor", "quotient", "remainder"),
    [
        (0x60, -7, 2, 0x7FFFFFFC, 1),
        (0x68, -7, 2, -3, -1),
        (0x68, 7, -2, -3, 1),
        (0x60, 7, 0, -1, 7),
    ],
)
def test_the_divider_rounds_towards_zero(
    mcu, first_register, dividend, divisor, quotient, remainder
):
    ours = ThumbInterpreter(mcu)

    def access(opcode, offset, value=0):
        prepare(mcu, [opcode], [value % 2**32, SIO + offset])
        assert ours.run(1) == 1
        return mcu.core.registers[0]

    access(STR_R0_R1, first_register, dividend)
    access(STR_R0_R1, first_register + 4, divisor)
    assert access(LDR_R0_R1, 0x70) == quotient % 2**32
    assert access(LDR_R0_R1, 0x74) == remainder % 2**32
