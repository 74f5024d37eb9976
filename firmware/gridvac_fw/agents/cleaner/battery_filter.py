"""The battery's level: counted from what each action costs, and checked against the gauge."""

from gridvac_fw.agent import ABSENT, IDLE, SUCK, Briefing

_READINGS_TO_CONFIRM = 2  # after a drop; a garbled reading is seldom followed by two that fit it


class BatteryFilter:
    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self._capacity = briefing.battery_capacity
        self.level = ABSENT
        self.believed = False  # the last reading
        self.rose = self.sagged = False  # in the last step
        self.may_have_sagged = False  # it awaits the readings that will tell
        self._reading = ABSENT
        self._fitting = 0  # readings in a row that follow from the one before
        self._most = 0  # the level, had every idle step since the last believed reading charged
        self._has_erred = False

    def is_full(self) -> bool:
        """As a robot without a battery always is."""
        return self.level >= self._capacity

    def update(self, action: int, reading: int) -> int:
        """Take in the reading that followed `action`, and give the level to plan with."""
        briefing, before, capacity = self._briefing, self.level, self._capacity
        if capacity == ABSENT:
            return ABSENT
        if before == ABSENT:
            self.level = self._most = self._reading = reading if reading != ABSENT else capacity
            return self.level
        cost = briefing.move_cost if action < SUCK else briefing.suck_cost
        idled = action >= IDLE or cost > before
        if idled:
            cost = briefing.idle_cost
        least = max(before - cost, 0)
        self._most = min(self._most + 1, capacity) if idled else self._most - cost
        fits = reading == max(self._reading - cost, 0) or (idled and reading == self._reading + 1)
        self._reading, self._fitting = reading, self._fitting + 1 if fits else 0
        dropped, confirmed = ABSENT < reading < least, self._fitting >= _READINGS_TO_CONFIRM
        self.sagged = dropped and confirmed
        suspected = not self._has_erred or (fits and self.may_have_sagged)
        self.may_have_sagged = dropped and suspected and not confirmed
        self.believed = reading == least or (fits and least < reading <= self._most) or self.sagged
        if self.believed:
            self.level = self._most = reading
        else:
            self.level, self._has_erred = least, True
        self.rose = self.level > before
        return self.level
