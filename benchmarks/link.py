"""Steps a second over the link, beside a bare echo of lines as long on the same kind of pty."""

import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import serial

import gridvac
from gridvac_hil.targets.unix_port import Pty, running
from report import Report

ROUNDS = 11  # the two take turns, so that a busy moment slows both
ECHOES = 10_000
REQUEST = b"x" * 21 + b"\n"
ECHO = """import sys
while True:
    sys.stdout.buffer.write(sys.stdin.buffer.readline()[-14:])
"""
LARGE_FLAT = {"map.size": 64, "run.steps": 10_000}


def echoes_per_second() -> float:
    with TemporaryDirectory() as folder, closing(Pty()) as pty:
        Path(folder, "main.py").write_text(ECHO)
        with serial.Serial(pty.port, timeout=5) as port, running(Path(folder), pty, 192):
            port.write(REQUEST)
            port.read(14)
            started = time.perf_counter()
            for _ in range(ECHOES):
                port.write(REQUEST)
                port.read(14)
            return ECHOES / (time.perf_counter() - started)


def steps_per_second(agent: str, settings: dict[str, object]) -> float:
    """With the world's rules and the agent's thinking; like the echo, without the start-up."""
    seconds = []
    for limit in ({"run.steps": 0}, {}):
        started = time.perf_counter()
        result = gridvac.run(agent=agent, target="micropython", settings=settings | limit)
        seconds.append(time.perf_counter() - started)
    return result.steps / (seconds[1] - seconds[0])


def main() -> int:
    report = Report()
    gridvac.run(target="micropython")  # loads the libraries
    cases = {"reflex": {"run.steps": 10_000}, "cleaner": LARGE_FLAT}
    for agent, settings in cases.items():
        rounds = [(echoes_per_second(), steps_per_second(agent, settings)) for _ in range(ROUNDS)]
        echo, steps = (median(column) for column in zip(*rounds, strict=True))
        share = median(steps / echo for echo, steps in rounds)
        measured = f"{steps:,.0f} steps/s, {share:.2f} of the echo"
        report.add(agent, "≥ 1/3 of the echo", f"{echo:,.0f} echoes/s", measured, share >= 1 / 3)
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
