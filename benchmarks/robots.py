"""The two robots in the physical simulation, beside bouncing at random.

Usage: python benchmarks/robots.py FOLDER_OF_MAPS [CHART.png]
"""

import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np
from joblib import Parallel, delayed
from matplotlib.figure import Figure

from gridvac.api import find_agents
from gridvac.config.boards import load_board
from gridvac.config.scenario import load_scenario
from gridvac.physical.bounce_baseline import swept_by_bouncing
from gridvac.physical.simulation import RobotSimulation
from gridvac.targets.host import HostTarget
from gridvac_hil.commissioning.simulated_operator import calibrate_simulated
from report import Report

BOARDS = ("pico-create2", "pico-diy")
PLANS = {"ubr1-room": "ros/ubr1-room/map.yaml", "condo": "ros/condo/tb_condo_2.yaml", "flat": None}
SEEDS = range(10)
GOAL = 0.9
TIMES_S = np.arange(0, 3601, 20)
TURN_ERROR = {"physics.wheel_base_error": 0.17, "physics.gyro_scale_error": 0.17}


@dataclass
class Run:
    swept: float
    docked: bool
    speed_up: float
    curve: np.ndarray  # the share swept at TIMES_S


class Progress:
    def __init__(self, world):
        self._world, self.seconds, self.shares = world, [0], [0]

    def start(self, header):
        pass

    def step(self, step):
        if step.motion.seconds >= self.seconds[-1] + 10 or step.action == "stop":
            self.seconds.append(step.motion.seconds)
            self.shares.append(self._world.swept)


def clean(board: str, settings: dict, seed: int, calibrated: bool = False) -> Run:
    with TemporaryDirectory() as flash:
        if calibrated:
            settings = settings | {"physics.flash": flash}
            calibrate_simulated(board, settings, seed)
        started_s = time.perf_counter()
        scenario = load_scenario("home", settings)
        simulation = RobotSimulation(scenario, load_board(board), find_agents(None, scenario), seed)
        progress = Progress(simulation.robot.world)
        result = simulation.run(HostTarget(), [progress])
    speed_up = result.seconds / (time.perf_counter() - started_s)
    curve = np.interp(TIMES_S, progress.seconds, progress.shares)
    return Run(result.swept, result.at_dock, speed_up, curve)


def bounce(board: str, settings: dict, seed: int) -> np.ndarray:
    robot, room = load_board(board).settings, load_scenario("home", settings).settings
    return np.interp(TIMES_S, *zip(*swept_by_bouncing(robot, room, seed, TIMES_S[-1]), strict=True))


def for_each_seed(job, board: str, settings: dict, **more) -> list:
    return Parallel(-1)(delayed(job)(board, settings, seed, **more) for seed in SEEDS)


def minutes_to_goal(curves) -> float:
    """When the mean of the runs gets there."""
    reached = np.mean(curves, axis=0) >= GOAL
    return TIMES_S[reached.argmax()] / 60 if reached.any() else np.inf


def summary(runs: list[Run]) -> tuple[str, bool]:
    swept, docked = mean(run.swept for run in runs), sum(run.docked for run in runs)
    return f"{swept:.3f}, {docked} docked", swept >= GOAL and docked >= 9


def draw(axes, title: str, ours, theirs) -> None:
    for curves, name, style in ((ours, "cleaner", "-"), (theirs, "bouncing", "--")):
        (line,) = axes.plot(TIMES_S / 60, np.mean(curves, axis=0), style, label=name)
        low, high = np.percentile(curves, (10, 90), axis=0)
        axes.fill_between(TIMES_S / 60, low, high, color=line.get_color(), alpha=0.15, lw=0)
    axes.axhline(GOAL, color="grey", linewidth=0.6)
    axes.set(title=title, xlabel="minutes", ylabel="swept", xlim=(0, 60), ylim=(0, 1))
    axes.label_outer()


def main(folder: str, chart: str = "robots.png") -> int:
    report, figure, speed_ups = Report(), Figure((10, 6), layout="constrained"), []
    for board, row in zip(BOARDS, figure.subplots(len(BOARDS), len(PLANS)), strict=True):
        for (plan, file), axes in zip(PLANS.items(), row, strict=True):
            case, settings = f"{board}, {plan}", {"map.file": Path(folder, file)} if file else {}
            runs, theirs = (for_each_seed(job, board, settings) for job in (clean, bounce))
            ours = [run.curve for run in runs]
            speed_ups += [run.speed_up for run in runs]
            report.add(case, "swept ≥ 0.90, 9 docked", "", *summary(runs))
            sooner, later = minutes_to_goal(ours), minutes_to_goal(theirs)
            baseline = f"{later:.0f} min" if later < np.inf else "not in an hour"
            report.add("", "0.90 sooner", baseline, f"{sooner:.0f} min", sooner < later)
            draw(axes, case, ours, theirs)
            if plan == "ubr1-room":
                miscalibrated = settings | TURN_ERROR
                before = summary(for_each_seed(clean, board, miscalibrated))[0]
                mended = for_each_seed(clean, board, miscalibrated, calibrated=True)
                measured, met = summary(mended)
                met &= mean(r.swept for r in mended) >= mean(r.swept for r in runs) - 0.01
                report.add("17% turn error", "as well", f"uncalibrated: {before}", measured, met)
    measured = f"{min(speed_ups):.0f} at least, {mean(speed_ups):.0f} on average"
    report.add("Times real time", "≥ 50", "", measured, min(speed_ups) >= 50)
    figure.axes[0].legend(loc="lower right", title="mean, 10th–90th percentile", title_fontsize=8)
    figure.savefig(chart, dpi=100)
    return report.finish()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else __doc__)
