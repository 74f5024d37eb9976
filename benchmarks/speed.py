"""Studies and runs on the host, beside the loops that people write by hand.

Usage: python benchmarks/speed.py FOLDER_OF_MAPS
"""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

import gridvac
from report import Report

SIDE = 100
ROOM = ("room", "--set", f"map.size={SIDE}")
PURE = {"GRIDVAC_PURE": "1"}
MOVES = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
CLEANER_SECONDS = f"""
import gridvac, timeit
run = lambda: gridvac.run("room", "cleaner", settings={{"map.size": {SIDE}}})
print(min(timeit.repeat(run, number=1, repeat=15)))
"""
# Unlike ru_maxrss of a child, it is not raised by the memory of the process that started it.
PEAK_KB = """
import atexit, gridvac_cli.main, sys
peak = lambda: open("/proc/self/status").read().partition("VmHWM:")[2].split()[0]
atexit.register(lambda: print(peak()))
gridvac_cli.main.main()
"""


def python(*arguments, environment=None) -> tuple[str, float]:
    """What it prints, and the seconds that it takes."""
    started_s = time.perf_counter()
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], env=os.environ | (environment or {}),
        check=True, stdout=subprocess.PIPE, text=True,
    )  # fmt: skip
    return done.stdout, time.perf_counter() - started_s


def command(*arguments) -> tuple[str, float]:
    return python("-m", "gridvac_cli", *arguments)


def notebook_loop(steps: int) -> None:
    room, x, y = np.random.random((SIDE, SIDE)) < 0.2, 0, 0
    for _ in range(steps):
        if not room.any():
            break
        action = np.random.choice(["north", "east", "south", "west", "suck"])
        if action == "suck":
            room[y, x] = False
        else:
            east, south = MOVES[action]
            x, y = min(max(x + east, 0), SIDE - 1), min(max(y + south, 0), SIDE - 1)


def wanderer(bumpers, dirty):
    return "suck" if dirty else random.choice([side for side in bumpers if not bumpers[side]])


def lean_loop(steps: int) -> None:
    last = SIDE - 1
    room = [[random.random() < 0.2 for _ in range(SIDE)] for _ in range(SIDE)]
    x = y = 0
    for _ in range(steps):
        bumpers = {"north": y == 0, "east": x == last, "south": y == last, "west": x == 0}
        action = wanderer(bumpers, room[y][x])
        if action == "suck":
            room[y][x] = False
        elif not bumpers[action]:
            east, south = MOVES[action]
            x, y = x + east, y + south


def our_loop(steps: int) -> None:
    settings = {"map.size": SIDE, "run.steps": steps, "run.until": "steps"}
    gridvac.run("room", wanderer, settings=settings)


def rate(loop, steps: int) -> float:
    started_s = time.perf_counter()
    loop(steps)
    return steps / (time.perf_counter() - started_s)


def classic_study(report: Report) -> None:
    agents = [word for name in ("random", "reflex", "sweep") for word in ("--agent", name)]
    before = rate(notebook_loop, 200_000)
    printed, seconds = command("study", *ROOM, *agents, "--runs", 100, "--jobs", 2, "--json")
    theirs = max(before, rate(notebook_loop, 200_000))
    steps = sum(row["runs"] * row["mean"]["steps"] for row in json.loads(printed)["rows"])
    times = steps / seconds / theirs
    measured = f"{steps / 1e6:.0f} M steps in {seconds:.1f} s: {times:.0f} times"
    report.add("The classic study", "≥ 100 times", f"{theirs:,.0f} steps/s", measured, times >= 100)


def single_runs(report: Report, maps: Path) -> None:
    pure, ours = (float(python("-c", CLEANER_SECONDS, environment=e)[0]) for e in (PURE, {}))
    measured = f"{ours * 1000:.1f} ms: {pure / ours:.1f} times"
    report.add(
        "cleaner, 100×100", "≥ 10 times", f"{pure * 1000:.0f} ms", measured, pure >= 10 * ours
    )

    berlin = ("--map", maps / "movingai/Berlin_1_256.map", "--set", "robot.battery=5000")
    printed, seconds = command("run", *berlin, "--json")
    result = json.loads(printed)
    measured = f"{result['visited']:,} of {result['reachable']:,} cells in {seconds:.1f} s"
    done = result["visited"] == result["reachable"] and result["at_dock"]
    report.add("cleaner, Berlin_1_256", "Covers and docks", "", measured, done)

    rounds = [[rate(loop, 500_000) for loop in (lean_loop, our_loop)] for _ in range(5)]
    lean, ours = np.median(rounds, axis=0)
    report.add("A plain function", "As fast", f"{lean:,.0f} steps/s", f"{ours:,.0f}", ours >= lean)

    for arguments, most_s in ((["--help"], 0.3), (["run"], 1)):
        seconds = median(command(*arguments)[1] for _ in range(7))
        report.add(
            f"gridvac {arguments[0]}", f"< {most_s} s", "", f"{seconds:.2f} s", seconds < most_s
        )


def memory(report: Report, folder: str) -> None:
    endless = ("run", *ROOM, "--agent", "random", "--set", "run.until=steps")
    cases = {
        "Steps": (10**7, (*endless, "--set", "run.steps={}")),
        "Steps with a trace": (
            50_000,
            (*endless, "--trace", f"{folder}/t", "--set", "run.steps={}"),
        ),
        "Runs": (1000, ("study", "room", "--jobs", "1", "--out", folder, "--runs", "{}")),
    }
    for name, (count, arguments) in cases.items():
        few, many = (
            int(python("-c", PEAK_KB, *arguments[:-1], arguments[-1].format(n))[0].split()[-1])
            / 1024
            for n in (count, 10 * count)
        )
        case, baseline = f"{name}, {count:,} to {10 * count:,}", f"{few:.0f} MB"
        report.add(case, "Memory within 5%", baseline, f"{many:.0f} MB", many <= 1.05 * few)


def main(maps: str) -> int:
    print(command("--version")[0], end="")
    report = Report()
    classic_study(report)
    single_runs(report, Path(maps))
    with TemporaryDirectory() as folder:
        memory(report, folder)
    return report.finish()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
