"""The built-in bench's time, and `cleaner` on the emulated RP2040, which needs $GRIDVAC_UF2."""

import subprocess
import sys
import time

import gridvac
from chip import RP2040_SLOWDOWN, decision_times_us
from report import Report

FLAT = {"map.size": 12}  # the suite's case "cleans a flat", with its limits
MAX_AGENT_BYTES, MAX_THINK_MS = 12_000, 500


def add_suite(report: Report) -> None:
    started_s = time.perf_counter()
    bench = subprocess.run([sys.executable, "-m", "gridvac_cli", "bench"], capture_output=True)
    seconds = time.perf_counter() - started_s
    met = seconds < 60 and not bench.returncode
    report.add("The built-in suite", "passes in < 60 s", "", f"{seconds:.1f} s", met)


def add_chip(report: Report) -> None:
    host, unix, chip = (
        gridvac.run(settings=FLAT, target=target) for target in ("host", "micropython", "rp2040")
    )
    case = f"12×12 flat, {chip.steps} steps"
    report.add(case, "the host's digest", host.digest, chip.digest, chip.digest == host.digest)
    report.add(
        "Agent heap",
        f"≤ {MAX_AGENT_BYTES:,} bytes",
        f"unix port: {unix.agent_bytes:,}",
        f"{chip.agent_bytes:,}",
        chip.agent_bytes <= MAX_AGENT_BYTES,
    )
    think_ms = chip.think_us_max / 1000
    met = think_ms <= MAX_THINK_MS
    estimate_ms = max(decision_times_us("home", "cleaner", 0, FLAT)) * RP2040_SLOWDOWN / 1000
    baseline = f"estimate from the unix port: {estimate_ms:.0f} ms"
    report.add("Slowest decision", f"≤ {MAX_THINK_MS} ms", baseline, f"{think_ms:.1f} ms", met)


def main() -> int:
    report = Report()
    add_suite(report)
    add_chip(report)
    return report.finish()


if __name__ == "__main__":
    try:
        sys.exit(main())
    except gridvac.GridvacError as error:
        sys.exit(f"error: {error}")
