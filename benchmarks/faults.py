"""What `cleaner` does in `home` under each sensor and world fault.

Usage: python benchmarks/faults.py [WORD ...]   (only the cases whose name holds a word)
"""

import sys
from statistics import mean

import gridvac
from report import Report

SEEDS = 40
FLAT = {"map.size": 14}
FIRST_STEP, STEPS_APART = 10, 3  # each seed meets the fault at another point of its work

# What each case must achieve, as the least share of runs that end parked.
PARKS, MOSTLY_PARKS, STOPS = 1.0, 0.9, 0.0
SENSORS = {
    "dirt": PARKS,
    "beacon": PARKS,
    "battery": PARKS,
    "walls": STOPS,
    "position": MOSTLY_PARKS,
}
SENSOR_KINDS = ("stuck", "dead", "intermittent", "delayed", "garbage")

Case = tuple[str, dict[str, object] | None, dict[str, object], float]
SMALL_BATTERY: dict[str, object] = {"robot.battery": 100}  # so that it needs the dock
CASES: list[Case] = [
    ("no fault", None, {}, PARKS),
    ("carried", {"kind": "carried"}, {}, PARKS),
    ("carried, around", {"kind": "carried"}, {"sensors.walls": "around"}, MOSTLY_PARKS),
    ("carried, no beacon", {"kind": "carried"}, {"sensors.beacon_sigma": "none"}, STOPS),
    ("obstacle, 100 steps", {"kind": "obstacle", "steps": 100}, {}, PARKS),
    ("obstacle, for good", {"kind": "obstacle"}, {}, MOSTLY_PARKS),
    ("obstacle, battery 100", {"kind": "obstacle", "steps": 100}, SMALL_BATTERY, MOSTLY_PARKS),
    ("dock_off, 150 steps", {"kind": "dock_off", "steps": 150}, SMALL_BATTERY, PARKS),
    ("dock_off, for good", {"kind": "dock_off"}, SMALL_BATTERY, PARKS),
    ("battery_sag", {"kind": "battery_sag"}, {}, PARKS),
    ("battery_sag, 0.7", {"kind": "battery_sag", "share": 0.7}, {}, PARKS),
    ("walls stuck, pressed", {"kind": "stuck", "sensor": "walls", "value": 1}, {}, STOPS),
    *(
        (
            f"{sensor} {kind}",
            {"kind": kind, "sensor": sensor},
            {"sensors.position": sensor == "position"},
            parked,
        )
        for sensor, parked in SENSORS.items()
        for kind in SENSOR_KINDS
    ),
]


def measure(report: Report, case: Case) -> None:
    name, fault, settings, least_parked = case
    results = []
    for seed in range(SEEDS):
        faults = [fault | {"at": FIRST_STEP + STEPS_APART * seed}] if fault else []
        results.append(gridvac.run(seed=seed, settings=FLAT | settings | {"faults": faults}))
    stopped = mean(result.ended == "stop" for result in results)
    parked = mean(result.at_dock for result in results)
    covered = mean(result.visited / result.reachable for result in results)
    report.add(
        name,
        f"all stop, ≥ {least_parked:.0%} parked" if least_parked else "all stop",
        "",
        f"{stopped:.0%} stop, {parked:.0%} parked, {covered:.0%} of floor, "
        f"score {mean(result.score for result in results):.2f}, "
        f"energy {mean(result.energy for result in results):.0f}, "
        f"≤ {max(result.steps for result in results)} steps",
        stopped == 1 and parked >= least_parked,
    )


def main() -> int:
    report = Report()
    for case in CASES:
        if any(word in case[0] for word in sys.argv[1:] or [""]):
            measure(report, case)
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
