# cython: boundscheck=False, wraparound=False, initializedcheck=False, nonecheck=False
"""An interpreter of the Cortex-M0+'s common instructions, for Cython to compile.

It works on rp2040py's registers and counts the same cycles, but seldom calls Python. The encodings
are those of the ARMv6-M Architecture Reference Manual, section A5.2. Each method that executes an
instruction returns its cycles, or 0 if it has changed nothing and leaves it to rp2040py.
"""

from typing import Any

from gridvac_hil.emulators.pico.bus import REFUSED, FastBus

CYCLE_NS = 8  # at 125 MHz

_CYCLE_NS = CYCLE_NS
_REFUSED = REFUSED
_MASK = 0xFFFFFFFF
_SP = 13
_LR = 14
_PC = 15


class ThumbInterpreter:
    def __init__(self, mcu: Any) -> None:
        self.bus = FastBus(mcu)
        self._core = mcu.core
        self._r = memoryview(mcu.core.registers)
        self._flash = mcu.flash.cast("H")

    def run(self, cycles: int) -> int:
        """Runs for at least this many cycles, or up to an instruction that it leaves to rp2040py.

        Returns the cycles that have passed.
        """
        core = self._core
        self._n, self._z, self._c, self._v = core.n, core.z, core.c, core.v
        passed = 0
        while passed < cycles:
            address = self._r[_PC]
            opcode = self._fetch(address)
            self._r[_PC] = (address + 2) & _MASK
            taken = 0 if opcode == _REFUSED else self._execute(opcode)
            if not taken:
                self._r[_PC] = address
                break
            passed += taken
            self.bus.timer_ns += taken * _CYCLE_NS
        core.n, core.z, core.c, core.v = self._n, self._z, self._c, self._v
        return passed

    def _fetch(self, address: int) -> int:
        if address >> 24 == 0x10:  # in flash, as nearly all code is
            opcode: int = self._flash[(address & 0xFFFFFF) >> 1]
            return opcode
        return self.bus.load(_aligned(address, 2), 2)

    def _execute(self, opcode: int) -> int:
        group = opcode >> 11
        # The fields that most instructions have: three registers, and two sizes of constant.
        low, middle, high = opcode & 7, (opcode >> 3) & 7, (opcode >> 8) & 7
        imm5, imm8 = (opcode >> 6) & 31, opcode & 255
        if group == 0b00000:  # LSLS with a constant
            self._r[low] = self._shift_left(self._r[middle], imm5)
        elif group == 0b00001:  # LSRS with a constant
            self._r[low] = self._shift_right(self._r[middle], imm5 if imm5 else 32)
        elif group == 0b00010:  # ASRS with a constant
            self._r[low] = self._shift_signed(self._r[middle], imm5 if imm5 else 32)
        elif group == 0b00011:  # ADDS and SUBS, with a register or three bits
            operand = imm5 & 7 if opcode & 0x400 else self._r[imm5 & 7]
            if opcode & 0x200:
                self._r[low] = self._subtract(self._r[middle], operand)
            else:
                self._r[low] = self._add(self._r[middle], operand, False)
        elif group == 0b00100:  # MOVS
            self._r[high] = self._flagged(imm8)
        elif group == 0b00101:  # CMP
            self._subtract(self._r[high], imm8)
        elif group == 0b00110:  # ADDS
            self._r[high] = self._add(self._r[high], imm8, False)
        elif group == 0b00111:  # SUBS
            self._r[high] = self._subtract(self._r[high], imm8)
        elif group == 0b01000:
            return self._any_register(opcode) if opcode & 0x400 else self._arithmetic(opcode)
        elif group == 0b01001:  # LDR of a literal
            return self._load(high, _aligned(self._operand(_PC), 4) + 4 * imm8, 4, False)
        elif group in (0b01010, 0b01011):
            return self._indexed(opcode)
        elif group == 0b01100:  # STR
            return self._store(low, self._r[middle] + 4 * imm5, 4)
        elif group == 0b01101:  # LDR
            return self._load(low, self._r[middle] + 4 * imm5, 4, False)
        elif group == 0b01110:  # STRB
            return self._store(low, self._r[middle] + imm5, 1)
        elif group == 0b01111:  # LDRB
            return self._load(low, self._r[middle] + imm5, 1, False)
        elif group == 0b10000:  # STRH
            return self._store(low, self._r[middle] + 2 * imm5, 2)
        elif group == 0b10001:  # LDRH
            return self._load(low, self._r[middle] + 2 * imm5, 2, False)
        elif group == 0b10010:  # STR on the stack
            return self._store(high, self._r[_SP] + 4 * imm8, 4)
        elif group == 0b10011:  # LDR from the stack
            return self._load(high, self._r[_SP] + 4 * imm8, 4, False)
        elif group == 0b10100:  # ADR
            self._r[high] = (_aligned(self._operand(_PC), 4) + 4 * imm8) & _MASK
        elif group == 0b10101:  # ADD to SP, into a register
            self._r[high] = (self._r[_SP] + 4 * imm8) & _MASK
        elif group in (0b10110, 0b10111):
            return self._miscellaneous(opcode)
        elif group in (0b11000, 0b11001):
            return self._multiple(high, imm8, group == 0b11001)
        elif group in (0b11010, 0b11011):
            return self._branch_if((opcode >> 8) & 15, imm8)
        elif group == 0b11100:  # B
            self._r[_PC] = (self._operand(_PC) + 2 * _extended(opcode & 0x7FF, 11)) & _MASK
            return 2
        elif group == 0b11110:
            return self._wide(opcode, self._fetch(self._r[_PC]))
        else:
            return 0
        return 1

    # Arithmetic and its flags.

    def _flagged(self, result: int) -> int:
        self._n = result >> 31 == 1
        self._z = result == 0
        return result

    def _add(self, a: int, b: int, carry: bool) -> int:
        total = a + b + carry
        result = total & _MASK
        self._c = total != result
        self._v = ((a ^ result) & (b ^ result)) >> 31 == 1
        return self._flagged(result)

    def _subtract(self, a: int, b: int) -> int:
        return self._add(a, b ^ _MASK, True)

    def _shift_left(self, value: int, count: int) -> int:
        if count:
            value <<= min(count, 33)
            self._c = (value >> 32) & 1 == 1
        return self._flagged(value & _MASK)

    def _shift_right(self, value: int, count: int) -> int:
        if count:
            value >>= min(count, 33) - 1
            self._c = value & 1 == 1
            value >>= 1
        return self._flagged(value)

    def _shift_signed(self, value: int, count: int) -> int:
        if count:
            count = min(count, 32)
            self._c = (value >> (count - 1)) & 1 == 1
            value = (((_MASK << 32) | value) if value >> 31 else value) >> count
        return self._flagged(value & _MASK)

    def _rotate(self, value: int, count: int) -> int:
        if count:
            value = (((value << 32) | value) >> (count & 31)) & _MASK
            self._c = value >> 31 == 1
        return self._flagged(value)

    def _arithmetic(self, opcode: int) -> int:
        kind, target = (opcode >> 6) & 15, opcode & 7
        a, b = self._r[target], self._r[(opcode >> 3) & 7]
        if kind == 0:  # ANDS
            a = self._flagged(a & b)
        elif kind == 1:  # EORS
            a = self._flagged(a ^ b)
        elif kind == 2:  # LSLS
            a = self._shift_left(a, b & 255)
        elif kind == 3:  # LSRS
            a = self._shift_right(a, b & 255)
        elif kind == 4:  # ASRS
            a = self._shift_signed(a, b & 255)
        elif kind == 5:  # ADCS
            a = self._add(a, b, self._c)
        elif kind == 6:  # SBCS
            a = self._add(a, b ^ _MASK, self._c)
        elif kind == 7:  # RORS
            a = self._rotate(a, b & 255)
        elif kind == 8:  # TST
            self._flagged(a & b)
        elif kind == 9:  # RSBS
            a = self._subtract(0, b)
        elif kind == 10:  # CMP
            self._subtract(a, b)
        elif kind == 11:  # CMN
            self._add(a, b, False)
        elif kind == 12:  # ORRS
            a = self._flagged(a | b)
        elif kind == 13:  # MULS
            a = self._flagged((a * b) & _MASK)
        elif kind == 14:  # BICS
            a = self._flagged(a & (b ^ _MASK))
        else:  # MVNS
            a = self._flagged(b ^ _MASK)
        self._r[target] = a
        return 1

    def _operand(self, register: int) -> int:
        """An instruction sees the PC as its own address plus 4."""
        value: int = self._r[register]
        return value + 2 if register == _PC else value

    def _any_register(self, opcode: int) -> int:
        kind = (opcode >> 8) & 3
        target, source = ((opcode >> 4) & 8) | (opcode & 7), (opcode >> 3) & 15
        value = self._operand(source)
        if kind == 1:  # CMP
            if target == _PC or source == _PC:
                return 0
            self._subtract(self._r[target], value)
            return 1
        if kind == 3:  # BX and BLX
            if opcode & 7 or source == _PC or _is_exception_return(value):
                return 0
            if opcode & 0x80:
                self._r[_LR] = self._r[_PC] | 1
            self._r[_PC] = _aligned(value, 2)
            return 2
        if kind == 0:  # ADD, and otherwise MOV
            value = (value + self._operand(target)) & _MASK
        if target == _PC:
            self._r[_PC] = _aligned(value, 2)
            return 2
        self._r[target] = _aligned(value, 4) if target == _SP else value
        return 1

    def _miscellaneous(self, opcode: int) -> int:
        kind, target = (opcode >> 6) & 63, opcode & 7
        value = self._r[(opcode >> 3) & 7]
        if kind >> 3 == 0b010:
            return self._push(opcode & 255, opcode & 0x100 != 0)
        if kind >> 3 == 0b110:
            return self._pop(opcode & 255, opcode & 0x100 != 0)
        if kind >> 1 == 0:  # ADD to SP
            self._r[_SP] = (self._r[_SP] + 4 * (opcode & 127)) & _MASK
        elif kind >> 1 == 1:  # SUB from SP
            self._r[_SP] = (self._r[_SP] - 4 * (opcode & 127)) & _MASK
        elif kind == 0b001000:  # SXTH
            self._r[target] = _extended(value & 0xFFFF, 16)
        elif kind == 0b001001:  # SXTB
            self._r[target] = _extended(value & 0xFF, 8)
        elif kind == 0b001010:  # UXTH
            self._r[target] = value & 0xFFFF
        elif kind == 0b001011:  # UXTB
            self._r[target] = value & 0xFF
        elif kind == 0b101000:  # REV
            value = ((value << 16) | (value >> 16)) & _MASK
            self._r[target] = ((value & 0x00FF00FF) << 8) | ((value >> 8) & 0x00FF00FF)
        elif opcode in (0xB662, 0xB672):  # CPSIE and CPSID
            return 1 if self._mask_interrupts(opcode == 0xB672) else 0
        elif opcode != 0xBF00:  # NOP
            return 0
        return 1

    # Loads and stores.

    def _load(self, target: int, address: int, size: int, is_signed: bool) -> int:
        value = self.bus.load(address & _MASK, size)
        if value == _REFUSED:
            return 0
        self._r[target] = _extended(value, 8 * size) if is_signed else value
        return _access_cycles(address & _MASK)

    def _store(self, source: int, address: int, size: int) -> int:
        is_done = self.bus.store(address & _MASK, size, self._r[source])
        return _access_cycles(address & _MASK) if is_done else 0

    def _indexed(self, opcode: int) -> int:
        """A load or a store whose address is the sum of two registers."""
        kind, register = (opcode >> 9) & 7, opcode & 7
        address = self._r[(opcode >> 3) & 7]
        address += self._r[(opcode >> 6) & 7]
        if kind < 3:  # STR, STRH and STRB
            return self._store(register, address, 4 >> kind)
        if kind == 3:  # LDRSB
            return self._load(register, address, 1, True)
        if kind == 7:  # LDRSH
            return self._load(register, address, 2, True)
        return self._load(register, address, 4 >> (kind - 4), False)  # LDR, LDRH and LDRB

    def _transfer(self, address: int, chosen: int, is_load: bool) -> None:
        """Moves the registers whose bits are set in `chosen`, from or to words in memory."""
        register = 0
        while chosen >> register:
            if (chosen >> register) & 1:
                if is_load:
                    self._r[register] = self.bus.load(address, 4)
                else:
                    self.bus.store(address, 4, self._r[register])
                address += 4
            register += 1

    def _multiple(self, base: int, chosen: int, is_load: bool) -> int:
        """LDM and STM."""
        address, count = self._r[base], _bits_set(chosen)
        if not (self.bus.is_memory(address, count) if is_load else self.bus.is_ram(address, count)):
            return 0
        self._transfer(address, chosen, is_load)
        if not (chosen >> base) & 1:
            self._r[base] = address + 4 * count
        return 1 + count

    def _push(self, chosen: int, with_lr: bool) -> int:
        count = _bits_set(chosen)
        address = (self._r[_SP] - 4 * (count + with_lr)) & _MASK
        if not self.bus.is_ram(address, count + with_lr):
            return 0
        self._transfer(address, chosen, False)
        if with_lr:
            self.bus.store(address + 4 * count, 4, self._r[_LR])
        self._r[_SP] = address
        return 1 + count

    def _pop(self, chosen: int, with_pc: bool) -> int:
        address, count = self._r[_SP], _bits_set(chosen)
        if not self.bus.is_ram(address, count + with_pc):
            return 0
        if with_pc:
            destination = self.bus.load(address + 4 * count, 4)
            if _is_exception_return(destination):
                return 0
            self._r[_PC] = _aligned(destination, 2)
        self._transfer(address, chosen, True)
        self._r[_SP] = address + 4 * (count + with_pc)
        return 1 + count + 2 * with_pc

    # Branches.

    def _branch_if(self, condition: int, offset: int) -> int:
        test = condition >> 1  # the last bit inverts it
        if test == 0:  # EQ
            holds = self._z
        elif test == 1:  # CS
            holds = self._c
        elif test == 2:  # MI
            holds = self._n
        elif test == 3:  # VS
            holds = self._v
        elif test == 4:  # HI
            holds = self._c and not self._z
        elif test == 5:  # GE
            holds = self._n == self._v
        elif test == 6:  # GT
            holds = self._n == self._v and not self._z
        else:  # UDF and SVC
            return 0
        if holds == (condition & 1 == 1):
            return 1
        self._r[_PC] = (self._operand(_PC) + 2 * _extended(offset, 8)) & _MASK
        return 2

    def _wide(self, first: int, second: int) -> int:
        """The instructions of 32 bits."""
        after = self._operand(_PC)
        if second & 0xD000 != 0xD000:
            if not self._system(first, second):
                return 0
            self._r[_PC] = after
            return 3
        # BL. Its offset has the sign, two bits that are coded against the sign, and 21 plain ones.
        sign = (first >> 10) & 1
        bit_22, bit_21 = ((second >> 13) & 1) ^ sign ^ 1, ((second >> 11) & 1) ^ sign ^ 1
        offset = (sign << 23) | (bit_22 << 22) | (bit_21 << 21)
        offset |= ((first & 0x3FF) << 11) | (second & 0x7FF)
        self._r[_LR] = after | 1
        self._r[_PC] = (after + 2 * _extended(offset, 24)) & _MASK
        return 3

    # Critical sections, which MicroPython enters thousands of times a second.

    def _system(self, first: int, second: int) -> bool:
        """Returns False if it leaves the instruction to rp2040py."""
        if first == 0xF3EF and second & 0xF8FF == 0x8010:  # MRS from PRIMASK, to R0 to R7
            self._r[(second >> 8) & 7] = self._core.pm
            return True
        if first & 0xFFF8 == 0xF380 and second == 0x8810:  # MSR to PRIMASK, from R0 to R7
            return self._mask_interrupts(self._r[first & 7] & 1 == 1)
        return first == 0xF3BF and second >> 4 == 0x8F5  # DMB

    def _mask_interrupts(self, is_masked: bool) -> bool:
        """Returns False if that would let an interrupt in, which is left to rp2040py."""
        core = self._core
        if not is_masked and (
            core.pending_interrupts & core.enabled_interrupts
            or core.pending_pend_sv
            or core.pending_systick
            or core.pending_svcall
        ):
            return False
        core.pm = is_masked
        return True


def _aligned(address: int, size: int) -> int:
    return address & ~(size - 1)


def _extended(value: int, bits: int) -> int:
    """Sign extension from this many bits to 32."""
    return (value | (_MASK << bits)) & _MASK if value >> (bits - 1) else value


def _bits_set(byte: int) -> int:
    pairs = (byte & 0x55) + ((byte >> 1) & 0x55)
    nibbles = (pairs & 0x33) + ((pairs >> 2) & 0x33)
    return (nibbles & 15) + (nibbles >> 4)


def _is_exception_return(address: int) -> bool:
    return address >> 28 == 0xF


def _access_cycles(address: int) -> int:
    """The single-cycle I/O block takes 1, a read from the peripheral bus 4, and memory 2."""
    region = address >> 28
    return 1 if region == 0xD else 4 if region == 0x4 else 2
