"""The record of a run: a header, then a step for each action. Every view is drawn from these."""

from typing import Annotated, Any, Literal, Protocol, Self

from pydantic import BaseModel, Field
from pydantic_core import to_json

from gridvac.config.limits import MAX_COUNT, MAX_ROBOTS, MAX_SIDE_CELLS
from gridvac.config.tables import ListOf
from gridvac.maps.plan import Mask, Place, mask_of
from gridvac_fw.agent import ABSENT, ACTION_NAMES, MOVES, Percept

FORMAT = 1
SCORE_DIGITS = 5

_Coordinate = Annotated[int, Field(ge=0, lt=MAX_SIDE_CELLS)]
_Place = tuple[_Coordinate, _Coordinate]
_Count = Annotated[int, Field(ge=0, le=MAX_COUNT)]
_Pose = tuple[float, float, float]
PixelRun = tuple[_Count, _Count, _Count]  # x, y, and how many pixels from there eastward
_Corners = tuple[float, float, float, float]  # left, top, right, bottom
_Side = Literal["north", "east", "south", "west"]


class RoomRecord(BaseModel, allow_inf_nan=False):
    """The room of a run with a board. A pose is x and y in millimetres, and radians from east."""

    board: str
    cell_mm: float = Field(ge=1, le=100_000)  # of the header's rows
    pixel_mm: float = Field(gt=0)
    radius_mm: float = Field(gt=0, le=1000)
    pixels: ListOf[str]  # "O" is solid, "-" floor that the body can reach, and "." other floor
    start: _Pose
    docked: _Pose | None
    origin: _Pose  # of the agent's own grid
    pitch_mm: float = Field(ge=1, le=100_000)  # the side of a cell of that grid
    cliffs: ListOf[_Corners]
    carpets: ListOf[_Corners] = []
    thresholds: ListOf[_Corners] = []
    threshold_mm: float | None = None  # their height
    virtual_walls: ListOf[_Corners] = []  # each beam's two ends
    head_mm: float | None = Field(default=None, gt=0, le=1000)  # the cleaning head's width
    head_reach: ListOf[PixelRun] | None = None

    def cell_of(self, x_mm: float, y_mm: float) -> Place:
        return int(x_mm // self.cell_mm), int(y_mm // self.cell_mm)

    def mask_of(self, kinds: str) -> Mask:
        return mask_of(self.pixels, kinds)


_Briefing = dict[
    str, bool | int | str | dict[str, int | float | str | ListOf[str]] | ListOf[ListOf[int]]
]


class MotionRecord(BaseModel, allow_inf_nan=False):
    """What the body did for one action, in millimetres."""

    seconds: float  # at its end
    state: str  # the firmware's, at its end
    path: ListOf[Place]
    heading: float
    believed: Place  # where the firmware thinks that it is
    swept: float  # the share of the reachable floor, so far
    head_coverage: float | None = None  # the share of what the head can reach, so far
    covered: ListOf[PixelRun] = []  # what this action added to that
    removed: ListOf[tuple[_Coordinate, _Coordinate, _Count]]  # x, y, units


class Header(BaseModel):
    """A trace's first line: the room as the run starts, and what its agents are told."""

    format: int = FORMAT
    scenario: str
    seed: int
    agents: ListOf[str] = Field(min_length=1, max_length=MAX_ROBOTS)
    rows: ListOf[str]
    dirt: ListOf[tuple[int, int, int]]
    starts: ListOf[_Place]
    dock: _Place | None
    settings: dict[str, Any]
    briefings: ListOf[_Briefing]
    score: float | None = None
    ground: RoomRecord | None = None


class Readings(BaseModel):
    """A percept as people read it."""

    walls: ListOf[_Side]
    blocked: bool
    dirt: int = Field(ge=0, le=9)
    battery: _Count | None
    beacon: int | None = Field(ge=0, lt=1 << 15)
    position: _Place | None
    steps_left: _Count
    edge: _Side | None = None
    partly_cleaned: bool = False

    @classmethod
    def of(cls, percept: Percept) -> Self:
        return cls.model_validate(
            {
                "walls": [ACTION_NAMES[move] for move in MOVES if (percept.walls >> move) & 1],
                "blocked": percept.blocked,
                "dirt": percept.dirt,
                "battery": None if percept.battery == ABSENT else percept.battery,
                "beacon": None if percept.beacon == ABSENT else percept.beacon,
                "position": None if percept.x == ABSENT else (percept.x, percept.y),
                "steps_left": percept.steps_left,
                "edge": None if percept.edge == ABSENT else ACTION_NAMES[percept.edge],
                "partly_cleaned": percept.partly_cleaned,
            }
        )

    def percept(self) -> Percept:
        percept = Percept()
        percept.walls = sum(1 << move for move in MOVES if ACTION_NAMES[move] in self.walls)
        percept.blocked = self.blocked
        percept.dirt = self.dirt
        percept.steps_left = self.steps_left
        percept.battery = ABSENT if self.battery is None else self.battery
        percept.beacon = ABSENT if self.beacon is None else self.beacon
        percept.x, percept.y = self.position or (ABSENT, ABSENT)
        percept.edge = ABSENT if self.edge is None else ACTION_NAMES.index(self.edge)
        percept.partly_cleaned = self.partly_cleaned
        return percept

    def __str__(self) -> str:
        parts = [f"dirt {self.dirt}"]
        if self.walls:
            parts.append("walls " + "+".join(self.walls))
        if self.blocked:
            parts.append("blocked")
        if self.edge:
            parts.append("edge " + self.edge)
        if self.position:
            parts.append(f"position {list(self.position)}")
        if self.battery is not None:
            parts.append(f"battery {self.battery}")
        if self.beacon is not None:
            parts.append(f"beacon {self.beacon / 10}")
        return ", ".join(parts)


class FaultRecord(BaseModel):
    """A change that a fault made to the world."""

    kind: Literal["carried", "obstacle", "cleared", "dock_off", "dock_on", "battery_sag"]
    robot: int | None = Field(default=None, ge=0, lt=MAX_ROBOTS)
    cell: _Place | None = None

    def __str__(self) -> str:
        cell = list(self.cell or ())
        return {
            "carried": f"robot {self.robot} is carried to {cell}",
            "obstacle": f"an obstacle appears at {cell}",
            "cleared": f"the obstacle at {cell} is gone",
            "dock_off": "the dock loses power",
            "dock_on": "the dock has power again",
            "battery_sag": f"the battery of robot {self.robot} sags",
        }[self.kind]


class Step(BaseModel):
    """One robot's percept and action, and what came of them."""

    t: _Count  # the step's number, from 0
    robot: int = Field(ge=0, lt=MAX_ROBOTS)
    percept: Readings
    action: Literal[_Side, "suck", "idle", "stop"]
    at: _Place  # after the action
    removed: int  # units of dirt, from the cell `at`
    regrew: ListOf[_Place]
    score: float | None = None  # the run's, had it ended here
    truth: Readings | None = None  # where noise or a fault changed the percept
    mishaps: ListOf[FaultRecord] = []  # the faults just before the percept, under the format's key
    motion: MotionRecord | None = None
    briefing: _Briefing | None = None  # a new agent took over with this, as after a pause

    def to_json(self) -> str:
        # model_dump_json would turn a Ctrl-C during its comparisons into an error of its own.
        return to_json(self.model_dump(exclude_defaults=True)).decode()


class UnansweredStep(BaseModel):
    """A percept that got no action, because the run failed there."""

    t: _Count
    robot: int = Field(ge=0, lt=MAX_ROBOTS)
    percept: Readings


class RunFailure(BaseModel):
    """Why a run ended with an error, and so has no result."""

    message: str
    step: UnansweredStep | None = None  # None if no agent was deciding


class Observer(Protocol):
    """Follows a run as it goes."""

    def start(self, header: Header) -> None: ...

    def step(self, step: Step) -> None: ...
