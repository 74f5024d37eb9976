"""Runs a plan's cases on its targets."""

import sys
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

from gridvac.api import run_traced, simulation_of
from gridvac.config.boards import load_board
from gridvac.config.outputs import check_folder
from gridvac.errors import AgentError, GridvacError, TargetError
from gridvac.printing import say
from gridvac.targets.agents import UnsuitableError
from gridvac.targets.host import HostTarget
from gridvac.targets.target import Target
from gridvac.traces.result import Result
from gridvac.traces.trace_file import TraceEnd, read_trace
from gridvac_hil.bench import evidence, wired_roomba
from gridvac_hil.bench.checks import run_check
from gridvac_hil.bench.checks.context import NotMeasuredError
from gridvac_hil.bench.expectations import unmet_expectations, unreached_faults, why_unproved
from gridvac_hil.bench.firmware_folder import digest_note, require_flashed
from gridvac_hil.bench.flash_first import flash_target
from gridvac_hil.bench.flashed_agents import flashed_agent_cases
from gridvac_hil.bench.loaded_case import LoadedCase
from gridvac_hil.bench.outcome import CaseOutcome, measures_of
from gridvac_hil.bench.plan import BenchPlan
from gridvac_hil.bench.skips import all_skipped, why_skipped
from gridvac_hil.link.handshake import Identity
from gridvac_hil.link.remote_agents import FirmwareError
from gridvac_hil.link.serial_log import SerialLog
from gridvac_hil.targets.board import BoardTarget
from gridvac_hil.targets.link_target import LinkTarget
from gridvac_hil.targets.unix_port import UnixPortTarget


class BenchRunner:
    def __init__(self, plan: BenchPlan, out: Path, command: Sequence[str]) -> None:
        """`command` is what the user typed, less the choice of target, case and seed."""
        check_folder(out)  # which is not made, since a passing bench leaves nothing
        self._plan = plan
        self._out = out
        self._command = command
        self.identities: dict[str, Identity] = {}
        self._lost: dict[str, str] = {}  # why, for each target that does not answer

    def run(self) -> Generator[CaseOutcome, None, None]:
        linked = [target for target in self._plan.targets if isinstance(target, LinkTarget)]
        if self._plan.flashes_first:
            self._flash_boards()
            linked = [target for target in linked if target.name not in self._lost]
        with ExitStack() as stack:
            for each in linked:
                stack.enter_context(each.kept_on())
            # All at once, so that several silent boards cost one wait.
            with ThreadPoolExecutor(len(self._plan.targets)) as pool:
                list(pool.map(self._identify, linked))
            if not self._plan.flashes_first:  # a flash checks the hash itself
                for each in linked:
                    require_flashed(each, self.identities.get(each.name), self._plan.cases)
            self._require_a_case_to_run()
            for target in self._plan.targets:
                for case in self._cases(target):
                    for seed in case.seeds:
                        yield self._outcome(target, case, seed)

    def _flash_boards(self) -> None:
        for target in self._plan.targets:
            if isinstance(target, BoardTarget):
                try:
                    flash_target(target, self._plan)
                except TargetError as error:
                    self._lost[target.name] = f"the flash failed: {error}"

    def _identify(self, target: LinkTarget) -> None:
        try:
            self.identities[target.name] = target.identify(self._plan.handshake_settings)
        except TargetError as error:
            self._lost[target.name] = str(error)

    def _require_a_case_to_run(self) -> None:
        reasons = [
            why_skipped(case, target, self.identities.get(target.name))
            for target in self._plan.targets
            for case in self._cases(target)
        ]
        if all(reasons) and not self._lost:
            raise all_skipped(reasons[0])

    def _cases(self, target: Target) -> list[LoadedCase]:
        identity = self.identities.get(target.name)
        if identity and self._plan.tries_flashed_agents:
            return [
                *self._plan.cases,
                *flashed_agent_cases(identity.agents, self._plan.handshake_settings),
            ]
        return self._plan.cases

    def _outcome(self, target: Target, case: LoadedCase, seed: int) -> CaseOutcome:
        identity = self.identities.get(target.name)
        board = load_board(case.board).name if case.board else None
        outcome = CaseOutcome(target.name, None, case.name, seed, board=board)
        if target.name in self._lost:
            return replace(outcome, verdict="error", messages=[self._lost[target.name]])
        if reason := why_skipped(case, target, identity):
            return replace(outcome, verdict="skip", messages=[reason])
        if case.scenario.settings.target.real_inputs:
            say(f"{case.name}: press the bumper, or tap the dirt sensor", file=sys.stderr)
        started_s = monotonic()
        with TemporaryDirectory(prefix="gridvac-") as scratch, evidence.logged(target) as log:
            wrong_digest = self._judge(outcome, target, case, Path(scratch))
            outcome.firmware = outcome.firmware or log.firmware()
            outcome.seconds = monotonic() - started_s
            if outcome.messages and outcome.verdict != "skip":
                outcome.verdict = "error" if target.name in self._lost else "fail"
                trace = Path(scratch, evidence.TRACE)
                self._keep_evidence(outcome, target, case, trace, log, wrong_digest)
        return outcome

    def _keep_evidence(
        self,
        outcome: CaseOutcome,
        target: Target,
        case: LoadedCase,
        trace: Path,
        log: SerialLog,
        wrong_digest: bool,
    ) -> None:
        title = f"{Path(outcome.target).name} {outcome.case}"
        kept = evidence.keep(title, outcome.seed, [trace], log, self._out)
        outcome.trace = kept.paths.get(evidence.TRACE)
        outcome.serial_log = kept.paths.get(evidence.SERIAL_LOG)
        outcome.note = kept.note
        choice = ["--target", outcome.target]
        if case in self._plan.cases:
            choice += [f"--case={case.name}", f"--seed={outcome.seed}"]
        outcome.commands = [evidence.command_line([*self._command, *choice])]
        if outcome.trace and (wrong_digest or _ends_within_a_decision(trace)):
            replayer = HostTarget() if wrong_digest else target
            outcome.commands.append(evidence.replay_command(outcome.trace, case.agents, replayer))

    def _judge(self, outcome: CaseOutcome, target: Target, case: LoadedCase, scratch: Path) -> bool:
        """Fills in the outcome's result and messages. True if the digest is not the host's."""
        try:
            if case.check:
                outcome.messages = run_check(target, case, outcome.seed)
                return False
            result = _recorded_run(target, case, outcome.seed, scratch)
        except NotMeasuredError as error:
            outcome.verdict, outcome.messages = "skip", [str(error)]
            return False
        except (AgentError, FirmwareError) as error:
            outcome.messages = [str(error)]
            outcome.traceback = evidence.whole_traceback(error)
            if isinstance(error, UnsuitableError) and case not in self._plan.cases:
                outcome.verdict = "skip"  # a flashed agent need not suit our worlds
            return False
        except TargetError as error:
            outcome.messages = self._after_link_error(target, case, str(error))
            return False
        except Exception as error:
            if isinstance(error, GridvacError) or isinstance(target, LinkTarget):
                raise
            # On the host, the firmware's own exceptions arrive as they are.
            outcome.messages = [f"the firmware failed: {error!r}"]
            outcome.traceback = evidence.whole_traceback(error)
            return False
        outcome.result = result.to_dict()
        outcome.measures = measures_of(result, case.expect)
        outcome.firmware = result.firmware
        physical_faults = case.scenario.settings.physics.events
        outcome.messages = [
            *unmet_expectations(case.expect, result),
            *unreached_faults(case.faults, physical_faults, result),
        ]
        compares_digest = case.expect.same_digest and _repeats_on_the_host(target, case)
        wrong_digest = compares_digest and self._differs_from_host(outcome, target, case, result)
        if not outcome.messages and (reason := why_unproved(case.expect, result, compares_digest)):
            outcome.verdict, outcome.messages = "skip", [reason]
        return wrong_digest

    def _differs_from_host(
        self, outcome: CaseOutcome, target: Target, case: LoadedCase, result: Result
    ) -> bool:
        try:
            simulation = simulation_of(case.scenario, case.agents, outcome.seed, case.board)
            digest = simulation.run(HostTarget()).digest
        except AgentError as error:
            outcome.messages.append(f"there is no digest to compare, as on the host {error}")
            return False
        if digest != result.digest:
            why = "; the board's heap ran out" if result.out_of_memory else digest_note(target)
            outcome.messages.append(f"digest {result.digest} is not the host's {digest}{why}")
        return digest != result.digest

    def _after_link_error(self, target: Target, case: LoadedCase, error: str) -> list[str]:
        if not (case.expect.error and case.expect.error.lower() in error.lower()):
            self._lost[target.name] = f"not run, as the board was lost in {case.name!r}"
            return [error]
        # An error that was provoked passes only if the board is ready for the next run.
        assert isinstance(target, LinkTarget)
        self._identify(target)
        return [f"{error}. Then: {self._lost[target.name]}"] if target.name in self._lost else []


def _repeats_on_the_host(target: Target, case: LoadedCase) -> bool:
    """Whether the same case on the host must give the same digest."""
    if case.expect.error or case.roomba_port or case.scenario.settings.target.real_inputs:
        return False
    # The drivers use floats, which have single precision on a chip and double on the host.
    return isinstance(target, UnixPortTarget if case.board else LinkTarget)


def _recorded_run(target: Target, case: LoadedCase, seed: int, scratch: Path) -> Result:
    if case.roomba_port:
        return wired_roomba.run(target, case, seed)
    simulation = simulation_of(case.scenario, case.agents, seed, case.board)
    return run_traced(simulation, target, scratch / evidence.TRACE)


def _ends_within_a_decision(trace: Path) -> bool:
    end = TraceEnd()
    for _ in read_trace(trace, end)[1]:
        pass
    return bool(end.failure and end.failure.step)
