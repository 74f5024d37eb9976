"""Runs a plan's cases on its targets."""

import sys
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

from gridvac.api import simulation_of
from gridvac.errors import AgentError, TargetError
from gridvac.targets.agents import UnsuitableError
from gridvac.targets.host import HostTarget
from gridvac.targets.target import Target
from gridvac.traces.result import Result
from gridvac.traces.trace_file import TraceWriter
from gridvac_hil.bench import evidence, wired_roomba
from gridvac_hil.bench.flashed_agents import flashed_agent_trials
from gridvac_hil.bench.loaded_case import Trial
from gridvac_hil.bench.outcome import Outcome, unmet, untried
from gridvac_hil.bench.plan import Plan
from gridvac_hil.bench.skips import all_skipped, why_skipped
from gridvac_hil.link.handshake import Identity
from gridvac_hil.link.remote_agents import FirmwareError
from gridvac_hil.targets.link_target import LinkTarget
from gridvac_hil.targets.unix_port import UnixPortTarget


class Bench:
    def __init__(self, plan: Plan, out: Path, command: Sequence[str]) -> None:
        """`command` is what the user typed, less the choice of target, case and seed."""
        evidence.check_folder(out)
        self._plan, self._out, self._command = plan, out, command
        self.identities: dict[str, Identity] = {}
        self._lost: dict[str, str] = {}  # why, for each target that does not answer

    def run(self) -> Generator[Outcome, None, None]:
        linked = [target for target in self._plan.targets if isinstance(target, LinkTarget)]
        with ExitStack() as stack:
            for each in linked:
                stack.enter_context(each.kept_on())
            # All at once, so that several mute boards cost one wait.
            with ThreadPoolExecutor(len(self._plan.targets)) as pool:
                list(pool.map(self._greet, linked))
            self._require_a_case_to_run()
            for target in self._plan.targets:
                for trial in self._trials(target):
                    for seed in trial.seeds:
                        yield self._outcome(target, trial, seed)

    def _greet(self, target: LinkTarget) -> None:
        try:
            self.identities[target.name] = target.identify(self._plan.greeting)
        except TargetError as error:
            self._lost[target.name] = str(error)

    def _require_a_case_to_run(self) -> None:
        reasons = [
            why_skipped(trial, target, self.identities.get(target.name))
            for target in self._plan.targets
            for trial in self._trials(target)
        ]
        if all(reasons) and not self._lost:
            raise all_skipped(reasons[0])

    def _trials(self, target: Target) -> list[Trial]:
        identity = self.identities.get(target.name)
        if identity and self._plan.tries_flashed_agents:
            return [*self._plan.trials, *flashed_agent_trials(identity.agents, self._plan.greeting)]
        return self._plan.trials

    def _outcome(self, target: Target, trial: Trial, seed: int) -> Outcome:
        identity = self.identities.get(target.name)
        outcome = Outcome(target.name, identity.firmware if identity else None, trial.name, seed)
        if target.name in self._lost:
            return replace(outcome, verdict="error", messages=[self._lost[target.name]])
        if reason := why_skipped(trial, target, identity):
            return replace(outcome, verdict="skip", messages=[reason])
        if trial.scenario.settings.target.real_inputs:
            print(f"{trial.name}: press the bumper, or tap the dirt sensor", file=sys.stderr)
        started_s = monotonic()
        with TemporaryDirectory(prefix="gridvac-") as scratch:
            wrong_digest = self._judge(outcome, target, trial, Path(scratch))
            outcome.seconds = monotonic() - started_s
            if outcome.messages and outcome.verdict != "skip":
                outcome.verdict = "error" if target.name in self._lost else "fail"
                evidence.keep(outcome, Path(scratch), self._out)
                choice = ["--target", target.name]
                if trial in self._plan.trials:
                    choice += [f"--case={trial.name}", f"--seed={seed}"]
                outcome.commands = [evidence.command_line([*self._command, *choice])]
                if wrong_digest and outcome.trace:
                    outcome.commands.append(evidence.replay_command(outcome.trace, trial.agents))
        return outcome

    def _judge(self, outcome: Outcome, target: Target, trial: Trial, scratch: Path) -> bool:
        """Fills in the outcome's result and messages. True if the digest is not the host's."""
        try:
            result = _recorded_run(target, trial, outcome.seed, scratch)
        except (AgentError, FirmwareError) as error:
            outcome.messages = [str(error)]
            if isinstance(error, UnsuitableError) and trial not in self._plan.trials:
                outcome.verdict = "skip"  # a flashed agent need not suit our worlds
            return False
        except TargetError as error:
            outcome.messages = self._after_link_error(target, trial, str(error))
            return False
        outcome.result, outcome.firmware = result.to_dict(), result.firmware or outcome.firmware
        events = trial.scenario.settings.physics.events
        outcome.messages = [*unmet(trial.expect, result), *untried(trial.faults, events, result)]
        if not (trial.expect.same_digest and _repeats_on_the_host(target, trial)):
            return False
        try:
            simulation = simulation_of(trial.scenario, trial.agents, outcome.seed, trial.board)
            digest = simulation.run(HostTarget()).digest
        except AgentError as error:
            outcome.messages.append(f"there is no digest to compare, as on the host {error}")
            return False
        if digest != result.digest:
            why = "; the board's heap ran out" if result.out_of_memory else ""
            outcome.messages.append(f"digest {result.digest} is not the host's {digest}{why}")
        return digest != result.digest

    def _after_link_error(self, target: Target, trial: Trial, error: str) -> list[str]:
        if not (trial.expect.error and trial.expect.error.lower() in error.lower()):
            self._lost[target.name] = f"not run, as the board was lost in {trial.name!r}"
            return [error]
        # An error that was provoked passes only if the board is ready for the next run.
        assert isinstance(target, LinkTarget)
        self._greet(target)
        return [f"{error}. Then: {self._lost[target.name]}"] if target.name in self._lost else []


def _repeats_on_the_host(target: Target, trial: Trial) -> bool:
    if trial.expect.error or trial.roomba_port or trial.scenario.settings.target.real_inputs:
        return False
    # The drivers use floats, and a chip's are single.
    return isinstance(target, UnixPortTarget if trial.board else LinkTarget)


def _recorded_run(target: Target, trial: Trial, seed: int, scratch: Path) -> Result:
    if trial.roomba_port:
        with _logged(target, scratch / evidence.SERIAL_LOG):
            return wired_roomba.run(target, trial, seed)
    with (
        closing(TraceWriter(scratch / evidence.TRACE)) as trace,
        _logged(target, scratch / evidence.SERIAL_LOG),
    ):
        result = simulation_of(trial.scenario, trial.agents, seed, trial.board).run(target, [trace])
        trace.finish(result)
    return result


@contextmanager
def _logged(target: Target, file: Path) -> Iterator[None]:
    if not isinstance(target, LinkTarget):
        yield
        return
    try:
        with file.open("w", encoding="ascii") as target.log:
            yield
    finally:
        target.log = None
