"""Shows that a change leaves behaviour alone, by the digests of a few thousand varied runs.

Usage: python benchmarks/digests.py record FILE [PART ...]    before the change
       python benchmarks/digests.py compare FILE [PART ...]   after it

A PART is scenarios, noise, faults or boards. By default all four run.
"""

import json
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import gridvac
from gridvac_fw.agents import BUILT_IN

Case = dict[str, Any]  # the arguments of gridvac.run

SCENARIOS = (
    "arena", "charger", "four-cell", "home", "lab", "maze", "regrowth", "room", "two-cell",
)  # fmt: skip
SMALL_HOME = {"map.size": 12, "run.steps": 2500}
HOMES = (
    {},
    {"robot.battery": 80},
    {"robot.battery": 80, "sensors.beacon_sigma": "none"},
    {"sensors.walls": "around", "sensors.beacon_range": 5},
    {"sensors.position": True, "sensors.beacon_sigma": 4},
    {"sensors.missed_wall": 0.05, "robot.battery": 200},
)
FAULTS = (
    [{"kind": "carried"}],
    [{"kind": "obstacle"}],
    [{"kind": "obstacle", "steps": 100}] * 4,
    [{"kind": "obstacle"}] * 9,
    [{"kind": "dock_off"}],
    [{"kind": "dock_off", "steps": 150}, {"kind": "carried"}],
    [{"kind": "battery_sag", "share": 0.5}],
    *(
        [{"kind": kind, "sensor": sensor}]
        for sensor in ("walls", "dirt", "battery", "beacon", "position")
        for kind in ("stuck", "dead", "intermittent", "delayed", "garbage")
    ),
)


def scenarios() -> Iterator[Case]:
    for scenario, agent, seed in product(SCENARIOS, BUILT_IN, range(2)):
        yield {"scenario": scenario, "agent": agent, "seed": seed, "settings": {"run.steps": 3000}}


def noise() -> Iterator[Case]:
    worlds = (
        ("home", SMALL_HOME | {"sensors.missed_wall": 0.1, "sensors.beacon_range": 6}),
        ("home", SMALL_HOME | {"sensors.missed_wall": 0.05, "sensors.walls": "around"}),
        ("home", SMALL_HOME | {"sensors.wrong_dirt": 0.1, "robot.start": "random"}),
        ("charger", {"sensors.beacon_sigma": 8}),
        ("charger", {"run.steps": 300, "robot.start": "dock"}),
        ("room", {"sensors.missed_wall": 0.1, "sensors.wrong_dirt": 0.1, "map.walls": 0.2}),
        ("maze", {"agent.energy_budget": 1600}),
    )
    for (scenario, settings), agent, seed in product(worlds, ("cleaner", "patrol"), range(8)):
        yield {"scenario": scenario, "agent": agent, "seed": seed, "settings": settings}
    for scenario, seed in product(("home", "arena"), range(8)):
        robots = ["cleaner", "cleaner", "tiny", "nearest"]
        yield {"scenario": scenario, "agent": robots, "seed": seed, "settings": SMALL_HOME}


def faults() -> Iterator[Case]:
    for home, together, seed in product(HOMES, FAULTS, range(8)):
        timed = [fault | {"at": 10 + 23 * seed} for fault in together]
        yield {"seed": seed, "settings": SMALL_HOME | home | {"faults": timed}}


def boards() -> Iterator[Case]:
    for board, seed in product(("pico-create2", "pico-diy", "esp32-diy"), range(2)):
        yield {"board": board, "seed": seed, "settings": {"map.size": 8}}


PARTS = {part.__name__: part for part in (scenarios, noise, faults, boards)}


def outcome(case: Case) -> str:
    try:
        result = gridvac.run(**case)
    except gridvac.InputError:
        return "refused"
    return f"{result.digest} {result.score} {result.seconds} {result.swept}"


def main(action: str, file: str, *parts: str) -> int:
    found = {json.dumps(case): outcome(case) for part in parts or PARTS for case in PARTS[part]()}
    if action == "record":
        Path(file).write_text(json.dumps(found, indent=0))
        return 0
    recorded = json.loads(Path(file).read_text())
    changed = [case for case in found if found[case] != recorded.get(case)]
    for case in changed:
        print(f"{case}: was {recorded.get(case)}, is {found[case]}")
    print(f"{len(found) - len(changed)} of {len(found)} runs are as recorded")
    return 1 if changed else 0


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in ("record", "compare") or {*sys.argv[3:]} - {*PARTS}:
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))
