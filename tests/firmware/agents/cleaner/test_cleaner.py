from hypothesis import given
from hypothesis import strategies as st

import gridvac
from helpers import Recording, dirt_and_noise, distances, maps, seeds


@given(maps, dirt_and_noise, st.integers(1, 120), seeds)
def test_it_visits_every_cell_that_its_battery_allows_and_parks(plan, noise, battery, seed):
    settings = plan | noise | {"robot.battery": battery, "run.steps": 10**6}
    run = Recording(seed=seed, settings=settings)
    from_dock = distances(run.header.rows, run.header.dock)
    visited = {step.at for step in run.steps}
    assert {cell for cell, moves in from_dock.items() if 2 * moves <= battery} - visited <= {
        run.header.dock
    }
    assert (run.result.ended, run.result.at_dock) == ("stop", True)


@given(maps, dirt_and_noise, st.integers(1, 120), st.integers(0, 400), st.integers(1, 3), seeds)
def test_it_always_has_the_battery_and_time_to_get_home(plan, noise, battery, steps, cost, seed):
    limits = {"robot.battery": battery, "run.steps": steps, "costs.suck": cost}
    run = Recording(seed=seed, settings=plan | noise | limits)
    from_dock, at = distances(run.header.rows, run.header.dock), run.header.dock
    for step in run.steps:
        assert from_dock[at] <= min(step.percept.battery, step.percept.steps_left)
        at = step.at
    assert run.result.at_dock


@given(
    maps,
    st.fixed_dictionaries(
        {
            "costs.move": st.integers(0, 2),
            "costs.idle": st.integers(0, 3),
            "dirt.regrow": st.sampled_from([0, 0.01]),
            "robot.battery": st.integers(1, 80),
            "run.steps": st.integers(1, 400),
        }
    ),
    seeds,
)
def test_it_ends_on_the_dock_whatever_the_costs(plan, rules, seed):
    assert gridvac.run(seed=seed, settings=plan | rules).at_dock


@given(maps, seeds)
def test_it_leaves_no_dirt_with_an_exact_sensor(plan, seed):
    settings = plan | {"sensors.wrong_dirt": 0, "run.steps": 10**5}
    assert gridvac.run(seed=seed, settings=settings).score == 1


def test_it_recharges_and_resumes():
    run = Recording(settings={"robot.battery": 250})
    levels = [step.percept.battery for step in run.steps]
    assert levels.count(250) >= 4
    assert run.result.visited == run.result.reachable


def test_it_needs_no_beacon():
    result = gridvac.run(settings={"sensors.beacon_sigma": "none"})
    assert (result.visited, result.at_dock) == (result.reachable, True)


@given(maps, st.sampled_from(["contact", "around"]), seeds)
def test_nearest_visits_every_cell(plan, walls, seed):
    settings = plan | {"sensors.walls": walls, "robot.battery": "none", "run.steps": 10**5}
    result = gridvac.run(agent="nearest", seed=seed, settings=settings)
    assert (result.visited, result.ended) == (result.reachable, "stop")
