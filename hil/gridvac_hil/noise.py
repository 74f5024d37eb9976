from random import Random


class Noise:
    """Damages and loses bytes, as a bad cable does."""

    def __init__(self, corrupt: float, drop: float, chance: Random) -> None:
        self._corrupt, self._drop, self._chance = corrupt, drop, chance

    def __call__(self, data: bytes) -> bytes:
        chance = self._chance
        return bytes(
            byte ^ chance.randrange(1, 256) if chance.random() < self._corrupt else byte
            for byte in data
            if chance.random() >= self._drop
        )
