"""Every Hypothesis property in the tests, again and again with fresh seeds.

The tests use fixed seeds, so that they are quick and never flaky. This looks for the examples
that those seeds miss. It prints the command that repeats a failed round.

Usage: python benchmarks/properties.py [--quick]   (ten minutes, or about four)
"""

import random
import subprocess
import sys
import time
from pathlib import Path

from report import Report

PYTEST = ["pytest", "-q", "-m", "hypothesis", "--hypothesis-profile=fresh"]


def main() -> int:
    if sys.argv[1:] not in ([], ["--quick"]):
        sys.exit(__doc__)
    last_start_s = time.monotonic() + (180 if sys.argv[1:] else 540)
    report = Report()
    while time.monotonic() < last_start_s:
        command = [*PYTEST, f"--hypothesis-seed={random.randrange(10**9)}"]
        done = subprocess.run(
            [sys.executable, "-m", *command],
            cwd=Path(__file__).parents[1],
            capture_output=True,
            text=True,
        )
        if done.returncode:
            print(done.stdout, done.stderr, "To repeat it: " + " ".join(command), sep="\n")
        summary = done.stdout.strip().rpartition("\n")[2]
        report.add(command[-1], "all hold", "", summary, done.returncode == 0)
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
