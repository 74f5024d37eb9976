"""A million steps over a faulty link, and how long the built-in bench takes."""

import subprocess
import sys
import time

import gridvac
from report import Report

STEPS = 1_000_000
FAULTS = [
    {"kind": "link.damage", "chance": 0.0005},
    {"kind": "link.loss", "chance": 0.0005},
    {"kind": "link.repeat", "chance": 0.01},
]


def soak(steps: int, target: str) -> gridvac.Result:
    settings = {"run.steps": steps, "faults": FAULTS}
    return gridvac.run("regrowth", "cleaner", settings=settings, target=target)


def main() -> int:
    report = Report()
    started_s = time.perf_counter()
    bench = subprocess.run([sys.executable, "-m", "gridvac_cli", "bench"], capture_output=True)
    seconds = time.perf_counter() - started_s
    met = seconds < 30 and not bench.returncode
    report.add("The built-in bench", "passes in < 30 s", "", f"{seconds:.1f} s", met)

    host, long = soak(STEPS, "host"), soak(STEPS, "micropython")
    short = soak(STEPS // 10, "micropython")
    assert long.link
    measured = f"{long.digest} after {long.link['retries']:,} retries"
    same = long.digest == host.digest and long.steps == STEPS
    report.add(f"{STEPS:,} steps", "the host's digest", host.digest, measured, same)
    tenth, whole = short.agent_bytes or 0, long.agent_bytes or 0
    baseline = f"{tenth:,} bytes in a tenth of the steps"
    report.add("Their heap", "no growth", baseline, f"{whole:,} bytes", whole <= tenth)
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
