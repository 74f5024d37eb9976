"""`tiny` in `charger`: its score beside a random walk's, and its heap on MicroPython."""

from statistics import mean

import gridvac
from report import Report

SEEDS = 300
HEAP_SIZES = (5, 15, 100)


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
    heap_bytes = max(
        gridvac.run("charger", "tiny", settings={"map.size": n}, target="micropython").agent_bytes
        or 0
        for n in HEAP_SIZES
    )
    sizes = ", ".join(map(str, HEAP_SIZES))
    case = f"charger, tiny, heap at sizes {sizes}"
    report.add(case, "≤ 512 bytes", "", f"{heap_bytes} bytes", heap_bytes <= 512)
