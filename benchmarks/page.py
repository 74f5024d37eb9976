"""How smoothly the page plays a large room, and how fast it scrubs a long trace.

Usage: python benchmarks/page.py
"""

import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

import gridvac
from report import Report

STEPS = 100_000
FRAMES_A_SECOND = """async () => {
  const start = performance.now();
  let frames = 0;
  for (; performance.now() - start < 3000; frames++) await new Promise(requestAnimationFrame);
  return frames / 3;
}"""
# From moving the timeline until the frame after the one that draws it.
SCRUBS_MS = """async () => {
  const timeline = document.getElementById("timeline"), times = [];
  for (const share of [1, 0, 0.9, 0.1, 0.5, 1, 0.3, 0.7, 0, 1]) {
    const start = performance.now();
    timeline.value = Math.round(share * timeline.max);
    timeline.dispatchEvent(new Event("input"));
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    times.push(performance.now() - start);
  }
  return times;
}"""


@contextmanager
def loaded(browser, *arguments):
    """The page once every step has come, and the seconds that took."""
    command = [sys.executable, "-m", "gridvac_cli", "view", "--no-browser", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page = browser.new_page(viewport={"width": 1440, "height": 860})
            page.goto(server.stdout.readline())
            started_s = time.perf_counter()
            expect(page.locator("#position")).to_have_text(re.compile(r"\d$"), timeout=120_000)
            yield page, time.perf_counter() - started_s
            page.close()
        finally:
            server.terminate()


def main() -> int:
    report = Report()
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with loaded(browser, "room", "--set", "map.size=100") as (page, _):
            paused = f"{page.evaluate(FRAMES_A_SECOND):.0f} when paused"
            page.keyboard.press("5")
            page.keyboard.press("Space")
            rate = page.evaluate(FRAMES_A_SECOND)
            report.add("100×100 at top speed", "≥ 30 frames/s", paused, f"{rate:.0f}", rate >= 30)
        trace = Path(folder, "long.jsonl")
        settings = {"map.size": 100, "dirt.regrow": 0.0001, "run.steps": STEPS}
        gridvac.run("regrowth", settings=settings, trace=trace)
        with loaded(browser, str(trace)) as (page, seconds):
            times_ms = page.evaluate(SCRUBS_MS)
            measured = f"{mean(times_ms):.0f} ms, {max(times_ms):.0f} at worst"
            report.add(f"A jump in {STEPS:,} steps", "≤ 100 ms", "", measured, max(times_ms) <= 100)
            report.add("Loading them, with beliefs", "", "", f"{seconds:.1f} s", True)
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
