"""Turns a live run or a trace into the page's messages: a header, the steps, and a result."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gridvac.api import simulate
from gridvac.config.files import naming
from gridvac.errors import GridvacError, InputError
from gridvac.grid.simulation import Simulation
from gridvac.maps.plan import Place, check_size
from gridvac.targets.agents import AgentSource
from gridvac.targets.host import HostTarget
from gridvac.targets.target import Target
from gridvac.traces.records import Header, Step
from gridvac.traces.trace_file import TraceEnd, read_trace
from gridvac.viewer.beliefs import Beliefs, canvas_of
from gridvac.viewer.feed import Send
from gridvac.viewer.figures import RunningFigures, as_sentence
from gridvac.viewer.replayer import Replayer
from gridvac.viewer.uploads import named_as

if TYPE_CHECKING:
    from gridvac.physical.simulation import RobotSimulation

MAX_ACTIONS = 1_000_000  # the page holds them all


def show_run(
    simulation: "Simulation | RobotSimulation",
    agents: Sequence[AgentSource],
    target: Target,
    send: Send,
) -> None:
    if simulation.notice:
        send(json.dumps({"notice": as_sentence(simulation.notice)}))
    with closing(Replayer(agents, HostTarget(), send, is_beside_a_run=True)) as replayer:

        def follow_beliefs(header: Header) -> Beliefs | Replayer:
            # A board's agent is inside its robot's program, and may be a whole step ahead.
            if not isinstance(simulation, Simulation):
                return replayer.start(header)
            return Beliefs(header, simulation.session.ask_belief)

        sender = _MessageSender(send, follow_beliefs)
        with sender.reporting_errors():
            sender.finish(simulate(simulation, target, [sender]).to_dict())


def show_trace(
    path: Path, agents: Sequence[AgentSource], target: Target, send: Send, name: str = ""
) -> None:
    """If `path` is that of a copy, `name` is what errors call the trace."""
    end = TraceEnd()
    header, steps = open_trace(path, end)
    with closing(Replayer(agents, target, send, is_beside_a_run=False)) as replayer:
        sender = _MessageSender(send, replayer.start)
        with sender.reporting_errors(), named_as(name or str(path), path):
            sender.start(header)
            for step in steps:
                with naming(path):
                    _check_places(header, _places_of(step), f"step {step.t}")
                sender.step(step)
            why = f"The run failed: {end.failure.message}" if end.failure else "The trace ends here"
            with naming(path), naming("its result"):
                sender.finish(end.result or why)


def open_trace(path: Path, end: TraceEnd | None = None) -> tuple[Header, Any]:
    """Refuses a header that cannot be drawn."""
    header, steps = read_trace(path, end)
    with naming(path):
        for rows in (header.rows, *([header.ground.pixels] if header.ground else [])):
            if len({len(row) for row in rows}) != 1 or not rows[0]:
                raise InputError("the header's rows must be of one length")
        width, height = len(header.rows[0]), len(header.rows)
        check_size(width, height)
        if len(header.starts) != len(header.agents):
            raise InputError("each agent in the header needs one start")
        places = [*header.starts, header.dock, *((x, y) for x, y, _ in header.dirt)]
        _check_places(header, places, "the header")
    return header, steps


def _places_of(step: Step) -> list[Place | None]:
    return [step.at, *step.regrew, *(fault.cell for fault in step.mishaps)]


def _check_places(header: Header, places: Sequence[Place | None], where: str) -> None:
    width, height = len(header.rows[0]), len(header.rows)
    for x, y in filter(None, places):
        if not (0 <= x < width and 0 <= y < height):
            raise InputError(f"{where} has the cell [{x}, {y}], which is off the map")


class _MessageSender:
    """An observer that sends the page each record, with the agent's belief and the figures."""

    def __init__(self, send: Send, follow_beliefs: Callable[[Header], Beliefs | Replayer]) -> None:
        self._send, self._follow_beliefs = send, follow_beliefs
        self._actions = 0
        self._has_started = False

    def start(self, header: Header) -> None:
        shown = header.model_dump_json(exclude={"settings"})
        self._send(f'{{"header":{shown},"canvas":{json.dumps(asdict(canvas_of(header)))}}}')
        self._figures, self._beliefs = RunningFigures(header), self._follow_beliefs(header)
        self._has_started = True

    def step(self, step: Step) -> None:
        self._actions += 1
        if self._actions > MAX_ACTIONS:
            raise InputError(f"the page shows the first {MAX_ACTIONS:,} actions of a run")
        record = step.to_json()
        added = {"belief": self._beliefs.after(step), "figures": self._figures.before(step)}
        if added := {key: value for key, value in added.items() if value}:
            record = f"{record[:-1]},{json.dumps(added)[1:]}"
        self._send(record)

    def finish(self, result: Mapping[str, Any] | str) -> None:
        """`result` is the run's, or else says why it has none."""
        told = {"message": result} if isinstance(result, str) else result
        ending = {key: str(told.get(key) or "") for key in ("ended", "message")}
        self._send(json.dumps({"result": ending | self._last_figures(result)}))

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        """The page keeps the steps up to an error, and so needs their last figures with it."""
        try:
            yield
        except GridvacError as error:
            if not self._has_started:
                raise
            figures = self._last_figures("The run was cut short")
            self._send(json.dumps({"error": str(error), "figures": figures}))

    def _last_figures(self, result: Mapping[str, Any] | str) -> dict[str, Any]:
        return self._figures.at_the_end(result) | {"believed": self._beliefs.last_places()}
