"""`tiny` in `charger`: its score beside a random walk's, and its heap on MicroPython.

Usage: python benchmarks/tiny.py
"""

import subprocess
import sys
from pathlib import Path
from statistics import mean

import gridvac
import gridvac_fw
from gridvac_hil.interpreter import find_micropython
from report import Report

SEEDS = 300
HEAP_SIZES = (5, 15, 100)

# Weighing many at once leaves out the link's own garbage, which blurs so small a figure.
WEIGH = """
import gc
from gridvac_fw.agent import Briefing, Percept
from gridvac_fw.agents.tiny import Tiny
briefing, percept, agents = Briefing(), Percept(), [None] * 1000
gc.collect()
before = gc.mem_alloc()
for index in range(1000):
    agents[index] = Tiny(briefing)
    agents[index].act(percept)
gc.collect()
print((gc.mem_alloc() - before + 500) // 1000)
"""


def instance_bytes() -> int:
    firmware = Path(gridvac_fw.__file__).parent.parent
    command = [find_micropython(), "-c", WEIGH]
    return int(subprocess.check_output(command, cwd=firmware, timeout=60))


def add_cases(report: Report) -> None:
    results = [gridvac.run("charger", "tiny", seed=seed) for seed in range(SEEDS)]
    score = mean(result.score for result in results)
    baseline = mean(gridvac.run("charger", "reflex", seed=seed).score for seed in range(SEEDS))
    report.add(
        f"charger, tiny, {SEEDS} runs",
        "score ≥ 0.70",
        f"reflex: {baseline:.3f}",
        f"{score:.3f}, {mean(result.at_dock for result in results):.0%} docked",
        score >= 0.70,
    )
    linked_bytes = max(
        gridvac.run("charger", "tiny", settings={"map.size": n}, target="micropython").agent_bytes
        or 0
        for n in HEAP_SIZES
    )
    weighed_bytes = instance_bytes()
    report.add(
        f"charger, tiny, heap at sizes {', '.join(map(str, HEAP_SIZES))}",
        "≤ 512 bytes",
        "",
        f"{weighed_bytes} bytes an instance; agent_bytes {linked_bytes}",
        max(weighed_bytes, linked_bytes) <= 512,
    )


def main() -> int:
    report = Report()
    add_cases(report)
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
