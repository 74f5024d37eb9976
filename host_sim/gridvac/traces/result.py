"""The measures of one finished run, and its picture."""

from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

from gridvac.traces.figure_text import percent_text
from gridvac.traces.page import TextTable, as_png, readable, render
from gridvac.traces.physical_picture import draw_true_path
from gridvac.traces.picture import draw_scene
from gridvac.traces.scene import Scene

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NOTEBOOK_COLUMNS = (
    "ended", "score", "steps", "energy", "moves", "bumps", "cleaned", "dirt_left", "visited",
    "reachable",
)  # fmt: skip
_NOTEBOOK_BOARD_COLUMNS = (
    "ended", "head_coverage", "floor_m2", "seconds", "at_dock", "bumps", "cleaned", "dirt_left",
)  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class Result:
    """What one run came to. Counts are summed over the robots; `robots` has each one's."""

    scenario: str
    agent: str
    target: str
    seed: int
    ended: str  # "clean", "stop" or "steps"
    steps: int
    energy: int
    moves: int
    bumps: int
    sucks: int
    cleaned: int
    dirt_initial: int
    dirt_left: int
    reachable: int
    visited: int
    at_dock: bool
    score: float
    mean_clean: float
    dirt_sos: int  # the sum of the squares of each cell's dirt
    dirt_sos_mean: float
    efficiency: float
    mapped: float
    digest: str
    robots: list[dict[str, Any]]
    configurations: int | None = None  # with dirt.placement every: the runs that take each once
    notice: str | None = None  # of walled-off dirt, or from a board's firmware, as of a damaged map
    # From a target behind a link.
    link: dict[str, int] | None = None
    firmware: str | None = None
    agent_bytes: int | None = None
    think_us_max: int | None = None
    out_of_memory: bool | None = None  # a full heap changed an agent's course, and so the digest
    # From a run with target.real_inputs.
    real_presses: int | None = None  # of the board's bumper
    real_strikes: int | None = None  # on its dirt sensor
    # From a run with a board. All but the message are the simulator's truth.
    board: str | None = None
    head_coverage: float | None = None  # the share of floor_m2 that the head has vacuumed
    from_start_mm: float | None = None  # where a robot with no dock ended
    stand_ins: list[str] | None = None  # the user's own drivers, which did not run
    floor_m2: float | None = None  # all that the head can reach
    swept: float | None = None  # the share of the floor that the body can reach
    seconds: float | None = None  # simulated
    charging_s: float | None = None  # those of them spent charging, with the motors off
    message: str | None = None  # why the firmware ended the job early, if it did
    charging: bool | None = None
    fell: bool | None = None
    motors_running: bool | None = None  # three seconds after the end
    motors_off_ms: int | None = None  # from the last of physics.events until all had stopped
    # From a run with a board on the emulated chip, by that chip's clock.
    tick_us_mean: int | None = None  # of a control tick while the wheels are driven
    tick_gap_us_max: int | None = None  # the longest that a wheel was driven with no new tick
    heap_bytes: int | None = None  # the most that the whole firmware kept after a collection
    events_from_s: float | None = None  # when their clock started, if not at boot
    running_at_fault: list[str] | None = None  # "wheels" and "vacuum", as that event came
    vacuum_s: float | None = None  # for how long the vacuum ran
    _scene: Scene = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """What `gridvac run --json` prints."""
        values = {each.name: getattr(self, each.name) for each in fields(self) if each.repr}
        return {name: value for name, value in values.items() if value is not None}

    def _repr_html_(self) -> str:
        """How a notebook shows it."""
        names = _NOTEBOOK_BOARD_COLUMNS if self.board else _NOTEBOOK_COLUMNS
        values = {name: readable(getattr(self, name)) for name in names}
        return render(
            title=f"{self.agent} in {self.scenario} on {self.target}, seed {self.seed}",
            table=TextTable(list(values), [list(values.values())], text_columns=1),
            pictures={"The room at the end of the run": as_png(draw_result(self))},
        )


def draw_result(result: Result) -> "Figure":
    if result._scene.true_path:
        title = (
            f"{result.agent} on {result.board} in {result.scenario}, seed {result.seed}\n"
            f"{percent_text(result.head_coverage or 0)} of {result.floor_m2:,.1f} m² covered "
            f"in {(result.seconds or 0) / 60:,.0f} min, "
            f"{result.dirt_left:,} of {result.dirt_initial:,} dirt left"
        )
        return draw_true_path(result._scene.true_path, title)
    title = (
        f"{result.agent} in {result.scenario}, seed {result.seed}\n"
        f"{result.visited:,} of {result.reachable:,} cells visited, "
        f"{result.dirt_left:,} dirt left, energy {result.energy:,}"
    )
    return draw_scene(result._scene, title)
