"""Random numbers for agents. One seed gives the same ones on every target."""

from gridvac_fw.agent import IDLE

ALL_SIDES = 0b1111


class Dice:
    """L'Ecuyer's 1988 combined generator for 16-bit machines: no product reaches 2**23."""

    def __init__(self, seed: int) -> None:
        self._a = seed % 32362 + 1
        self._b = seed % 31726 + 1
        self._c = seed % 31656 + 1

    def roll(self, sides: int) -> int:
        """A number from 0 to `sides` - 1. Keep `sides` far below 32,362."""
        self._a = a = self._a * 157 % 32363
        self._b = b = self._b * 146 % 31727
        self._c = c = self._c * 142 % 31657
        mixed = (a - b + c + 32362) % 32362
        return mixed % sides

    def move(self, shut_sides: int) -> int:
        """A move whose bit is clear in `shut_sides`, or IDLE when there is none."""
        if shut_sides == ALL_SIDES:
            return IDLE
        move = self.roll(4)
        while (shut_sides >> move) & 1:
            move = self.roll(4)
        return move
