"""`gridvac grade`."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gridvac.printing import say
from gridvac_cli import options


def grade_command(
    folder: Annotated[Path, Argument(help="The students' files, in any folders under it.")],
    scenario: Annotated[
        str, Option(metavar="NAME", help="A built-in scenario or a TOML file.")
    ] = "room",
    map_file: options.Map = None,
    assignments: options.Set = None,
    runs: Annotated[int, Option(metavar="N", help="Runs for each agent.")] = 100,
    seed: Annotated[int, Option(metavar="N", help="Runs take the seeds N, N+1, ...")] = 0,
    memory_mb: Annotated[
        int, Option(min=200, max=1 << 20, metavar="N", help="Memory for each agent, on Linux.")
    ] = 1000,
    jobs: Annotated[
        int | None, Option(metavar="N", help="Agents to run at once; by default, one a core.")
    ] = None,
    cluster: options.Cluster = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write a gradebook, and a page for each agent.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Rank every agent under a folder, on the same seeds.

    The agents run with your rights. This is no sandbox.
    """
    from gridvac.grading.api import grade
    from gridvac_cli.tables import print_table

    grades = grade(
        folder, scenario, options.overrides(assignments, map_file), runs=runs, seed=seed,
        memory_mb=memory_mb, jobs=jobs, cluster=cluster, out=out,
        warn=partial(say, file=sys.stderr),
    )  # fmt: skip
    if as_json:
        print(json.dumps(grades.to_dict()))
        return
    print_table(f"Grades in {grades.title}", grades.table(), grades.notes())
    for row in grades.rows:
        if row.error:
            say(f"\n{row.agent}\n  {row.error}")
    if out:
        say(f"\nWrote {out / 'index.html'}, with grades.csv and each agent's page beside it.")
