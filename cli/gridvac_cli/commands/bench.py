"""`gridvac bench`."""

import json
import sys
from contextlib import closing, redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from gridvac.errors import InputError
from gridvac.printing import printable, say
from gridvac_cli import options

if TYPE_CHECKING:
    from gridvac_hil.bench.plan import BenchPlan

_FAILURES = Path("bench-failures")
_TARGETS = f"{options.TARGETS} Repeatable. Default: micropython."


def bench_command(
    file: Annotated[
        Path | None, Argument(help="A bench file. Default: the built-in suite.")
    ] = None,
    target: Annotated[
        list[str] | None, Option("--target", "--port", metavar="T", help=_TARGETS)
    ] = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write JUnit XML.")] = None,
    case: Annotated[
        list[str] | None,
        Option(metavar="NAME|PATTERN", help="Only these cases, such as '*cliff*'. Repeatable."),
    ] = None,
    board: Annotated[
        str | None,
        Option(metavar="NAME|DIR", help="Run the cases of its kind of robot on this board."),
    ] = None,
    flash: Annotated[
        bool, Option("--flash", help="Flash each port first, as --board or as it was flashed.")
    ] = False,
    lists: Annotated[bool, Option("--list", help="Name the cases, and run nothing.")] = False,
    agent: Annotated[
        str | None, Option(metavar="NAME|FILE.py[:NAME]", help="For the cases that name none.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="In place of each case's seeds.")] = None,
    firmware: Annotated[
        Path | None, Option(metavar="DIR", help="The gridvac_fw folder to test.")
    ] = None,
    assignments: options.Set = None,
    out: Annotated[Path, Option(metavar="DIR", help="Where failures are kept.")] = _FAILURES,
    exitfirst: Annotated[
        bool, Option("--exitfirst", "-x", help="Stop at the first failure or error.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Test the firmware on a board: the hardware-in-the-loop suite."""
    from gridvac.config.outputs import check_outputs
    from gridvac_cli.bench_table import BenchTable
    from gridvac_hil.bench.junit import JUNIT_KIND, write_junit
    from gridvac_hil.bench.outcome import CaseOutcome, exit_status
    from gridvac_hil.bench.plan import BenchOptions, plan_bench
    from gridvac_hil.bench.runner import BenchRunner

    file, junit = (path and path.expanduser() for path in (file, junit))
    settings = options.overrides(assignments)
    plan = plan_bench(
        BenchOptions(
            file,
            target or (),
            case or (),
            agent,
            seed,
            settings,
            firmware,
            board=board,
            flash=flash,
        )
    )
    if lists:
        _list_cases(plan, as_json)
        return
    if junit:
        check_outputs([(junit, JUNIT_KIND)], [*plan.input_files, *([file] if file else [])])
    # The start of the command that repeats a failed case.
    command = ["bench", *([str(file)] if file else []), *(["--agent", agent] if agent else [])]
    command += ["--firmware", str(firmware)] if firmware else []
    command += [word for text in assignments or () for word in ("--set", text)]
    command += [*(["--board", board] if board else []), *(["--flash"] if flash else [])]
    bench = BenchRunner(plan, out.expanduser(), command)
    table = BenchTable(sys.stderr if as_json else sys.stdout, plan, bench.identities)
    outcomes: list[CaseOutcome] = []
    junit_error = None
    try:
        with redirect_stdout(sys.stderr), closing(bench.run()) as running:  # an agent may print
            for outcome in running:
                outcomes.append(outcome)
                table.add(outcome)
                if exitfirst and outcome.verdict in ("fail", "error"):
                    break
    except BaseException:
        outcomes.append(
            CaseOutcome("bench", None, "all cases ran", 0, "error", ["it was cut short"])
        )
        raise
    finally:
        try:
            if junit:
                write_junit(junit, outcomes, bench.identities)
        except InputError as error:  # it must not hide the verdicts, or what cut the bench short
            junit_error = error
            say(f"error: the JUnit report was not written: {error}", file=sys.stderr)
    table.finish(outcomes)
    status = exit_status(outcomes)
    if as_json:
        targets = {name: identity.model_dump() for name, identity in bench.identities.items()}
        cases = [asdict(outcome) for outcome in outcomes]
        print(json.dumps({"passed": not status, "targets": targets, "cases": cases}))
    # The first error of each target, as a later entry replaces an earlier one.
    lost = {each.target: each.messages for each in reversed(outcomes) if each.verdict == "error"}
    for name, messages in lost.items():
        say(f"error: {name}: {messages[0]}", file=sys.stderr)
    if all(each.verdict == "skip" for each in outcomes):
        say("error: every case was skipped, so nothing was proved", file=sys.stderr)
    raise Exit(status or (junit_error.exit_status if junit_error else 0))


def _list_cases(plan: "BenchPlan", as_json: bool) -> None:
    from gridvac.config.boards import load_board

    if not as_json:
        say("\n".join(printable(case.name) for case in plan.cases))
        return
    cases = [
        {
            "case": case.name,
            "seeds": case.seeds,
            "board": case.board and load_board(case.board).name,
        }
        for case in plan.cases
    ]
    print(json.dumps({"cases": cases}))
