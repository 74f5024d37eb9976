"""`cleaner` in `home`, on real floor plans and generated flats, beside `nearest`.

Usage: python benchmarks/home.py FOLDER_OF_MAPS
"""

import sys
from pathlib import Path
from statistics import mean

import gridvac
from report import Report

PLANS = {
    "condo": "ros/condo/tb_condo_2.yaml",
    "c82": "ros/c82/c82_map_real.yaml",
    "small-house": "ros/small-house/map.yaml",
    "room-64-64-8": "movingai/room-64-64-8.map",
}
SEEDS_PER_PLAN = 20
FLATS = 100


def compare(report: Report, name: str, runs: int, settings: dict[str, object]) -> None:
    figures = {}
    for agent in ("nearest", "cleaner"):
        results = [gridvac.run(agent=agent, seed=seed, settings=settings) for seed in range(runs)]
        figures[agent] = (
            mean(result.score for result in results),
            sum(result.visited == result.reachable for result in results),
            sum(result.at_dock for result in results),
        )
    line = "score {:.3f}, {} covered, {} docked".format
    score, covered, docked = figures["cleaner"]
    report.add(
        f"{name}, {runs} runs",
        "score ≥ 0.98, all covered and docked",
        "nearest: " + line(*figures["nearest"]),
        line(score, covered, docked),
        score >= 0.98 and covered == docked == runs,
    )


def main() -> int:
    report = Report()
    compare(report, "generated flats", FLATS, {})
    for folder in sys.argv[1:]:
        for name, file in PLANS.items():
            compare(report, name, SEEDS_PER_PLAN, {"map.file": Path(folder, file)})
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
