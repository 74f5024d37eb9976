"""One run: the loop between a world and the agents that a target hands out."""

from collections.abc import Sequence
from pathlib import Path

from gridvac.config.limits import MAX_ROBOTS
from gridvac.config.scenario import Scenario
from gridvac.config.settings import MUST_BE
from gridvac.errors import AgentError, InputError, TargetError, unknown
from gridvac.grid.briefing import brief
from gridvac.grid.engine import World
from gridvac.grid.layout import lay_out, unreachable_dirt
from gridvac.grid.loop import play_some
from gridvac.grid.measures import measure, measure_robot, score
from gridvac.grid.real_inputs import RealInputs, check_real_inputs
from gridvac.grid.recorder import StepRecorder
from gridvac.grid.sensor_faults import sensors_of
from gridvac.grid.world_faults import check_faults, schedule_faults
from gridvac.maps.plan import Mask, places_in
from gridvac.targets.agents import AgentSource, unsuitable
from gridvac.targets.target import Target, TargetSession
from gridvac.traces.digest import Digest
from gridvac.traces.records import Header, Observer, UnansweredStep
from gridvac.traces.result import Result
from gridvac.traces.step_error import at_step
from gridvac_fw.agents import agent_class


class Simulation:
    """A run on the grid. The constructor checks all the input; `run` may then be called once."""

    session: TargetSession  # while it runs
    unanswered: UnansweredStep | None = None  # after a run that failed

    def __init__(self, scenario: Scenario, agents: Sequence[AgentSource], seed: int) -> None:
        if not 1 <= len(agents) <= MAX_ROBOTS:
            raise InputError(f"a run takes 1 to {MAX_ROBOTS} agents, not {len(agents)}")
        settings = scenario.settings
        self._scenario, self._agents, self._seed = scenario, agents, seed
        self.world = world = World(lay_out(settings, seed, len(agents)), settings, seed)
        self.notice = unreachable_dirt(world.layout.plan, world.layout.dirt)
        check_faults(world, settings)
        check_real_inputs(world, settings)
        self.sensors = [sensors_of(world, robot, settings, seed) for robot in world.robots]
        self.briefings = [brief(world, robot, settings, seed) for robot in world.robots]
        for agent in agents:
            _check_floor(agent, world.layout.reachable)
        schedule_faults(world, settings, seed)  # last, as a briefing knows nothing of them

    def input_files(self) -> list[Path]:
        named = [self._scenario.file, self._scenario.settings.map.file]
        files = [*named, *self.world.layout.plan.files, *(agent.file for agent in self._agents)]
        return [Path(file).expanduser() for file in files if file]

    def run(self, target: Target, observers: Sequence[Observer] = ()) -> Result:
        world, settings = self.world, self._scenario.settings
        briefed = list(zip(self._agents, self.briefings, strict=True))
        with target.open(briefed, settings, self._seed) as session:
            self.session = session
            real = (
                RealInputs(world, settings, session.read_real_inputs)
                if settings.target.real_inputs
                else None
            )
            for observer in observers:
                observer.start(self._header())
            recorder = StepRecorder(world, settings, observers) if observers else None
            digest = self._play(real, recorder)
            report = session.report() | (real.report() if real else {})
        return Result(
            scenario=self._scenario.name,
            agent=", ".join(agent.name for agent in self._agents),
            target=target.name,
            seed=self._seed,
            digest=digest,
            robots=[
                {"agent": agent.name} | measure_robot(world, robot)
                for agent, robot in zip(self._agents, world.robots, strict=True)
            ],
            configurations=world.layout.configurations,
            notice=self.notice,
            _scene=world.scene(),
            **measure(world, settings),
            **report,
        )

    def _play(self, real: RealInputs | None, recorder: StepRecorder | None) -> str:
        world, digest = self.world, Digest()
        try:
            while not world.ended:
                play_some(world, self.sensors, self.session.agents, digest, real, recorder)
        except Exception as error:
            robot = world.robot.number
            agent, sensed = self._agents[robot], self.sensors[robot].percept
            if recorder:
                self.unanswered = recorder.unanswered()
            if isinstance(error, AgentError | TargetError):
                raise at_step(error, agent, world.steps, sensed) from error.__cause__
            raise
        return digest.text()

    def _header(self) -> Header:
        layout = self.world.layout
        return Header(
            scenario=self._scenario.name,
            seed=self._seed,
            agents=[agent.name for agent in self._agents],
            rows=layout.plan.rows(),
            dirt=[(x, y, units) for (x, y), units in layout.dirt.items()],
            starts=layout.starts,
            dock=layout.dock,
            settings=self._scenario.settings.model_dump(mode="json"),
            briefings=[vars(briefing) for briefing in self.briefings],
            score=score(self.world, self._scenario.settings.run.score),
        )


def _check_floor(agent: AgentSource, reachable: Mask) -> None:
    """Refuse a built-in agent that is made for one floor, on any other."""
    needed = getattr(agent_class(agent.name), "ONLY_FLOOR", None) if agent.built_in else None
    if needed and tuple(places_in(reachable)) != needed:
        cells = " and ".join(str(list(place)) for place in needed)
        raise unsuitable(agent, f"it needs a floor of just the cells {cells}")


def check_agent_options(scenario: Scenario, agents: Sequence[AgentSource]) -> None:
    """An option that no built-in agent has is a typo, unless the user's own agent takes part."""
    if all(agent.built_in for agent in agents):
        for name in scenario.settings.agent.model_extra or ():
            known = (key for key in MUST_BE if key.startswith("agent."))
            raise unknown("setting", f"agent.{name}", known)
