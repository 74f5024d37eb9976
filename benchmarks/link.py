"""Steps a second over the link, beside a bare echo of lines as long on the same kind of pty."""

import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import serial

import gridvac
from gridvac_hil.unix_port import Pty, running
from report import Report

ROUNDS = 5
ECHOES = 10_000
REQUEST = b"x" * 25 + b"\n"
ECHO = """import sys
while True:
    sys.stdout.buffer.write(sys.stdin.buffer.readline()[-14:])
"""
LARGE_FLAT = {"map.size": 64}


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
    """The whole run: starting MicroPython, the world's rules and the agent's thinking."""
    started = time.perf_counter()
    result = gridvac.run(agent=agent, target="micropython", settings=settings)
    return result.steps / (time.perf_counter() - started)


def main() -> int:
    report = Report()
    gridvac.run(target="micropython")  # loads the libraries
    cases = {"reflex": {"run.steps": 20_000}, "cleaner": LARGE_FLAT}
    for agent, settings in cases.items():
        rounds = [(echoes_per_second(), steps_per_second(agent, settings)) for _ in range(ROUNDS)]
        echo, steps = (median(column) for column in zip(*rounds, strict=True))
        measured = f"{steps:,.0f} steps/s, {steps / echo:.2f} of the echo"
        report.add(agent, "≥ 1/3 of the echo", f"{echo:,.0f} echoes/s", measured, 3 * steps >= echo)
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
