"""Whether `cleaner` keeps its place and gets home, when contacts are missed or it meets a fault.

Usage: python benchmarks/stranding.py [--quick] [FOLDER_OF_MAPS]

The chip's times need $GRIDVAC_UF2 to name MicroPython's image for the Pico.
"""

import argparse
import sys
from pathlib import Path
from statistics import mean
from time import process_time

from joblib import Parallel, delayed

import gridvac
from chip import timer_files
from gridvac.config.boards import built_in_board
from gridvac.config.settings import Settings
from gridvac_hil.emulators.pico.chip import EmulatedPico
from gridvac_hil.flashing.build import build
from gridvac_hil.targets.rp2040 import find_uf2
from report import Report
from way_home_faults import Draw, carry, draw_fault, obstruct

FIRST_SEED = 10_000  # the agent was tuned on seeds below 3,000
QUICK_SHARE = 10  # --quick takes one seed in this many
QUICK_CHIP_STEPS = 3000
CHIP_DEADLINE_MS = 10_000  # for one decision

EXACT = {"sensors.missed_wall": 0}
NOISY = {"sensors.missed_wall": 0.02, "robot.battery": 2000}
LARGE_NOISY = NOISY | {"map.size": 63}
RUNS_BY_SIZE = {14: 200, 32: 100, 45: 100, 63: 100, 100: 50}
PUBLIC_PLAN = "movingai/room-64-64-8.map"

Runs = list[dict]


def _run(scenario: str, seed: int, settings: dict, draw: Draw | None) -> dict:
    if draw:
        settings = settings | {"faults": [draw_fault(draw, seed, settings)]}
    return gridvac.run(scenario, seed=seed, settings=settings).to_dict()


def docked(runs: Runs) -> float:
    return mean(run["at_dock"] for run in runs)


def visited(runs: Runs) -> float:
    return mean(run["visited"] / run["reachable"] for run in runs)


def summary(runs: Runs) -> str:
    energy = mean(run["energy"] / run["visited"] for run in runs)
    return f"{docked(runs):.1%} docked, {visited(runs):.1%} visited, energy {energy:.2f} a cell"


class Cases:
    def __init__(self, quick: bool) -> None:
        self.report = Report()
        self._quick = quick

    def _seeds(self, count: int) -> range:
        return range(FIRST_SEED, FIRST_SEED + max(count // (QUICK_SHARE if self._quick else 1), 1))

    def _runs(self, scenario: str, count: int, settings: dict, draw: Draw | None = None) -> Runs:
        seeds = self._seeds(count)
        return Parallel(-1)(delayed(_run)(scenario, seed, settings, draw) for seed in seeds)

    def _add(self, case: str, ours: Runs, baseline: str, docks: float, visits: float = 0) -> None:
        target = f"≥ {docks:.0%} docked" + (f", ≥ {visits:.0%} visited" if visits else "")
        met = docked(ours) >= docks and visited(ours) >= visits
        self.report.add(f"{case}, {len(ours)} runs", target, baseline, summary(ours), met)

    def add_missed(
        self, case: str, count: int, settings: dict, docks: float, visits: float = 0
    ) -> None:
        ours, exact = (self._runs("home", count, each) for each in (settings, settings | EXACT))
        self._add(case, ours, "none missed: " + summary(exact), docks, visits)

    def add_charger(self) -> None:
        ours, exact = (self._runs("charger", 1000, {"sensors.beacon_sigma": s}) for s in (8, 0))
        self._add("charger, σ 8", ours, "σ 0: " + summary(exact), 0.99)

    def add_faults(self, floor: str, settings: dict) -> None:
        settings = settings | {"robot.battery": 100}
        plain = "no fault: " + summary(self._runs("home", 300, settings))
        for name, draw in (("carried", carry), ("obstacle", obstruct)):
            ours = self._runs("home", 300, settings, draw)
            self._add(f"{name}, {floor}, battery 100", ours, plain, 0.97)

    def add_growth(self) -> None:
        def ratio(settings: dict) -> float:
            seconds = {32: 0.0, 100: 0.0}
            for seed in self._seeds(20):
                for size in seconds:
                    started = process_time()
                    gridvac.run(seed=seed, settings=settings | {"map.size": size})
                    seconds[size] += process_time() - started
            return seconds[100] / seconds[32]

        ours, exact = ratio(NOISY), ratio(NOISY | EXACT)
        case = "run time, size 100 over 32"
        self.report.add(case, "≤ 20", f"none missed: {exact:.1f}", f"{ours:.1f}", ours <= 20)

    def add_heap(self) -> None:
        def most_kb(settings: dict) -> tuple[float, bool]:
            results = [
                gridvac.run(seed=seed, settings=settings, target="micropython")
                for seed in self._seeds(10)
            ]
            ran_out = any(result.out_of_memory for result in results)
            return max(result.agent_bytes for result in results) / 1024, ran_out

        (ours, ran_out), (exact, _) = most_kb(LARGE_NOISY), most_kb(LARGE_NOISY | EXACT)
        measured = f"{ours:.1f} KB" + (", and it ran out" if ran_out else "")
        baseline, met = f"none missed: {exact:.1f} KB", ours <= 48 and not ran_out
        self.report.add("heap, size 63, unix port", "≤ 48 KB", baseline, measured, met)

    def add_chip_times(self) -> None:
        most_steps = QUICK_CHIP_STEPS if self._quick else sys.maxsize
        ours, exact = Parallel(-1)(
            delayed(chip_times_ms)(settings, most_steps)
            for settings in (LARGE_NOISY, LARGE_NOISY | EXACT)
        )
        line = "{:.1f} ms mean, {:.0f} ms worst".format
        self.report.add(
            f"decisions, size 63, emulated RP2040, {len(ours):,} steps",
            "≤ 20 ms mean, ≤ 500 ms worst",
            "none missed: " + line(mean(exact), max(exact)),
            line(mean(ours), max(ours)),
            mean(ours) <= 20 and max(ours) <= 500,
        )


def chip_times_ms(settings: dict, most_steps: int) -> list[float]:
    """Of each decision of one run, by the chip's clock, with the collections that fall in it."""
    files = build(built_in_board("bare")) | timer_files("home", "cleaner", FIRST_SEED, settings)
    pico, printed, silent_ms = EmulatedPico(find_uf2(Settings()), files), b"", 0
    while b">>>" not in printed and printed.count(b"\n") < most_steps:
        pico.run_ms(1000)
        text = pico.receive()
        printed, silent_ms = printed + text, 0 if text else silent_ms + 1000
        if silent_ms > CHIP_DEADLINE_MS or b"Traceback" in printed:
            sys.exit(f"the chip has stopped, after printing {printed[-300:]!r}")
    return [int(line) / 1000 for line in printed.split(b"\r\n")[:-1] if line.isdigit()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("maps", nargs="?", type=Path)
    arguments = parser.parse_args()
    find_uf2(Settings())  # so that a missing image is reported at the start
    cases = Cases(arguments.quick)
    for size, count in RUNS_BY_SIZE.items():
        cases.add_missed(f"2% missed, size {size}", count, NOISY | {"map.size": size}, 0.98, 0.97)
    if arguments.maps:
        plan = NOISY | {"map.file": arguments.maps / PUBLIC_PLAN}
        cases.add_missed("2% missed, room-64-64-8", 50, plan, 0.98, 0.97)
    for reach in ("none", 6):
        settings = {"map.size": 45, "sensors.missed_wall": 0.1, "sensors.beacon_range": reach}
        cases.add_missed(f"10% missed, size 45, beacon range {reach}", 100, settings, 0.9)
    cases.add_charger()
    cases.add_faults("size 14", {"map.size": 14})
    cases.add_faults("28×22", {})
    cases.add_growth()
    cases.add_heap()
    cases.add_chip_times()
    return cases.report.finish()


if __name__ == "__main__":
    sys.exit(main())
