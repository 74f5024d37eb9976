"""`cleaner` on the chip's budget: its heap and its time, measured on MicroPython's unix port."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import gridvac
from gridvac.traces.trace_file import read_trace
from gridvac_fw.link.percept_codec import pack_percept
from gridvac_hil.targets.interpreter import find_micropython
from gridvac_hil.targets.unix_port import HEAP_KB_PER_ROBOT, stage_firmware
from report import Report

RP2040_SLOWDOWN = 200
REPEATS = 5
SEEDS = range(3)
# Feeds recorded percepts to the agent, and prints the time of each decision.
TIMER = """
import time
from gridvac_fw.agent import Percept, briefing_from
from gridvac_fw.agents import agent_class
from gridvac_fw.link.percept_codec import unpack_percept
agent, percept = agent_class(NAME)(briefing_from(FIELDS)), Percept()
with open("percepts", "rb") as file:
    while size := file.read(1):
        unpack_percept(file.read(size[0]), percept)
        started = time.ticks_us()
        agent.act(percept)
        print(time.ticks_diff(time.ticks_us(), started))
assert not agent.out_of_memory
"""


def timer_files(scenario: str, agent: str, seed: int, settings: dict) -> dict[str, bytes]:
    """A run's percepts, and the `main.py` that times the agent on them."""
    with TemporaryDirectory() as name:
        trace = Path(name, "trace")
        gridvac.run(scenario, agent, seed=seed, settings=settings, trace=trace)
        header, steps = read_trace(trace)
        packed = (pack_percept(0, step.percept.percept()) for step in steps)
        return {
            "percepts": b"".join(bytes([len(percept)]) + percept for percept in packed),
            "main.py": f"NAME, FIELDS = {agent, header.briefings[0]}{TIMER}".encode(),
        }


def decision_times_us(scenario: str, agent: str, seed: int, settings: dict) -> list[int]:
    """Each decision's least time over some repeats, which leaves out the laptop's interruptions."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        stage_firmware(folder)
        for file, content in timer_files(scenario, agent, seed, settings).items():
            (folder / file).write_bytes(content)
        command = [find_micropython(), "-X", f"heapsize={HEAP_KB_PER_ROBOT}k", "main.py"]
        runs = [subprocess.check_output(command, cwd=folder).split() for _ in range(REPEATS)]
    return [min(map(int, times)) for times in zip(*runs, strict=True)]


def chip_ms(scenario: str, agent: str, settings: dict) -> tuple[float, float]:
    times = [us for seed in SEEDS for us in decision_times_us(scenario, agent, seed, settings)]
    return sum(times) / len(times) * RP2040_SLOWDOWN / 1000, max(times) * RP2040_SLOWDOWN / 1000


def add_time_cases(report: Report) -> None:
    cases = {
        "32×32 flat, home": ("home", {"map.size": 32}),
        "32×32, 0.1 walls, room": ("room", {"map.size": 32, "map.walls": 0.1, "run.until": "stop"}),
    }
    line = "{:.1f} ms mean, {:.0f} ms worst".format
    for name, (scenario, settings) in cases.items():
        ours, nearest = (chip_ms(scenario, agent, settings) for agent in ("cleaner", "nearest"))
        met = ours[0] <= 20 and ours[1] <= 500
        report.add(name, "≤ 20 ms, ≤ 500 ms", "nearest: " + line(*nearest), line(*ours), met)

    def growth(agent: str) -> float:
        small, large = (
            sum(decision_times_us("room", agent, 0, {"map.kind": "flat", "map.size": side}))
            for side in (32, 100)
        )
        return large / small

    ratio = growth("cleaner")
    report.add(
        "time, 100×100 flat over 32×32",
        "about 9.8, as the floor (≤ 15)",
        f"nearest: {growth('nearest'):.1f}",
        f"{ratio:.1f}",
        ratio <= 15,
    )


def add_heap_cases(report: Report) -> None:
    noisy = {"map.walls": 0.1, "sensors.missed_wall": 0.1, "sensors.wrong_dirt": 0.1}
    cases = {
        "heap, 100×100": ({"map.size": 100}, 24),
        "heap, noisy 20×20": ({"map.size": 20} | noisy, HEAP_KB_PER_ROBOT),
    }
    for name, (settings, limit_kb) in cases.items():
        worst_kb, fits = {}, True
        for agent in ("nearest", "cleaner"):
            results = [
                gridvac.run("room", agent, seed=seed, settings=settings, target="micropython")
                for seed in SEEDS
            ]
            worst_kb[agent] = max(result.agent_bytes for result in results) / 1024
        for result in results:  # an agent that ran short of heap would have acted otherwise
            fits &= result.digest == gridvac.run("room", seed=result.seed, settings=settings).digest
        report.add(
            name,
            f"≤ {limit_kb} KB, in a {HEAP_KB_PER_ROBOT} KB heap",
            f"nearest: {worst_kb['nearest']:.1f} KB",
            f"{worst_kb['cleaner']:.1f} KB",
            fits and worst_kb["cleaner"] <= limit_kb,
        )


def add_cases(report: Report) -> None:
    add_heap_cases(report)
    add_time_cases(report)
