"""What the page can ask for. There is one run at a time, as a board can serve only one."""

import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

from gridvac.api import simulation_of
from gridvac.config.files import user_path
from gridvac.config.scenario import built_in_scenarios
from gridvac.errors import InputError
from gridvac.grid.simulation import check_agent_options
from gridvac.maps import IMAGE_SUFFIXES
from gridvac.targets.find import find_target
from gridvac.viewer.download import as_file
from gridvac.viewer.feed import Feed, Send
from gridvac.viewer.messages import open_trace, show_run, show_trace
from gridvac.viewer.opened_worlds import Request, offer_scenario, offer_trace
from gridvac.viewer.uploads import Upload, named_as
from gridvac.viewer.worlds import WorldRequest, Worlds
from gridvac.viewer.zone_editor import ZonedRobot, ZoneEditor, ZoneKeeper

# How long a run has to end. A user's agent may never return.
_NEXT_RUN_WAIT_S = 8  # a link times out by then, and so frees its port
_EXIT_WAIT_S = 1  # ports and child processes go with this process anyway


class Viewer:
    """The constructor checks the input. `source` is a trace, a scenario's file or its name."""

    def __init__(
        self,
        source: str,
        settings: Mapping[str, object],
        agents: Sequence[str],
        target: str,
        board: str | None,
        seed: int,
    ) -> None:
        is_scenario = source.lower() in built_in_scenarios() or source.lower().endswith(".toml")
        self.worlds = Worlds(source if is_scenario else "home", settings, agents, board)
        self._target, self._seed = find_target(target), seed
        self._launch = secrets.token_hex(8)  # tells a reload from a new server on the same port
        self._lock = Lock()
        self._runs: dict[str, Feed] = {}
        self.zones = ZoneEditor(None)
        self._traces: dict[str, Path] = {}
        self._copies = TemporaryDirectory(prefix="gridvac-")
        self._first_trace = None
        if not is_scenario:
            path = user_path(source, "the trace")
            self._first_trace = self._offer_trace(path.name, path)
        else:
            first = [self.worlds.agents[name] for name in self.offer()["agents_at_start"]]
            check_agent_options(self.worlds.first, first)
            simulation_of(self.worlds.first, first, seed, board)

    def use_robot(self, robot: ZonedRobot) -> None:
        """For the page of zones. Call it before the server is made."""
        self.zones = ZoneEditor(ZonedRobot(robot.name, partial(self._between_runs, robot)))

    def offer(self) -> dict[str, Any]:
        """What the page may choose from, and what it starts with."""
        return self.worlds.offer() | {
            "launch": self._launch,
            "image_suffixes": list(IMAGE_SUFFIXES),
            "seed": self._seed,
            "trace": self._first_trace,
            "target": self._target.name,
            "live": self._target.name != "host",
        }

    def open(self, files: Sequence[Upload]) -> Request:
        """Takes a trace, or a scenario with any files of its map. Gives the request to show it."""
        files = sorted(files, key=lambda file: file.suffix != ".toml")
        if not files or (len(files) > 1 and files[0].suffix != ".toml"):
            raise InputError("choose one trace, or one scenario file")
        first, *others = files
        # A built-in scenario's name has no dot, and so is never replaced.
        name = first.name if first.suffix else first.name + ".jsonl"
        if first.suffix == ".toml":
            with first.copy() as copy:
                return offer_scenario(self.worlds, name, copy, others)
        first.save(copy := Path(self._copies.name, secrets.token_hex(8)))
        try:
            with named_as(name, copy):
                return self._offer_trace(name, copy)
        finally:
            self._remove_old_copies()

    def start(self, request: WorldRequest) -> dict[str, Any]:
        """Starts a run. The one before ends, unless the request is refused.

        The run's download comes with its id, as the scenario's file may be edited meanwhile.
        """
        world = self.worlds.resolve(request)
        job = partial(show_run, simulation_of(*world), world.agents, self._target)
        return {"download": as_file(world, self._target.name), "id": self._start(job)}

    def start_trace(self, name: str | None) -> str:
        """By default it is the trace that was given at start-up."""
        name = name or (self._first_trace and self._first_trace["trace"]) or ""
        if (path := self._traces.get(name)) is None:
            raise InputError("that trace is not open; open it again")
        agents = list(self.worlds.agents.values())
        return self._start(partial(show_trace, path, agents, self._target, name=name))

    def take(self, run: str, count: int) -> list[str]:
        if (feed := self._runs.get(run)) is None:
            raise InputError("a newer run, or the page of zones, has ended this one; press Restart")
        return feed.take(count)

    def download(self, request: WorldRequest) -> dict[str, str]:
        world = self.worlds.resolve(request)
        simulation_of(*world)
        return as_file(world, self._target.name)

    def close(self) -> None:
        self._end_runs(_EXIT_WAIT_S)
        self._copies.cleanup()

    def _offer_trace(self, name: str, path: Path) -> Request:
        header, _ = open_trace(path)
        self._traces[name] = path
        return {"trace": name} | (offer_trace(self.worlds, name, header) or {})

    def _remove_old_copies(self) -> None:
        for copy in set(Path(self._copies.name).iterdir()) - set(self._traces.values()):
            with suppress(PermissionError):  # on Windows, while it is still being played
                copy.unlink()

    def _start(self, job: Callable[[Send], None]) -> str:
        with self._lock:
            self._end_runs()
            run = secrets.token_hex(8)
            self._runs = {run: Feed(job)}
        return run

    def _end_runs(self, wait_s: float = _NEXT_RUN_WAIT_S) -> None:
        runs, self._runs = self._runs, {}
        for feed in runs.values():
            feed.cancel(wait_s)

    @contextmanager
    def _between_runs(self, robot: ZonedRobot) -> Iterator[ZoneKeeper]:
        """A run would hold the robot's port, or write to its flash folder."""
        with self._lock:
            self._end_runs()
            with robot.connect() as keeper:
                yield keeper
