"""Fits the weights by which `cleaner` picks its next cell, and checks the shipped ones.

The fit is coordinate descent from all zeros, for the fewest moves per reachable cell on generated
flats, halls and cluttered rooms. It then compares the fitted weights, the shipped weights and
`nearest` on new seeds of those kinds, and on kinds of map that took no part in any fit.
To adopt a fit, copy its weights into firmware/gridvac_fw/agents/cleaner/next_cell.py.

Usage: python benchmarks/next_cell_weights.py [FOLDER_OF_MAPS] [--quick]
"""

import os

os.environ["GRIDVAC_PURE"] = "1"  # the compiled module's constants cannot be changed

import sys
from pathlib import Path
from statistics import mean

from joblib import Parallel, delayed

import gridvac
from gridvac_fw.agents.cleaner import next_cell
from home import PLANS
from report import Report

Weights = tuple[int, ...]  # those in NAMES, then the four of _BY_TURN
Maps = dict[str, dict[str, object]]

NAMES = ("_PER_OPEN_SIDE", "_PER_CELL_AHEAD", "_WORK_ON_THE_RIGHT", "_POCKET")
SHIPPED: Weights = (*(getattr(next_cell, name) for name in NAMES), *next_cell._BY_TURN)
FITTED_WEIGHTS = 7  # a left turn stays at 0, as only the differences between turns count
STEP_SIZES = (16, 8, 4, 2)
FIRST_CHECK_SEED = 10_000
MOST_ABOVE_FIT = 0.02

FIT_MAPS: Maps = {
    "flat 28×22": {"map.kind": "flat", "map.size": [28, 22]},
    "hallway 15×5": {"map.kind": "hallway", "map.size": [15, 5]},
    "20×20, 0.1 walls": {"map.size": 20, "map.walls": 0.1},
    "20×20, 0.3 walls": {"map.size": 20, "map.walls": 0.3},
}
OTHER_MAPS: Maps = {
    f"{kind} 21×21": {"map.kind": kind, "map.size": 21} for kind in ("bomberman", "corner", "room")
}
COVER_ALL = {"run.until": "stop", "run.steps": 100_000, "robot.told_size": False}


def moves_per_cell(weights: Weights | None, settings: dict[str, object], seeds: range) -> float:
    """Of `cleaner` with these weights, or of `nearest` with none."""
    if weights:
        vars(next_cell).update(zip(NAMES, weights, strict=False), _BY_TURN=weights[len(NAMES) :])
    agent = "cleaner" if weights else "nearest"
    results = (gridvac.run("room", agent, seed=s, settings=COVER_ALL | settings) for s in seeds)
    return mean(result.moves / result.reachable for result in results)


def on_each(weights: Weights | None, maps: Maps, seeds: range) -> list[float]:
    return Parallel(-1)(delayed(moves_per_cell)(weights, each, seeds) for each in maps.values())


def fit(seeds: range) -> Weights:
    best = (0,) * len(SHIPPED)
    costs = {best: mean(on_each(best, FIT_MAPS, seeds))}
    for step in STEP_SIZES:
        before = None
        while best != before:
            before = best
            for index in range(FITTED_WEIGHTS):
                for change in (step, -step):
                    tried = (*best[:index], best[index] + change, *best[index + 1 :])
                    if tried not in costs:
                        costs[tried] = mean(on_each(tried, FIT_MAPS, seeds))
                    best = min(best, tried, key=costs.__getitem__)
        print(f"Steps of {step}: {best}, {costs[best]:.3f} moves a cell", flush=True)
    return best


def check(report: Report, title: str, fitted: Weights, maps: Maps, seed_count: int) -> None:
    seeds = range(FIRST_CHECK_SEED, FIRST_CHECK_SEED + seed_count)
    columns = [on_each(weights, maps, seeds) for weights in (None, fitted, SHIPPED)]
    for name, nearest, refitted, shipped in zip(maps, *columns, strict=True):
        print(f"{name}: nearest {nearest:.3f}, fitted {refitted:.3f}, shipped {shipped:.3f}")
    nearest, refitted, shipped = map(mean, columns)
    report.add(
        f"{title}, {seed_count} seeds each",
        f"fewer moves than nearest, within {MOST_ABOVE_FIT:.0%} of the fit",
        f"nearest: {nearest:.3f}; fitted: {refitted:.3f}",
        f"shipped: {shipped:.3f} moves a cell",
        shipped < nearest and shipped <= (1 + MOST_ABOVE_FIT) * refitted,
    )


def main() -> int:
    folders = [word for word in sys.argv[1:] if word != "--quick"]
    fitted = fit(range(8 if "--quick" in sys.argv else 30))
    print(f"{', '.join(NAMES)}, _BY_TURN\nFitted:  {fitted}\nShipped: {SHIPPED}")
    report = Report()
    check(report, "the fitted kinds", fitted, FIT_MAPS, 100)
    check(report, "other generated kinds", fitted, OTHER_MAPS, 30)
    for folder in folders:
        plans: Maps = {name: {"map.file": Path(folder, file)} for name, file in PLANS.items()}
        check(report, "real plans", fitted, plans, 10)
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
