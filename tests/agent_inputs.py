"""Strategies for what `patrol` and `tiny` may be told, and may sense."""

from hypothesis import strategies as st

from gridvac_fw.agent import Percept, briefing_from
from helpers import seeds


def percept_from(fields):
    percept = Percept()
    for name, value in fields.items():
        setattr(percept, name, value)
    return percept


briefings = st.fixed_dictionaries(
    {
        "seed": seeds,
        "options": st.sampled_from([{}, {}, {"energy_budget": 50}, {"energy_budget": 10**9}]),
        "until": st.sampled_from(["steps", "stop", "clean"]),
        "move_cost": st.sampled_from([1, 0, 1000]),
        "suck_cost": st.sampled_from([1, 0, 1000]),
        "idle_cost": st.integers(0, 1),
        "battery_capacity": st.sampled_from([-1, 100, 10**9]),
        "has_dock": st.sampled_from([False, False, True]),
        "wall_sensor": st.sampled_from(["contact", "around"]),
        "dirt_sensor": st.sampled_from(["bit", "level", "none"]),
        "dirt_cap": st.sampled_from([1, 9]),
        "dirt_regrows": st.just(True),
        "drive_pickup": st.booleans(),
    }
).map(briefing_from)
percepts = st.fixed_dictionaries(
    {
        "walls": st.integers(0, 15),
        "blocked": st.booleans(),
        "dirt": st.sampled_from([0, 1, 9]),
        "battery": st.sampled_from([-1, 0, 50, 51, 10**9]),
        "beacon": st.sampled_from([-1, 0, 30, 1000, 32_767]),
        "steps_left": st.sampled_from([0, 1, 500, 10**9]),
    }
).map(percept_from)
