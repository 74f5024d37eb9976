"""Strategies for generated worlds, and small tools that several tests use."""

import time
from collections import deque
from pathlib import Path

from hypothesis import strategies as st

from gridvac.api import run_observed
from gridvac.config.scenario import load_scenario
from gridvac_fw.mapping.grid import OPEN, VISITED, WALL, Grid

seeds = st.integers(0, 10**6)
sizes = st.tuples(st.integers(1, 12), st.integers(1, 12)).map(list)
maps = st.one_of(
    st.fixed_dictionaries(
        {
            "map.kind": st.just("random"),
            "map.size": sizes,
            "map.walls": st.sampled_from([0, 0.1, 0.25, 0.4]),
        }
    ),
    st.fixed_dictionaries({"map.kind": st.just("bomberman"), "map.size": sizes}),
    st.fixed_dictionaries({"map.kind": st.just("flat"), "map.size": st.integers(8, 16)}),
)
dirt_and_noise = st.fixed_dictionaries(
    {
        "dirt.rate": st.sampled_from([0, 0.2, 1]),
        "dirt.pickup": st.sampled_from(["drive", "suck"]),
        "sensors.walls": st.sampled_from(["contact", "around"]),
        "sensors.wrong_dirt": st.sampled_from([0, 0.05, 0.3]),
        "sensors.beacon_sigma": st.sampled_from([0, 1, 8]),
        "sensors.beacon_range": st.sampled_from(["none", 0, 3]),
    }
)


class Recording:
    def __init__(
        self, scenario="home", agent=None, seed=0, settings=None, board=None, target="host"
    ):
        self.steps = []
        loaded = load_scenario(scenario, settings)
        self.result = run_observed(loaded, agent, seed, target, None, None, [self], board)

    def start(self, header):
        self.header = header

    def step(self, step):
        self.steps.append(step)


def scripted(*actions):
    """An agent that takes these actions and then stops."""
    remaining = iter(actions)
    return lambda bumpers, dirty: next(remaining, "stop")


def distances(rows, start):
    found, queue = {start: 0}, deque([start])
    while queue:
        x, y = queue.popleft()
        for place in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if place not in found and is_floor(rows, place):
                found[place] = found[x, y] + 1
                queue.append(place)
    return found


def is_floor(rows, place):
    x, y = place
    return 0 <= y < len(rows) and 0 <= x < len(rows[0]) and rows[y][x] == "-"


def grid_of(rows):
    """`-` is visited, `.` open and `O` wall, inside a ring of wall."""
    grid, width, height = Grid(), len(rows[0]), len(rows)
    grid.make_room(width, height)
    for y in range(-1, height + 1):
        for x in range(-1, width + 1):
            letter = rows[y][x] if 0 <= x < width and 0 <= y < height else "O"
            grid.cells[grid.cell(x, y)] = {"-": VISITED, ".": OPEN, "O": WALL}[letter]
    return grid


def bench(cli, text, *arguments):
    Path("bench.toml").write_text(text)
    return cli("bench", "bench.toml", *arguments)


def wait_until(holds, seconds=30):
    deadline_s = time.monotonic() + seconds
    while not (value := holds()):
        assert time.monotonic() < deadline_s
        time.sleep(0.005)
    return value
