"""The battery's level: predicted from what each action costs, and checked against the gauge.

This is coulomb counting with a validation gate. A reading is believed only if the count can
explain it, or if it shows a drop that the next readings confirm. Such a drop is a sag.
"""

from gridvac_fw.agent import ABSENT, IDLE, LAST_MOVE, Briefing

_READINGS_TO_CONFIRM = 2  # a garbled reading is seldom followed by two that fit it


class BatteryFilter:
    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self._capacity = briefing.battery_capacity
        self.level = ABSENT
        # These four tell of the last step.
        self.believed = False
        self.rose = False
        self.sagged = False
        self.may_have_sagged = False  # a drop awaits the readings that will confirm it

        self._last_reading = ABSENT
        self._consistent_readings = 0  # in a row, each following from the one before
        self._highest_level = 0  # if every idle step since the last believed reading had charged
        self._has_disbelieved = False  # any reading so far

    def is_full(self) -> bool:
        """A robot without a battery is always full."""
        return self.level >= self._capacity

    def can_show_charge(self) -> bool:
        """Whether idling on a dock with power would be seen to raise the level."""
        return self.believed and not self.is_full()

    def update(self, action: int, reading: int) -> int:
        """Takes in the reading that followed `action`, and gives the level to plan with."""
        briefing, before, capacity = self._briefing, self.level, self._capacity
        if capacity == ABSENT:
            return ABSENT
        if before == ABSENT:
            self.level = capacity if reading == ABSENT else reading
            self._highest_level = self._last_reading = self.level
            return self.level

        # The count gives a range, as an idle step may or may not have charged by one unit.
        cost = briefing.move_cost if action <= LAST_MOVE else briefing.suck_cost
        idled = action >= IDLE or cost > before  # an action that it cannot pay for does not happen
        if idled:
            cost = briefing.idle_cost
            self._highest_level = min(self._highest_level + 1, capacity)
        else:
            self._highest_level -= cost
        lowest_level = max(before - cost, 0)

        drained = reading == max(self._last_reading - cost, 0)
        charged = idled and reading == self._last_reading + 1
        consistent = drained or charged
        self._last_reading = reading
        self._consistent_readings = self._consistent_readings + 1 if consistent else 0

        dropped = reading != ABSENT and reading < lowest_level
        confirmed = self._consistent_readings >= _READINGS_TO_CONFIRM
        self.sagged = dropped and confirmed
        # A gauge that has been wrong before raises no new suspicion, or it would stop all work.
        credible = not self._has_disbelieved or (consistent and self.may_have_sagged)
        self.may_have_sagged = dropped and credible and not confirmed

        in_range = lowest_level < reading <= self._highest_level
        self.believed = reading == lowest_level or (consistent and in_range) or self.sagged
        if self.believed:
            self.level = self._highest_level = reading
        else:
            self.level = lowest_level
            self._has_disbelieved = True
        self.rose = self.level > before
        return self.level
