"""`cleaner` against its targets, beside `nearest` on the same seeds."""

from collections.abc import Callable
from statistics import mean, stdev

from joblib import Parallel, delayed

import gridvac
from report import Report

Runs = list[dict]
UNTIL_STOP = {"map.size": 10, "run.until": "stop", "run.steps": 2000}
WRONG_DIRT = {"sensors.wrong_dirt": 0.1}
MISSED_WALLS = {"map.walls": 0.1, "sensors.missed_wall": 0.1}
ARENA_KINDS = ("clear", "random", "bomberman", "corner", "room")


def _run(scenario: str, agents: list[str], seed: int, settings: dict) -> dict:
    result = gridvac.run(scenario, agents, seed=seed, settings=settings).to_dict()
    return result | {"clean": result["dirt_left"] == 0}


def both(scenario: str, count: int, settings: dict, robots: int = 1) -> tuple[Runs, Runs]:
    ours, nearest = (
        Parallel(-1)(delayed(_run)(scenario, [agent] * robots, s, settings) for s in range(count))
        for agent in ("cleaner", "nearest")
    )
    return ours, nearest


def average(runs: Runs, name: str) -> float:
    return mean(run[name] for run in runs)


def interval(runs: Runs, name: str, digits: int) -> str:
    half_width = 1.96 * stdev(run[name] for run in runs) / len(runs) ** 0.5
    return f"{average(runs, name):,.{digits}f} ± {half_width:.{digits}f}"


def add(
    report: Report,
    case: str,
    target: str,
    pair: tuple[Runs, Runs],
    show: Callable[[Runs], str],
    met: bool,
) -> None:
    ours, nearest = pair
    report.add(f"{case}, {len(ours):,} runs", target, "nearest: " + show(nearest), show(ours), met)


def add_energy_cases(report: Report) -> None:
    for size, count, limit in ((5, 3000, 25.6), (10, 1000, 116.4), (100, 40, 12_030)):
        pair = both("room", count, {"map.size": size})
        met = average(pair[0], "energy") <= limit
        target = f"energy ≤ {limit:,}"
        add(report, f"room {size}×{size}", target, pair, lambda r: interval(r, "energy", 1), met)

    def moves(runs: Runs) -> str:
        return f"{average(runs, 'moves'):.1f} moves, {average(runs, 'clean'):.0%} clean"

    for case, count, share, settings in (
        ("unknown size 10×10", 500, 1, {"map.size": 10, "robot.told_size": False}),
        ("hallway", 500, 1, {"map.kind": "hallway", "map.size": [15, 5]}),
        ("10×10, 0.1 walls", 500, 1, {"map.size": 10, "map.walls": 0.1}),
        ("20×20, 0.1 walls", 300, 1, {"map.size": 20, "map.walls": 0.1}),
        ("20×20, 0.3 walls", 300, 1, {"map.size": 20, "map.walls": 0.3}),
        ("flats, around", 200, 0.97, {"map.kind": "flat", "map.size": [28, 22]}),
    ):
        ours, nearest = pair = both("room", count, settings)
        fewer = average(ours, "moves") <= share * average(nearest, "moves")
        target = f"all clean, moves ≤ {share:.0%} of nearest's"
        add(report, case, target, pair, moves, fewer and average(ours, "clean") == 1)


def add_noise_cases(report: Report) -> None:
    def left(runs: Runs) -> str:
        return f"energy {average(runs, 'energy'):.1f}, {average(runs, 'dirt_left'):.2f} left"

    for price, energy, most_left in ((50, 203, 0), (10, 128, 2.2)):
        pair = both("room", 500, UNTIL_STOP | WRONG_DIRT | {"agent.dirt_price": price})
        met = average(pair[0], "energy") <= energy and average(pair[0], "dirt_left") <= most_left
        target = f"energy ≤ {energy}, ≤ {most_left} left"
        add(report, f"10% wrong dirt, price {price}", target, pair, left, met)

    def clean(runs: Runs) -> str:
        return f"{average(runs, 'clean'):.1%} clean, energy {average(runs, 'energy'):.1f}"

    pair = both("room", 1000, UNTIL_STOP | MISSED_WALLS)
    met = average(pair[0], "clean") >= 0.98 and average(pair[0], "energy") <= 150
    add(report, "10% missed walls", "≥ 98% clean, energy ≤ 150", pair, clean, met)
    pair = both("room", 500, UNTIL_STOP | MISSED_WALLS | WRONG_DIRT)
    add(report, "both noises", "≥ 97% clean", pair, clean, average(pair[0], "clean") >= 0.97)

    def docked(runs: Runs) -> str:
        return f"{average(runs, 'at_dock'):.1%} docked, score {average(runs, 'score'):.3f}"

    for reach, share in (("none", 0.98), (6, 0.95)):
        pair = both("home", 300, {"sensors.missed_wall": 0.02, "sensors.beacon_range": reach})
        case = f"home, 2% missed, beacon range {reach}"
        met = average(pair[0], "at_dock") >= share
        add(report, case, f"≥ {share:.0%} docked", pair, docked, met)


def add_charger_cases(report: Report) -> None:
    for case, count, least, settings in (
        *((f"σ {sigma}", 200, 0.99, {"sensors.beacon_sigma": sigma}) for sigma in (0, 2, 3)),
        ("σ 8", 200, 0.90, {"sensors.beacon_sigma": 8}),
        ("300 steps from the dock", 1000, 0.92, {"run.steps": 300, "robot.start": "dock"}),
    ):
        pair = both("charger", count, settings)
        met = average(pair[0], "score") >= least
        target = f"score ≥ {least}"
        add(report, f"charger, {case}", target, pair, lambda r: interval(r, "score", 3), met)


def add_arena_cases(report: Report) -> None:
    def finished(runs: Runs) -> str:
        return f"{average(runs, 'clean'):.1%} clean in {average(runs, 'steps'):.0f} steps"

    for robots in (2, 10):
        pairs = [both("arena", 40, {"map.kind": kind}, robots) for kind in ARENA_KINDS]
        ours, nearest = ([run for pair in pairs for run in pair[side]] for side in (0, 1))
        case, met = f"arena, {robots} robots, five kinds", average(ours, "clean") == 1
        add(report, case, "all clean", (ours, nearest), finished, met)


def add_cases(report: Report) -> None:
    add_energy_cases(report)
    add_noise_cases(report)
    add_charger_cases(report)
    add_arena_cases(report)
