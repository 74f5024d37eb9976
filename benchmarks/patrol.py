"""`patrol` in `maze` and `regrowth`, beside `nearest` and a fixed tour.

Run alone, as python benchmarks/patrol.py PICTURE, it draws the learned chances and the true ones.
"""

import sys
from itertools import cycle
from pathlib import Path
from statistics import mean

from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

import gridvac
from gridvac.config.scenario import load_scenario
from gridvac.grid.layout import lay_out
from gridvac.grid.regrowth import regrowth_chances
from gridvac_fw.agent import NORTH, SUCK, WEST, Agent, Briefing, Percept
from gridvac_fw.agents.patrol import Patrol
from gridvac_fw.mapping.probability import CERTAIN
from report import Report

Chances = list[list[float]]

MAZE_SEEDS = 100
REGROWTH_SEEDS = 3  # of 100,000 steps each, which vary by about 0.02
BUDGET = 1600
EVEN_CHANCES = (0.002, 0.01, 0.05, 0.2)
SIDE_CELLS = 5
OTHER_HOT_NODES = {
    "a busy middle": [(2, 2), (1, 2), (2, 3), (3, 2)],
    "two busy corners": [(4, 0), (4, 1), (0, 4), (1, 4)],
}


class FixedTour(Agent):
    """Finds the north-west corner of a 5×5 room, then repeats a shortest closed tour."""

    def __init__(self, briefing: Briefing) -> None:
        self._moves = cycle("NESW".index(move) for move in "EEEESWWWSEEESSWNWSWNSWNNNN")
        self._touring = False

    def act(self, percept: Percept) -> int:
        if percept.dirt:
            return SUCK
        for move in () if self._touring else (NORTH, WEST):
            if not percept.walls >> move & 1:
                return move
        self._touring = True
        return next(self._moves)


def add_maze_cases(report: Report) -> None:
    seeds = range(MAZE_SEEDS)
    results = [gridvac.run("maze", "patrol", seed=seed) for seed in seeds]
    mapped = min(result.mapped for result in results)
    dirt = mean(result.dirt_sos_mean for result in results)
    nearest = mean(gridvac.run("maze", "nearest", seed=seed).dirt_sos_mean for seed in seeds)
    report.add(
        f"maze, patrol, {MAZE_SEEDS} runs",
        "mapped 0.96, dirt_sos_mean ≤ 36",
        f"nearest: {nearest:.1f}; map known: 33",
        f"mapped {mapped:.2f}, {dirt:.1f}",
        mapped >= 0.96 and dirt <= 36,
    )
    settings = {"agent.energy_budget": BUDGET}
    results = [gridvac.run("maze", "patrol", seed=seed, settings=settings) for seed in seeds]
    dirt = mean(result.dirt_sos for result in results)
    energy = max(result.energy for result in results)
    along_the_way = mean(result.dirt_sos_mean for result in results)
    report.add(
        f"maze, patrol, budget {BUDGET}, {MAZE_SEEDS} runs",
        f"dirt_sos ≤ 45, energy ≤ {BUDGET}",
        "published: 2,147 on 1,718",
        f"{dirt:.1f} on at most {energy}; dirt_sos_mean {along_the_way:,.0f}",
        dirt <= 45 and energy <= BUDGET,
    )


def mean_clean_beside_tour(settings: dict[str, object], runs: int) -> tuple[float, float]:
    ours, tour = (
        mean(
            gridvac.run("regrowth", agent, seed=seed, settings=settings).mean_clean
            for seed in range(runs)
        )
        for agent in ("patrol", FixedTour)
    )
    return ours, tour


def add_regrowth_cases(report: Report) -> None:
    ours, tour = mean_clean_beside_tour({}, REGROWTH_SEEDS)
    case = f"regrowth, patrol, {REGROWTH_SEEDS} runs"
    report.add(case, "mean_clean ≥ 22.2", f"fixed tour: {tour:.2f}", f"{ours:.2f}", ours >= 22.2)
    for chance in EVEN_CHANCES:
        ours, tour = mean_clean_beside_tour({"dirt.regrow": chance}, REGROWTH_SEEDS)
        case, target = f"regrowth, even chance {chance}", "≥ the tour's − 0.05"
        report.add(case, target, f"fixed tour: {tour:.2f}", f"{ours:.2f}", ours >= tour - 0.05)
    for name, places in OTHER_HOT_NODES.items():
        side = range(SIDE_CELLS)
        rows = [[0.05 if (x, y) in places else 0.002 for x in side] for y in side]
        ours, tour = mean_clean_beside_tour({"dirt.regrow": rows}, 1)
        case = f"regrowth, {name}"
        report.add(case, "above the tour's", f"fixed tour: {tour:.2f}", f"{ours:.2f}", ours > tour)


def true_and_learned_chances() -> tuple[Chances, Chances]:
    """Each cell's estimate from its own evidence alone, after one default run."""
    agents = []

    class Kept(Patrol):
        def __init__(self, briefing: Briefing) -> None:
            super().__init__(briefing)
            agents.append(self)

    gridvac.run("regrowth", Kept, seed=0)
    settings = load_scenario("regrowth", None).settings
    layout = lay_out(settings, 0, 1)
    (start_x, start_y), rounds = layout.starts[0], agents[0].rounds
    assert rounds is not None
    inside = range(1, SIDE_CELLS + 1)
    nodes = [[rounds.floor.node_at(x - start_x, y - start_y) for x in inside] for y in inside]
    learned = [[rounds.regrowth.chance(node) / CERTAIN for node in row] for row in nodes]
    return regrowth_chances(settings.dirt, layout.reachable)[1:-1, 1:-1].tolist(), learned


def print_chances(true: Chances, learned: Chances) -> None:
    print(f"{'regrowth: true chances':38}learned by patrol")
    for rows in zip(true, learned, strict=True):
        print("    ".join(" ".join(f"{chance:.4f}" for chance in row) for row in rows))
    print()


def draw_chances(true: Chances, learned: Chances, picture: Path) -> None:
    figure = Figure(figsize=(8, 4.2), layout="constrained")
    figure.suptitle("regrowth: each cell's chance of new dirt in a step")
    panels = (("True", true), ("Learned by patrol in 100,000 steps", learned))
    for axes, (title, chances) in zip(figure.subplots(1, 2), panels, strict=True):
        axes.imshow(chances, cmap="Oranges", norm=LogNorm(0.001, 0.08))
        axes.set(title=title, xticks=[], yticks=[])
        for y, row in enumerate(chances):
            for x, chance in enumerate(row):
                colour = "white" if chance > 0.02 else "black"
                axes.text(x, y, f"{chance:.4f}", ha="center", va="center", color=colour)
    figure.savefig(picture)


def add_cases(report: Report) -> None:
    add_maze_cases(report)
    add_regrowth_cases(report)
    print_chances(*true_and_learned_chances())


if __name__ == "__main__":
    draw_chances(*true_and_learned_chances(), Path(sys.argv[1]))
