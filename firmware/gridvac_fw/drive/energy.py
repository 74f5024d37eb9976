"""The battery in the agent's whole units."""

from gridvac_fw.devices.base import Base

_RESERVE = 0.1  # of the capacity, kept from the agent for finding the dock
_LOW = 0.15  # of the agent's units
_FULL = 0.98


class Energy:
    """It counts a unit an action, as the agent does, and believes the battery once that is low.

    A voltage sags under load, so a reading alone would send the robot home again and again.
    """

    def __init__(self, base: Base, unit_mah: float) -> None:
        self._base, self._unit_mah = base, unit_mah
        self._reserve_mah = _RESERVE * base.capacity_mah
        self.capacity = max(int((base.capacity_mah - self._reserve_mah) / unit_mah), 1)
        self.level = self.measured()

    def measured(self) -> int:
        base = self._base
        if base.is_charged or base.charge_mah >= _FULL * base.capacity_mah:
            return self.capacity
        units = int((base.charge_mah - self._reserve_mah) / self._unit_mah)
        return min(max(units, 0), self.capacity)

    def is_low(self) -> bool:
        return self.measured() < _LOW * self.capacity

    def is_flat(self) -> bool:
        return self._base.charge_mah < self._reserve_mah / 5

    def spend(self) -> None:
        self.level = max(self.level - 1, 0)
        if self.is_low() and self.measured() < self.level - _LOW * self.capacity / 4:
            self.level = self.measured()
