"""`gridvac.study`: many runs, summed up as means with confidence intervals."""

import sys
from collections.abc import Mapping
from contextlib import closing
from typing import Any, Never

from tqdm import tqdm

from gridvac.config.files import StrPath, user_path
from gridvac.studies import ctrl_c
from gridvac.studies.entrants import NamedAgents
from gridvac.studies.folder import OutputFolder
from gridvac.studies.plan import Boards, StudyPlan, Vary, make_plan
from gridvac.studies.result import StudyResult, run_row
from gridvac.studies.runs import Run, Runner
from gridvac.studies.statistics import RowStatistics
from gridvac.studies.used_globals import warn_of_used_globals
from gridvac.targets.find import find_target
from gridvac.targets.target import Target


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with what had finished by then."""

    def __init__(self, result: StudyResult) -> None:
        self.result = result


def study(
    name: StrPath,
    agents: NamedAgents = None,
    *,
    board: Boards = None,
    vary: Vary | None = None,
    settings: Mapping[str, object] | None = None,
    runs: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    target: str | Target = "host",
    out: StrPath | None = None,
    progress: bool = True,
    keep_going: bool = False,
    keep_runs: bool = False,
) -> StudyResult:
    """Run every agent in every case, over the same seeds.

    name: a built-in study, a scenario, or a TOML file of either kind.
    agents: one, a list to compare, or a dict of them by name; each is what `gridvac.run` takes.
    board: one, or a list to compare; each is what `gridvac.run` takes. Its robot is then
        simulated physically.
    vary: values to cross, such as `{"map.size": [5, 10]}`. They replace the study's own cases.
    settings: overrides for every run.
    runs, seed: how many runs for each agent and case, and the first seed. Unless the study
        says otherwise, 100 (with a board, 10; with dirt.placement every, one for each
        configuration) and 0.
    jobs: processes to use; by default, one for each core. Results do not depend on it.
    cluster: the address of a Dask scheduler, whose workers then take the place of `jobs`.
    out: a folder for the CSV files, the charts and the report.
    progress: whether to show a progress bar on standard error.
    keep_going: whether to count an agent's error in its row, and go on, in place of raising it.
    keep_runs: whether to keep a row for each run, in the result's `runs`.

    Raises as `gridvac.run` does. After an error or Ctrl-C, `out` holds the runs that finished.
    """
    plan = make_plan(name, agents, vary, settings, runs, seed, board, keep_going)
    warn_of_used_globals(plan.agents)
    found = find_target(target)
    with closing(Runner(plan, found, jobs, cluster)) as runner:
        return _carry_out(plan, found, runner, out, progress, keep_runs)


def _carry_out(
    plan: StudyPlan,
    target: Target,
    runner: Runner,
    out: StrPath | None,
    progress: bool,
    keep_runs: bool,
) -> StudyResult:
    folder = None if out is None else OutputFolder(user_path(out, "out"), plan, runner.input_files)
    statistics = [RowStatistics(agent, case) for agent, case in plan.pairs]
    pairs = plan.pairs
    kept: list[dict[str, Any]] = []

    def count(run: Run) -> None:
        with ctrl_c.deferred():  # or the means and the file could disagree
            statistics[run.row].add(run)
            if keep_runs:
                kept.append(run_row(run, *pairs[run.row]))
            if folder:
                folder.add(run)

    def so_far() -> StudyResult:
        rows = [each.row() for each in statistics if each.runs or each.failed]
        return StudyResult(rows, plan, target.name, kept)

    try:
        with closing(runner.runs()) as runs, progress_bar(plan.total_runs, "run", progress) as bar:
            for run in runs:
                count(run)
                bar.update()
    except KeyboardInterrupt:
        for run in runner.finished_early():
            count(run)
        raise Interrupted(so_far()) from None
    finally:
        if folder:
            folder.finish(so_far())
    return so_far()


def progress_bar(total: int, unit: str, shown: bool) -> "tqdm[Never]":
    """The progress bar. Where nobody watches, as in a log file, it is drawn only every 30 s."""
    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    wait_s = 0.2 if watched else 30
    return tqdm(
        total=total, unit=unit, disable=not shown, leave=False,
        delay=wait_s, mininterval=wait_s, maxinterval=60, smoothing=0,
    )  # fmt: skip
