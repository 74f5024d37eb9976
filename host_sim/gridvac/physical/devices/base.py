"""What both robots have. Each overrides what it has wires for."""

from abc import ABC, abstractmethod

from gridvac.physical.devices.battery import EmulatedBattery


class EmulatedBase(ABC):
    battery: EmulatedBattery
    button_down = False
    vacuuming = False
    motors_running = False

    @property
    @abstractmethod
    def at_rest(self) -> bool:
        """Nothing moves or is about to, so one long step does as well as many short ones."""

    @abstractmethod
    def step(self, ms: int) -> None: ...

    @abstractmethod
    def strike(self) -> None:
        """Something hits the dirt sensor."""

    def level(self, wire: str) -> int | None:
        """None where the wire floats."""
        return None

    def volts(self, wire: str) -> float:
        return 3.3 * (self.level(wire) or 0)

    def edges(self, wire: str) -> int:
        return 0

    def quadrature(self, wire_a: str, wire_b: str) -> int:
        return 0
