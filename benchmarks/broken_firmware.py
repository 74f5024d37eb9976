"""Breaks the firmware on purpose, one fault at a time, to show that the built-in suite notices.

The faults are in broken_firmware.toml. One is caught only if a case fails with the message that
it should give. The suite runs until its first failure. If that has another message, the case that
the fault names runs too. With --quick, only that case runs.
"""

import argparse
import os
import re
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from firmware_copy import CaseFailure, firmware_copy, first_failure
from gridvac_hil.flashing.build import INSTALLED_FIRMWARE
from report import Report

FAULTS_FILE = Path(__file__).with_suffix(".toml")
MIN_FAULTS = 30
_SHOWN_CHARACTERS = 200


@dataclass(frozen=True)
class DeliberateFault:
    name: str
    file: str
    old: str
    new: str
    case: str
    says: str

    def broken_source(self) -> str:
        source = (INSTALLED_FIRMWARE / self.file).read_text(encoding="utf-8")
        if self.old not in source:
            raise ValueError(f"{self.name}: {self.file} has no {self.old!r}; mend {FAULTS_FILE}")
        return source.replace(self.old, self.new, 1)

    def is_named_by(self, failure: CaseFailure | None) -> bool:
        if failure is None or failure.verdict != "fail" or failure.is_timeout:
            return False
        return re.search(self.says, failure.message) is not None


def deliberate_faults() -> list[DeliberateFault]:
    tables = tomllib.loads(FAULTS_FILE.read_text(encoding="utf-8"))["faults"]
    return [DeliberateFault(**table) for table in tables]


def try_fault(fault: DeliberateFault, quick: bool) -> tuple[CaseFailure | None, bool]:
    """The failure that names the fault if there is one, and whether it was the first to come."""
    with firmware_copy({fault.file: fault.broken_source()}) as folder:
        first = first_failure(folder, fault.case if quick else None)
        if quick or fault.is_named_by(first):
            return first, True
        return first_failure(folder, fault.case) or first, False


def try_unbroken() -> CaseFailure | None:
    with firmware_copy({}) as folder:
        return first_failure(folder)


def shown(failure: CaseFailure | None, says: str = "") -> str:
    """The case, and the line of its message in which `says` begins."""
    if failure is None:
        return "every case passed"
    found = re.search(says, failure.message)
    start = failure.message.rfind("\n", 0, found.start()) + 1 if found else 0
    line = failure.message[start:].partition("\n")[0].strip()
    return f"{failure.case}: {line[:_SHOWN_CHARACTERS]}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="run one case for each fault")
    parser.add_argument("--only", metavar="WORDS", help="only the faults with these in their names")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    faults = [each for each in deliberate_faults() if (options.only or "") in each.name]
    if not faults:
        parser.error(f"no fault has {options.only!r} in its name")
    report = Report()
    caught = caught_first = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        unbroken = None if options.only else pool.submit(try_unbroken)
        tries = pool.map(lambda fault: try_fault(fault, options.quick), faults)
        for fault, (failure, was_first) in zip(faults, tries, strict=True):
            is_caught = fault.is_named_by(failure)
            caught += is_caught
            caught_first += is_caught and was_first
            print("caught" if is_caught else "MISSED", fault.name, file=sys.stderr)
            note = "" if was_first or not is_caught else " (not the first failure)"
            report.add(fault.name, "named", "", shown(failure, fault.says) + note, is_caught)
    if unbroken:
        failure = unbroken.result()
        report.add("The unbroken firmware", "passes", "", shown(failure), failure is None)
        measured = f"{caught} of {len(faults)}"
        measured += "" if options.quick else f", {caught_first} by the suite's first failure"
        is_met = caught == len(faults) >= MIN_FAULTS
        report.add("Faults caught", f"all, of ≥ {MIN_FAULTS}", "", measured, is_met)
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
