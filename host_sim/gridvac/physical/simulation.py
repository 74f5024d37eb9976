"""One run of a board's robot: it is told to clean, and followed until it has finished."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from gridvac.config.boards import Board
from gridvac.config.limits import MAX_COUNT
from gridvac.config.own_drivers import driver_files
from gridvac.config.scenario import Scenario
from gridvac.config.zones import stored_zones
from gridvac.errors import AgentError, InputError, TargetError
from gridvac.grid.layout import unreachable_dirt
from gridvac.grid.random_streams import stream
from gridvac.maps.plan import FloorPlan, Mask
from gridvac.physical.header import header_of
from gridvac.physical.recorder import PhysicalRecorder, score_of
from gridvac.physical.robot import SimulatedRobot
from gridvac.targets.agents import AgentSource
from gridvac.targets.limited_call import OutOfTimeError
from gridvac.targets.program import Status
from gridvac.targets.target import Target
from gridvac.traces.records import Header, Observer, UnansweredStep
from gridvac.traces.result import Result
from gridvac.traces.scene import Scene, TruePath
from gridvac_fw.app.cleaning_job import STEP_LIMIT
from gridvac_fw.app.log import LOG_FILE
from gridvac_fw.app.store import ZONES_FILE
from gridvac_fw.devices.base import Base
from gridvac_fw.drive.energy import EnergyCounter

# The settings that mean nothing to a robot with wheels, by the start of their keys.
GRID_ONLY = (
    "sensors.", "costs.", "robot.battery", "robot.told_", "robot.keep_out", "robot.rooms",
    "dirt.failed_suck", "dirt.regrow", "run.until", "target.real_inputs", "target.step_ms",
)  # fmt: skip
_AFTERWARDS_S = 3  # the run goes on this long, to show a motor that was left on
_BEFORE_PRESS_S = 2  # in which a Roomba wakes, and begins to report its button
_PRESS_S = 0.3
_AT_REST = ("idle", "stopped", "paused")


class RobotSimulation:
    """Making one checks all the input; `run` may then be called once."""

    unanswered: UnansweredStep | None = None  # after a run that failed

    def __init__(
        self, scenario: Scenario, board: Board, agents: Sequence[AgentSource], seed: int
    ) -> None:
        _check(scenario, agents)
        self._scenario = scenario
        self._board = board
        self._agent = agents[0]
        self._seed = seed
        self.robot = SimulatedRobot(board, scenario.settings, seed)
        self.notice = unreachable_dirt(self.robot.world.room.plan, self.robot.world.dirt.initial)
        self._rooms = []
        if names := scenario.settings.run.rooms:
            zones = stored_zones(bytes(self.robot.chip.flash.files[ZONES_FILE]))
            self._rooms = zones.room_numbers(names)

    def input_files(self) -> list[Path]:
        named = [self._scenario.file, self._scenario.settings.map.file, self._board.file]
        files = [*named, *self.robot.world.room.plan.files, self._agent.file]
        files += driver_files(self._board.settings, self._board.file.parent)
        files += self.robot.chip.flash.paths()
        return [Path(file).expanduser() for file in files if file]

    def run(
        self,
        target: Target,
        observers: Sequence[Observer] = (),
        afterwards_s: float = _AFTERWARDS_S,
    ) -> Result:
        robot, settings = self.robot, self._scenario.settings
        by_button = settings.physics.start == "button"
        steps = STEP_LIMIT if by_button or settings.run.steps is None else settings.run.steps
        header = header_of(robot.world, self._board, self._scenario, self._agent.name, self._seed)
        recorder = PhysicalRecorder(robot, header, steps, observers)

        # A press that is still to come may resume the clean, or send the robot home.
        presses = [fault for fault in settings.physics.events if fault.kind == "press"]
        ends_s = [fault.at_s + (fault.seconds or _PRESS_S) for fault in presses]
        last_press_ms = 1000 * max(ends_s, default=-1)

        def has_finished() -> bool:
            recorder.follow()
            return robot.state in _AT_REST and not 0 <= robot.world.events_ms <= last_press_ms

        with robot.switched_on(target, self._agent):
            robot.chip.flash.files[LOG_FILE].clear()
            try:
                has_started = self._press_button() if by_button else self._command_clean(steps)
                robot.run_until(has_finished, round(settings.physics.minutes * 60_000))
            except Exception as error:
                if type(error) is not InputError:  # which comes from an observer
                    recorder.finish_after_error()
                self.unanswered = recorder.unanswered
                if isinstance(error, AgentError | TargetError):
                    raise self._at_step(error, recorder.steps) from error.__cause__
                raise
            timed_out = not has_finished()
            seconds, charging_s = robot.world.now_ms / 1000, robot.world.charging_ms / 1000
            status = robot.command({"do": "stop" if timed_out else "status"})
            robot.sleep(afterwards_s)
            recorder.follow()
            recorder.finish(status["pose"])
            report = robot.report()
        return Result(
            scenario=self._scenario.name,
            agent=self._agent.name,
            target=target.name,
            seed=self._seed,
            ended="steps" if timed_out or recorder.steps >= steps else "stop",
            seconds=seconds,
            charging_s=charging_s,
            message=self._message(status) if has_started else "the button did not start it",
            notice="; ".join(filter(None, (self.notice, status.get("notice")))) or None,
            **self._measures(recorder, header, status),
            **report,
        )

    def _command_clean(self, steps: int) -> bool:
        seed = stream(self._seed, "agent 0").randrange(MAX_COUNT)
        options = self._scenario.settings.agent.model_dump(exclude_none=True)
        request = {"do": "clean", "seed": seed, "options": options, "steps": steps}
        self.robot.command(request | ({"rooms": self._rooms} if self._rooms else {}))
        return True

    def _press_button(self) -> bool:
        """Says whether that started a job."""
        robot = self.robot
        robot.sleep(_BEFORE_PRESS_S)
        robot.world.hands.press_button()
        robot.sleep(_PRESS_S)
        robot.world.hands.press_button(False)
        return robot.state not in _AT_REST

    def _message(self, status: Status) -> str:
        if self.robot.resets and "heap_bytes" not in status:  # the first release does not say
            return "the watchdog or a reset restarted the board"
        return str(status["message"])

    def _battery(self, recorder: PhysicalRecorder, status: Status) -> int:
        """In the agent's units, as its next percept would have had it."""
        board = self._board.for_firmware()
        base = Base(board)
        base.charge_mah, base.capacity_mah = status["charge_mah"]
        measured = EnergyCounter(base, board["battery"]["unit_mah"]).measured()
        return min(measured, recorder.percept.battery) if recorder.steps else measured

    def _at_step(self, error: AgentError | TargetError, step: int) -> Exception:
        if type(error) in (AgentError, OutOfTimeError) and step:
            return type(error)(f"{self._agent.name} failed at step {step}: {error}")
        return type(error)(f"at step {step}: {error}") if step else error

    def _measures(
        self, recorder: PhysicalRecorder, header: Header, status: Status
    ) -> dict[str, Any]:
        world = self.robot.world
        assert header.ground is not None
        scene = Scene.of_plan(FloorPlan(world.room.plan.floor, world.dirt.units), header.dock)
        scene.true_path = TruePath(header.ground, [], world.heading)
        scene.robots = list(header.starts)
        scene.follow(recorder.path)
        reachable = self._cells_with(world.room.reachable)
        visited = int(self._cells_with(world.swept_mask).sum())
        initial = sum(world.dirt.initial.values())
        left = world.dirt.left
        tally = {name: recorder.tally[name] for name in ("moves", "bumps", "sucks")}
        tally |= {"energy": sum(tally.values()), "cleaned": initial - left}
        dirt_sos = sum(units**2 for units in world.dirt.units.values())
        at_the_end = {"battery": self._battery(recorder, status), "at": list(scene.robots[0])}
        motors_off_ms = None
        events_from_ms = world.now_ms if world.events_from_ms is None else world.events_from_ms
        if faults := self._scenario.settings.physics.events:
            last_fault_ms = events_from_ms + round(max(fault.at_s for fault in faults) * 1000)
            motors_off_ms = max(world.motors_off_at_ms - last_fault_ms, 0)
        return tally | {
            "steps": recorder.steps,
            "digest": recorder.digest,
            "dirt_initial": initial,
            "dirt_left": left,
            "reachable": int(reachable.sum()),
            "visited": visited,
            "at_dock": world.at_dock,
            "score": score_of(world),
            "mean_clean": int(reachable.sum()) - len(world.dirt.units),
            "dirt_sos": dirt_sos,
            "dirt_sos_mean": dirt_sos,
            "efficiency": tally["cleaned"] / (tally["energy"] or 1),
            "mapped": visited / reachable.size,
            "robots": [{"agent": self._agent.name} | tally | at_the_end],
            "board": self._board.name,
            "swept": world.swept,
            "head_coverage": world.head_coverage,
            "floor_m2": world.floor_m2,
            "from_start_mm": None if world.room.has_dock else world.from_start_mm,
            "stand_ins": list(self._board.settings.own_drivers.values()) or None,
            "charging": world.charging,
            "fell": world.fell,
            "motors_running": world.motors_running,
            "motors_off_ms": motors_off_ms,
            "events_from_s": events_from_ms / 1000 if events_from_ms else None,
            "running_at_fault": world.running_at_fault,
            "vacuum_s": world.vacuum_ms / 1000,
            "_scene": scene,
        }

    def _cells_with(self, pixels: Mask) -> Mask:
        """The map's floor cells whose middle is one of these pixels."""
        room = self.robot.world.room
        rows, columns = (
            ((np.arange(cells) + 0.5) * room.cell_mm // room.pixel_mm).astype(int).clip(0, last - 1)
            for cells, last in zip(room.plan.floor.shape, pixels.shape, strict=True)
        )
        cells: Mask = room.plan.floor & pixels[np.ix_(rows, columns)]
        return cells


def _check(scenario: Scenario, agents: Sequence[AgentSource]) -> None:
    if len(agents) != 1:
        raise InputError("a run with a board has one robot; give one agent")
    for key in scenario.overridden:
        if key.startswith(GRID_ONLY):
            raise InputError(f"{key} has no effect with a board; see board.toml and physics.*")
        if scenario.settings.physics.start == "button" and key.startswith(
            ("agent.", "run.steps", "run.rooms")
        ):
            raise InputError(f"a button cannot pass {key} to the robot; remove physics.start")
    for fault in scenario.settings.faults:
        if not fault.kind.startswith("link."):
            raise InputError(
                f"{fault.kind} is a fault of the grid; with a board, use physics.events"
            )
