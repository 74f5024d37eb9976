"""A million steps over a faulty link: the digest, and the firmware's heap."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import gridvac
from report import Report

STEPS = 1_000_000
FAULTS = [
    {"kind": "link.damage", "chance": 0.0005},
    {"kind": "link.loss", "chance": 0.0005},
    {"kind": "link.repeat", "chance": 0.01},
]
PROBE = f"{Path(__file__).with_name('heap_probe.py')}:Probed"


def soak(steps: int, agent: str = PROBE) -> tuple[gridvac.Result, list[int]]:
    """The run, and its samples of the live heap in bytes."""
    settings = {"run.steps": steps, "faults": FAULTS}
    with TemporaryDirectory() as folder:
        file = Path(folder, "heap")
        with patch.dict(os.environ, GRIDVAC_HEAP_FILE=str(file)):
            result = gridvac.run("regrowth", agent, settings=settings, target="micropython")
        return result, [int(word) for word in file.read_text().split()]


def heap_floors(samples: list[int]) -> tuple[int, int]:
    """The least heap in the first tenth and in the last. A leak of one block raises it.

    The most is no measure of growth: it includes whatever damaged lines the link has in hand,
    so it creeps up with the number of samples while nothing is kept.
    """
    tenth = len(samples) // 10
    return min(samples[:tenth]), min(samples[-tenth:])


def main() -> int:
    report = Report()
    host = gridvac.run("regrowth", "cleaner", settings={"run.steps": STEPS})
    result, samples = soak(STEPS)
    assert result.link
    measured = f"{result.digest} after {result.link['retries']:,} retries"
    same = result.digest == host.digest and result.steps == STEPS
    report.add(f"{STEPS:,} steps", "the host's digest", host.digest, measured, same)
    first, last = heap_floors(samples)
    measured = f"last tenth: {last:,} bytes; peak of the run: {max(samples):,}"
    report.add("Least heap", "no growth", f"first tenth: {first:,} bytes", measured, last <= first)
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
