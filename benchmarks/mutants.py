"""Mutation testing: the share of faults that we did not choose that the suite and the tests catch.

It needs cosmic-ray: `uv run --group mutants python benchmarks/mutants.py`. Every place in the
firmware's executable code that cosmic-ray can change is equally likely, and then every change that
it has for that place. Some mutants do just what the original does, and nothing can catch those.
"""

import argparse
import ast
import os
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from difflib import ndiff
from itertools import islice
from pathlib import Path
from random import Random

from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

from firmware_copy import firmware_copy, first_failure, run_process
from gridvac.errors import InputError
from gridvac_hil.flashing.build import INSTALLED_FIRMWARE, find_firmware, firmware_sources
from report import Report

ROOT = Path(__file__).parent.parent
MUTANTS, QUICK_MUTANTS = 40, 4
JUDGES = ("suite", "tests")
_TESTS_TIMEOUT_S = 900
_TEST_TIMEOUT_S = 60  # ends a mutant's endless loop; no test needs nearly so long

# The tests that can reach each part of the firmware, with the likeliest and quickest first.
_AGENT_TESTS = (
    "firmware/mapping", "released/test_released_runs.py", "firmware/agents",
    "host_sim/grid/test_faults.py", "host_sim/grid/test_scenarios.py", "host_sim/targets",
    "host_sim/viewer/test_viewer.py",
)  # fmt: skip
_ROBOT_TESTS = (
    "firmware/devices", "firmware/drive", "released/test_released_runs.py", "firmware/app",
    "released/test_released_boards.py", "hil/commissioning", "hil/bench/test_bench_robots.py",
    "hil/emulators/test_create2_emulator.py", "host_sim/traces",
)  # fmt: skip
_LINK_TESTS = (
    "firmware/link", "released/test_released_boards.py", "hil/link", "hil/flashing",
    "hil/bench/test_bench_robots.py", "hil/bench/test_bench_checks.py", "hil/commissioning",
    "host_sim/viewer/test_viewer.py",
)  # fmt: skip
_TESTS_BY_PART = (
    dict.fromkeys(("agents", "mapping", "agent.py", "dice.py"), _AGENT_TESTS)
    | dict.fromkeys(("devices", "drive", "app"), _ROBOT_TESTS)
    | dict.fromkeys(("function_agent.py", "own_agent.py"), ("host_sim/targets", *_LINK_TESTS))
    | {"net": ("firmware/net", *_LINK_TESTS)}
)  # fmt: skip

Position = tuple[int, int]  # a line and a column


@dataclass(frozen=True)
class Mutant:
    file: str
    line: int
    original: str
    mutated: str

    def __str__(self) -> str:
        lines = ndiff(self.original.splitlines(), self.mutated.splitlines())
        changed = (f"{line[0]} {line[1:].strip()}" for line in lines if line[0] in "-+")
        return "\n    ".join([f"{self.file}, line {self.line}", *changed])


def sample_mutants(seed: int) -> Iterator[Mutant]:
    """Mutants that MicroPython can compile, each at another place, in a random order."""
    sources = {file: text.decode() for file, text in firmware_sources(INSTALLED_FIRMWARE).items()}
    places = [
        (file, line, changes)
        for file, source in sources.items()
        for (line, _), changes in _changes_by_place(source).items()
    ]
    rng = Random(seed)
    rng.shuffle(places)
    for file, line, changes in places:
        operator, occurrence = rng.choice(changes)
        mutated = mutate_code(sources[file], get_operator(operator)(), occurrence)
        if mutated not in (None, sources[file]) and _compiles(file, mutated):
            yield Mutant(file, line, sources[file], mutated)


def _changes_by_place(source: str) -> dict[Position, list[tuple[str, int]]]:
    """Each change is the name of an operator of cosmic-ray, and which of its occurrences."""
    nodes, left_out = list(ast_nodes(get_ast(source))), list(_spans_for_types(source))
    changes = defaultdict(list)
    for name in sorted(operator_names()):
        if get_operator(name).arguments() or name.endswith("NoOp"):
            continue
        operator = get_operator(name)()
        starts = (start for node in nodes for start, _ in operator.mutation_positions(node))
        for occurrence, start in enumerate(starts):
            if not any(first <= start < last for first, last in left_out):
                changes[start].append((name, occurrence))
    return dict(sorted(changes.items()))


def _spans_for_types(source: str) -> Iterator[tuple[Position, Position]]:
    """Where the annotations and the TYPE_CHECKING blocks start and end."""
    for node in ast.walk(ast.parse(source)):
        parts = [getattr(node, "annotation", None), getattr(node, "returns", None)]
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            parts.append(node)
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "TYPE_CHECKING":
            parts.append(node)
        for part in filter(None, parts):
            yield (part.lineno, part.col_offset), (part.end_lineno, part.end_col_offset)


def _compiles(file: str, source: str) -> bool:
    with firmware_copy({file: source}) as folder:
        try:
            find_firmware(folder)
        except InputError:
            return False
    return True


def caught_by_suite(folder: Path) -> str:
    """The case that fails, or "". It must pass on the real firmware, or it proves nothing."""
    failure = first_failure(folder)
    if failure and failure.is_timeout:  # a mutant that hangs does so again
        failure = first_failure(folder, failure.case) or first_failure(folder)
    if failure is None:
        return ""
    with firmware_copy({}) as unchanged:
        if sound := first_failure(unchanged, failure.case):
            raise RuntimeError(f"{sound.case!r} fails with no mutant: {sound.message}")
    return failure.case or "a hang"


def caught_by_tests(mutant: Mutant, folder: Path) -> str:
    """The test that fails, or "". One that also fails on the real firmware is left out."""
    arguments = _test_files(mutant.file)
    while failed := _first_failed_test(arguments, folder):
        if not _first_failed_test([failed], INSTALLED_FIRMWARE):
            return failed
        print(f"{failed} fails with no mutant, and is left out", file=sys.stderr)
        if "::" not in failed:
            raise RuntimeError(f"{failed} does not load")
        arguments.append(f"--deselect={failed}")
    return ""


def _test_files(file: str) -> list[str]:
    """The files of tests that can reach a module. Those that are named after it come first."""
    parts = file.split("/")
    paths = (ROOT / "tests" / name for name in _TESTS_BY_PART.get(parts[0], _LINK_TESTS))
    found = [
        test.relative_to(ROOT).as_posix()
        for path in paths
        for test in (sorted(path.rglob("test_*.py")) if path.is_dir() else [path])
    ]
    names = [part.removesuffix(".py") for part in parts[1:]]
    return sorted(found, key=lambda test: -sum(name in test for name in names))


def _first_failed_test(arguments: list[str], firmware: Path) -> str:
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-x",
        "-v",
        "-n0",
        "--tb=no",
        "-p",
        "no:cacheprovider",
    ]
    # This method ends the process. Hypothesis would catch a signal's exception, and loop again.
    command += [f"--timeout={_TEST_TIMEOUT_S}", "--timeout-method=thread", *arguments]
    # An empty entry would put each command's working folder on the path.
    search_path = os.pathsep.join(filter(None, [str(firmware.parent), os.getenv("PYTHONPATH")]))
    try:
        done = run_process(command, _TESTS_TIMEOUT_S, ROOT, {"PYTHONPATH": search_path})
    except subprocess.TimeoutExpired:
        raise RuntimeError(f"the tests took over {_TESTS_TIMEOUT_S} s") from None
    if not done.returncode:
        return ""
    # The last test to be named failed or hung. If none is, the mutant broke what they all import.
    named = re.findall(r"^(?:FAILED |ERROR )?(tests/[^\s\[]+)", done.stdout, re.MULTILINE)
    return named[-1] if named else arguments[0]


def try_mutant(mutant: Mutant, judges: Sequence[str]) -> dict[str, str]:
    """For each of the judges, the case or the test that fails, or ""."""
    with firmware_copy({mutant.file: mutant.mutated}) as folder:
        catch = {
            judge: caught_by_suite(folder) if judge == "suite" else caught_by_tests(mutant, folder)
            for judge in judges
        }
    lines = [f"    {judge}: {failed or 'survived'}" for judge, failed in catch.items()]
    print("\n".join([str(mutant), *lines]), file=sys.stderr)
    return catch


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help=f"sample {QUICK_MUTANTS}")
    parser.add_argument("--count", type=int, default=MUTANTS)
    parser.add_argument("--skip", type=int, default=0, help="leave out the sample's first so many")
    parser.add_argument("--only", choices=JUDGES, help="run only the built-in suite or the tests")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    count = QUICK_MUTANTS if options.quick else options.count
    if not 0 <= options.skip < count:
        parser.error("--count must be at least 1, and --skip from 0 to one less than that")
    judges = [options.only] if options.only else JUDGES
    mutants = list(islice(sample_mutants(options.seed), options.skip, count))
    with ThreadPoolExecutor(options.jobs) as pool:
        catches = list(pool.map(lambda mutant: try_mutant(mutant, judges), mutants))
    for mutant, catch in zip(mutants, catches, strict=True):
        if survived := [f"the {judge}" for judge in judges if not catch[judge]]:
            print(f"Survived {' and '.join(survived)}: {mutant}")
    counts = {f"the {judge}": sum(bool(catch[judge]) for catch in catches) for judge in judges}
    if not options.only:
        counts["either"] = sum(any(catch.values()) for catch in catches)
    report = Report()
    for what, caught in counts.items():
        measured = f"{caught} of {len(mutants)}, {caught / len(mutants):.0%}"
        report.add(f"Mutants caught by {what}", "reported", "", measured, True)
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
