"""What can be made to go wrong in a run, and when."""

from typing import Annotated, Literal

from pydantic import Field, model_validator

from gridvac.config.limits import MAX_ROBOTS
from gridvac.config.tables import Choice, Coordinate, Count, Share, Table, known_keys, plain_key
from gridvac.errors import InputError, unknown

MAX_FAULTS = 100

# Each kind, with the keys that it takes besides `kind` and `at`, and their defaults.
KINDS: dict[str, dict[str, object]] = {
    "link.damage": {"steps": None, "chance": 0.005},
    "link.loss": {"steps": None, "chance": 0.005},
    "link.repeat": {"steps": None, "chance": 0.2},
    "link.delay": {"steps": None, "ms": 20},
    "link.silence": {"ms": 1000},
    "link.reset": {},
    "sensor.stuck": {"steps": None, "robot": 0, "sensor": None, "value": None},
    "sensor.dead": {"steps": None, "robot": 0, "sensor": None},
    "sensor.intermittent": {"steps": None, "robot": 0, "sensor": None, "chance": 0.2},
    "sensor.delayed": {"steps": None, "robot": 0, "sensor": None, "lag": 1},
    "sensor.garbage": {"steps": None, "robot": 0, "sensor": None, "chance": 1.0},
    "world.carried": {"robot": 0, "cell": None},
    "world.obstacle": {"steps": None, "cell": None},
    "world.dock_off": {"steps": None},
    "world.battery_sag": {"robot": 0, "share": 0.2},
}


class Fault(Table):
    """One [[faults]] table. The keys that its kind does not take are None."""

    kind: str
    at: Count = 0  # the first step that it affects
    steps: Annotated[Count, Field(ge=1)] | None = None  # None: to the end
    robot: Annotated[int, Field(strict=True, ge=0, lt=MAX_ROBOTS)] | None = None
    sensor: Choice[Literal["walls", "dirt", "battery", "beacon", "position"]] | None = None
    value: Count | None = None
    chance: Share | None = None
    share: Share | None = None
    lag: Annotated[int, Field(strict=True, ge=1, le=1000)] | None = None
    ms: Annotated[int, Field(strict=True, ge=1, le=3_600_000)] | None = None
    cell: tuple[Coordinate, Coordinate] | None = None

    @model_validator(mode="before")
    @classmethod
    def _fit_to_kind(cls, given: object) -> dict[str, object]:
        values = {key: value for key, value in known_keys(cls, given).items() if value is not None}
        kind = _full_kind(str(values.pop("kind", "")))
        takes = {"at": 0} | KINDS[kind]
        for key in values:
            if key not in takes:
                raise InputError(f"{kind} has no {key}; its keys are {', '.join(takes)}")
        if "sensor" in takes and "sensor" not in values:
            raise InputError(f"{kind} needs a sensor: walls, dirt, battery, beacon or position")
        return {"kind": kind} | takes | values

    def is_active(self, step: int) -> bool:
        return self.at <= step and (self.steps is None or step < self.at + self.steps)


def _full_kind(name: str) -> str:
    """Users may leave out the group: "stuck" is "sensor.stuck"."""
    for kind in KINDS:
        if plain_key(name) in (kind, kind.partition(".")[2]):
            return kind
    raise unknown("kind", name, KINDS)
