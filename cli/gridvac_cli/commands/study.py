"""`gridvac study`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from gridvac.printing import say
from gridvac_cli import options

if TYPE_CHECKING:
    from gridvac.studies.result import StudyResult

_INTERRUPTED_STATUS = 130  # as a shell reports SIGINT
_MAX_PRINTED_BYTES = 1 << 20


def study_command(
    name: Annotated[str, Argument(help="A built-in study, a scenario or a TOML file.")],
    map_file: options.Map = None,
    agent: options.Agents = None,
    board: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Simulate this board's robot. Repeat it to compare several."),
    ] = None,
    vary: Annotated[
        list[str] | None,
        Option(metavar="KEY=A,B,C", help="Try each value. Replaces the study's own cases."),
    ] = None,
    assignments: options.Set = None,
    runs: Annotated[
        int | None,
        Option(metavar="N", help="Runs for each agent and case; usually 100, or 10 with a board."),
    ] = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="Runs take the seeds N, N+1, ...; usually 0.")
    ] = None,
    jobs: Annotated[
        int | None, Option(metavar="N", help="Processes to use; by default, one a core.")
    ] = None,
    cluster: options.Cluster = None,
    target: options.Target = "host",
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write CSV files, charts and an HTML report.")
    ] = None,
    keep_going: Annotated[
        bool, Option("--keep-going", help="Count an agent's errors in its row, and go on.")
    ] = False,
    toml: Annotated[
        bool, Option("--toml", help="Print the study's file, to copy, and run nothing.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Compare agents, boards and settings over many runs."""
    from gridvac.config.files import naming, read_lines
    from gridvac.studies.api import Interrupted, study
    from gridvac.studies.file import find_study

    if toml:
        with naming(path := find_study(name)):
            say("\n".join(read_lines(path, _MAX_PRINTED_BYTES)))
        return
    varied, settings = options.variations(vary), options.overrides(assignments, map_file)
    try:
        result = study(
            name, agent or None, board=board or None, vary=varied, settings=settings,
            runs=runs, seed=seed, jobs=jobs, cluster=cluster, target=target, out=out,
            keep_going=keep_going,
        )  # fmt: skip
    except Interrupted as interruption:
        _show(interruption.result, out, as_json)
        say("interrupted", file=sys.stderr)
        raise Exit(_INTERRUPTED_STATUS) from None
    _show(result, out, as_json)


def _show(result: "StudyResult", out: Path | None, as_json: bool) -> None:
    if as_json:
        print(json.dumps(result.to_dict()))
    elif result.rows:
        _print_table(result)
        if out:
            say(f"Wrote {out / 'report.html'}, with the CSV files and charts beside it.")


def _print_table(result: "StudyResult") -> None:
    from gridvac.studies.result import Report
    from gridvac_cli.tables import print_table

    report = Report(result)
    title = ": ".join(filter(None, (report.title, report.lead)))
    print_table(title, report.table(), report.notes())
