"""Which device's wire is on which of the chip's pins, rightly or wrongly."""

from collections.abc import Mapping

from gridvac.config.files import naming
from gridvac.config.physics_settings import PhysicsSettings
from gridvac.config.tables import plain_key
from gridvac.errors import unknown

Pin = int | str


class Wiring:
    """A wire is named after the device's end, such as "left_bump". A pin is the chip's end."""

    def __init__(self, pins: Mapping[str, Pin], physics: PhysicsSettings) -> None:
        self.pins = dict(pins)
        with naming("physics.swap"):
            for pair in physics.swap:
                one, other = map(self.checked_name, pair)
                self.pins[one], self.pins[other] = self.pins[other], self.pins[one]
        with naming("physics.cut"):
            self.broken = set(map(self.checked_name, physics.cut))
        self.wire_on = {pin: name for name, pin in self.pins.items()}
        self.outputs: dict[Pin, float] = {}  # the share of time that each is high
        self._update()

    def checked_name(self, name: str) -> str:
        if plain_key(name) not in self.pins:
            raise unknown("pin", name, self.pins)
        return plain_key(name)

    def drive(self, pin: Pin, share: float) -> None:
        self.outputs[pin] = share
        if name := self.intact_wire_on.get(pin):
            self.driven[name] = share

    def release(self) -> None:
        """No pin is an output any more, as after a reset."""
        self.outputs.clear()
        self._update()

    def cut(self, name: str) -> None:
        self.broken.add(self.checked_name(name))
        self._update()

    def restore(self, name: str) -> None:
        self.broken.discard(self.checked_name(name))
        self._update()

    def _update(self) -> None:
        self.intact_wire_on = {
            pin: name for pin, name in self.wire_on.items() if name not in self.broken
        }
        # What the devices get. A wire that floats is absent.
        self.driven = {
            self.intact_wire_on[pin]: share
            for pin, share in self.outputs.items()
            if pin in self.intact_wire_on
        }
