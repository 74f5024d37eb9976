"""Which device's wire is on which of the chip's pins, rightly or wrongly."""

from collections.abc import Mapping

from gridvac.config.files import naming
from gridvac.config.physics_settings import PhysicsSettings
from gridvac.config.tables import plain_key
from gridvac.errors import unknown

Pin = int | str


class Wiring:
    """A wire has the name of the device's end."""

    def __init__(self, pins: Mapping[str, Pin], physics: PhysicsSettings) -> None:
        self.pins = dict(pins)
        with naming("physics.swap"):
            for pair in physics.swap:
                one, other = map(self.known, pair)
                self.pins[one], self.pins[other] = self.pins[other], self.pins[one]
        with naming("physics.cut"):
            self.broken = set(map(self.known, physics.cut))
        self.laid = {pin: name for name, pin in self.pins.items()}
        self.outputs: dict[Pin, float] = {}  # the share of time that each is high
        self._connect()

    def known(self, name: str) -> str:
        if plain_key(name) not in self.pins:
            raise unknown("pin", name, self.pins)
        return plain_key(name)

    def drive(self, pin: Pin, share: float) -> None:
        self.outputs[pin] = share
        if name := self.whole.get(pin):
            self.driven[name] = share

    def release(self) -> None:
        self.outputs.clear()
        self._connect()

    def cut(self, name: str) -> None:
        self.broken.add(self.known(name))
        self._connect()

    def restore(self, name: str) -> None:
        self.broken.discard(self.known(name))
        self._connect()

    def _connect(self) -> None:
        self.whole = {pin: name for pin, name in self.laid.items() if name not in self.broken}
        # What the devices get. A wire that floats is absent.
        self.driven = {
            self.whole[pin]: share for pin, share in self.outputs.items() if pin in self.whole
        }
