"""Every scenario as a Gymnasium environment. Importing this registers `gridvac/NAME-v0`."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gridvac.config.files import StrPath
from gridvac.config.limits import MAX_COUNT, MAX_SIDE_CELLS
from gridvac.config.scenario import built_in_scenarios, load_scenario
from gridvac.errors import InputError, unknown
from gridvac.grid.measures import measure, measure_robot
from gridvac.grid.sensors import MAX_BEACON_TENTHS, MAX_DIRT_UNITS
from gridvac.grid.simulation import Simulation
from gridvac.targets.agents import AgentSource
from gridvac.traces.page import as_png
from gridvac.traces.picture import draw_scene
from gridvac_fw.agent import ABSENT, ACTION_NAMES, MOVES, checked_action

try:
    import gymnasium
    from gymnasium import spaces
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("gridvac.gym needs Gymnasium; install gridvac[gym]") from error

__all__ = ["VacuumEnv"]

Observation = dict[str, Any]

# A simulation needs an agent for each robot. This one is never started, as the caller acts.
_PLACEHOLDER_AGENT = AgentSource("gym", given=object)


class VacuumEnv(gymnasium.Env[Observation, Any]):
    """One robot. An observation is its percept, and an action is an index into `ACTION_NAMES`.

    `reset(seed=N)` makes the room and the noise of `gridvac.run(seed=N)`.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012 (Gymnasium's)

    def __init__(
        self,
        scenario: StrPath = "home",
        settings: Mapping[str, object] | None = None,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise unknown("render mode", str(render_mode), ["rgb_array"])
        self.render_mode = render_mode
        self._scenario = load_scenario(scenario, settings)
        self._settings = self._scenario.settings
        self._rewarded = 0  # the sum of the rewards given in this episode
        self._start(0)  # so that a bad map is reported here, and not at the first reset
        self.action_space = spaces.Discrete(len(ACTION_NAMES))
        self.observation_space = spaces.Dict(
            walls=spaces.MultiBinary(len(MOVES)),
            blocked=spaces.Discrete(2),
            dirt=spaces.Discrete(MAX_DIRT_UNITS + 1),
            battery=spaces.Box(ABSENT, self._settings.robot.battery or 0, (1,), np.int32),
            beacon=spaces.Box(ABSENT, MAX_BEACON_TENTHS, (1,), np.int32),
            position=spaces.Box(ABSENT, MAX_SIDE_CELLS - 1, (2,), np.int32),
            steps_left=spaces.Box(0, self._settings.run.steps or MAX_COUNT, (1,), np.int32),
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._start(int(self.np_random.integers(MAX_COUNT)) if seed is None else seed)
        return self._observe(), {"briefing": vars(self._simulation.briefings[0])}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        world = self._simulation.world
        try:
            action = checked_action(np.asarray(action).item())
        except ValueError as error:
            raise InputError(str(error)) from None
        if not world.ended:  # a room can start with no dirt
            world.apply(action)
        reward = self._earned() - self._rewarded
        self._rewarded += reward
        # A fixed number of steps is part of the task, and the robot is told what remains.
        truncated = world.ended == "steps" and self._settings.run.until != "steps"
        terminated = bool(world.ended) and not truncated
        info = {"result": measure(world, self._settings)} if world.ended else {}
        return self._observe(), float(reward), terminated, truncated, info

    def render(self) -> NDArray[np.uint8] | None:
        if self.render_mode is None:
            return None
        world = self._simulation.world
        title = f"{self._scenario.name}, step {world.steps:,}"
        with Image.open(BytesIO(as_png(draw_scene(world.scene(), title)))) as picture:
            return np.array(picture.convert("RGB"))

    def _start(self, seed: int) -> None:
        self._simulation = Simulation(self._scenario, [_PLACEHOLDER_AGENT], seed)
        self._rewarded = 0

    def _observe(self) -> Observation:
        percept = self._simulation.sensors[0].read()
        return {
            "walls": np.array([(percept.walls >> move) & 1 for move in MOVES], np.int8),
            "blocked": np.int64(percept.blocked),
            "dirt": np.int64(percept.dirt),
            "battery": np.array([percept.battery], np.int32),
            "beacon": np.array([percept.beacon], np.int32),
            "position": np.array([percept.x, percept.y], np.int32),
            "steps_left": np.array([percept.steps_left], np.int32),
        }

    def _earned(self) -> int:
        """The sum of the rewards so far."""
        world, score = self._simulation.world, self._settings.run.score
        robot = world.robots[0]
        if score == "points":
            return int(measure_robot(world, robot)["points"])
        units = robot.cleaned
        if score == "cleaned_and_docked" and world.ended and robot.cell == world.dock:
            units += robot.cleaned + world.dirt_left  # the score weighs the dock as all the dirt
        return units * self._settings.agent.dirt_price - robot.energy


for _name in built_in_scenarios():
    gymnasium.register(f"gridvac/{_name}-v0", f"{__name__}:VacuumEnv", kwargs={"scenario": _name})
