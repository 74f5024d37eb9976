"""Grades the agents under a folder."""

import os
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from gridvac.api import simulation_of
from gridvac.config.files import naming, user_path
from gridvac.config.scenario import load_scenario
from gridvac.errors import InputError
from gridvac.grading import examiners
from gridvac.grading.criteria import criteria_of
from gridvac.grading.discovery import discover
from gridvac.grading.folder import GradesFolder
from gridvac.grading.grades import NO_SANDBOX, Grades
from gridvac.grading.ranking import rank
from gridvac.grading.record import Attempt, Exam, Marks
from gridvac.printing import printable
from gridvac.studies.api import progress_bar
from gridvac.studies.cluster.bundle import pack
from gridvac.studies.local import checked_jobs
from gridvac.studies.plan import StudyPlan, plan_of_scenario
from gridvac.studies.run_spec import specs_of
from gridvac.studies.runs import check_cluster_is_possible
from gridvac.targets.agents import AgentSource
from gridvac.targets.host import HostTarget
from gridvac_fw.agents import BUILT_IN

MAX_RUNS_IN_ALL = 500_000  # each run's measures are kept, to pair them by seed
_BASELINES = ("random", "reflex", "cleaner")  # and the scenario's own agent


def grade(
    folder: Path,
    scenario_name: str,
    settings: Mapping[str, object],
    *,
    runs: int,
    seed: int,
    memory_mb: int,
    jobs: int | None,
    cluster: str | None,
    out: Path | None,
    warn: Callable[[str], object],
) -> Grades:
    scenario = load_scenario(scenario_name, settings)
    # A bad world must be the teacher's error, and not a failure of every student.
    input_files = simulation_of(scenario, [AgentSource("random")], seed, None).input_files()
    if cluster is not None:
        check_cluster_is_possible(HostTarget(), jobs)
    jobs = checked_jobs(jobs)
    folder = user_path(folder, "the folder").absolute()
    found = discover(folder)
    own_agent = scenario.settings.run.agent.lower()
    baselines = [name for name in BUILT_IN if name in (*_BASELINES, own_agent)]
    sources = found.agents | {name: AgentSource(name) for name in baselines}
    most = MAX_RUNS_IN_ALL // len(sources)
    if not 1 <= runs <= most:
        raise InputError(f"runs must be from 1 to {most:,} for this many agents, not {runs:,}")
    plan = plan_of_scenario(scenario, sources, range(seed, seed + runs))
    output = None
    if out is not None:
        names = [*sources, *found.faulty]
        output = GradesFolder(user_path(out, "out"), names, [*input_files, *found.files])

    warn(NO_SANDBOX)
    marks = _examine(plan, memory_mb, jobs, cluster)
    for name in baselines:
        if (worst := marks[name].worst) and worst.is_unsuitable:
            del marks[name]
    for each in marks.values():
        if each.worst and (error := each.worst.error):
            error = printable(error.replace(os.path.join(folder, ""), ""), keep_lines=True)
            each.worst = replace(each.worst, error=f"seed {each.worst.seed}: {error}")
    for name, problem in found.faulty.items():
        marks[name] = Marks(worst=Attempt(seed, None, error=problem))
    rows = rank(marks, baselines, runs, criteria_of(scenario.settings))
    grades = Grades(rows, scenario, plan.seeds, found.passed_over)
    if output:
        output.write(grades, marks, sources)
    return grades


def _examine(plan: StudyPlan, memory_mb: int, jobs: int, cluster: str | None) -> dict[str, Marks]:
    criteria = criteria_of(plan.cases[0].scenario.settings)
    exams, marks = {}, {}
    for name, spec in zip(plan.agents, specs_of(plan, HostTarget()), strict=True):
        try:
            with naming(name):
                work = spec if cluster is None else pack([spec], plan)
            exams[name] = Exam(work, plan.seeds, criteria, memory_mb)
        except InputError as error:  # its files cannot be sent
            marks[name] = Marks(worst=Attempt(plan.seeds[0], None, error=str(error)))
    examined = (
        examiners.here(exams, jobs) if cluster is None else examiners.on_cluster(exams, cluster)
    )
    with closing(examined), progress_bar(len(exams), "agent", shown=True) as bar:
        for name, each in examined:
            marks[name] = each
            bar.update()
    return marks
