"""Whatever an agent is told and senses, even the impossible, it answers and stays small."""

import pickle
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridvac_fw.agent import ABSENT, STOP, Percept, Unsuitable, briefing_from
from gridvac_fw.agents import BUILT_IN, agent_class
from helpers import seeds

SMALL_INTEGERS = range(-(1 << 30), 1 << 30)
pick = st.sampled_from
briefings = st.fixed_dictionaries(
    {
        "options": pick([{}, {"dirt_price": 0}, {"dirt_price": 10_000, "energy_budget": 50}]),
        "robots": pick([1, 1, 3]),
        "until": pick(["clean", "stop", "steps"]),
        "move_cost": pick([1, 0, 1000]),
        "suck_cost": pick([1, 0, 1000]),
        "idle_cost": pick([0, 1]),
        "battery_capacity": pick([ABSENT, 1, 600, 10**9]),
        "wall_sensor": pick(["around", "contact"]),
        "dirt_sensor": pick(["bit", "level", "none"]),
        "position_sensor": pick([False, False, True]),
        "missed_wall_permille": pick([0, 1, 100, 1000]),
        "wrong_dirt_permille": pick([0, 100, 500, 1000]),
        "beacon_sigma_tenths": pick([ABSENT, 0, 20, 1000]),
        "beacon_range_tenths": pick([ABSENT, 0, 60]),
        "dirt_rate_permille": pick([200, 0, 1000]),
        "dirt_cap": pick([1, 3, 9]),
        "dirt_regrows": st.booleans(),
        "drive_pickup": st.booleans(),
    }
)
docks = pick([{}, {"has_dock": True}, {"has_dock": True, "starts_on_dock": True}])
sizes = pick([{}, {"width": 1, "height": 1}, {"width": 5, "height": 3}])


def nonsense(chance, count, wall_chance):
    for _ in range(count):
        percept = Percept()
        percept.walls = sum(1 << side for side in range(4) if chance.random() < wall_chance)
        percept.blocked = chance.random() < wall_chance
        percept.dirt = chance.choice([0, 0, 0, 0, 1, 9])
        percept.battery = chance.choice([ABSENT, 0, 1, 599, 600, 600, 600, 10**9, 10**9])
        percept.beacon = chance.choice([ABSENT, 0, 15, 200, 32767])
        percept.x, percept.y = chance.randrange(3), chance.choice([0, 1023])
        percept.steps_left = chance.choice([0, 1, 500, 10**5, 10**5, 10**5, 10**9])
        yield percept


def integers_in(value, seen):
    if isinstance(value, int):
        yield value
    elif id(value) not in seen and not isinstance(value, str | bytes | bytearray):
        seen[id(value)] = value
        assert not isinstance(value, float)
        parts = (
            value if isinstance(value, list | tuple) else getattr(value, "__dict__", {}).values()
        )
        for part in parts:
            yield from integers_in(part, seen)


@pytest.mark.parametrize("name", BUILT_IN)
@settings(max_examples=50)
@given(briefings, docks, sizes, pick([0, 0.2, 0.6]), seeds)
def test_any_percepts_get_legal_actions_in_bounded_memory(name, rules, dock, size, walls, seed):
    try:
        agent = agent_class(name)(briefing_from(rules | dock | size | {"seed": seed}))
    except Unsuitable as reason:
        refusal = str(reason)
    else:
        actions = [agent.act(percept) for percept in nonsense(Random(seed), 150, walls)]
        assert all(type(action) is int and 0 <= action <= STOP for action in actions)
        assert all(number in SMALL_INTEGERS for number in integers_in(agent, {}))
        assert len(pickle.dumps(agent)) < 100_000
        return
    assert refusal.startswith("it ")
