import runpy

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import gridvac
from conftest import ROOT
from gridvac.config.scenario import built_in_scenarios
from gridvac.gym import VacuumEnv
from gridvac_fw.agent import ACTION_NAMES, IDLE, STOP
from helpers import Recording


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("scenario", built_in_scenarios())
def test_every_scenario_passes_gymnasiums_checks(scenario):
    env = gymnasium.make(f"gridvac/{scenario}-v0")
    check_env(env.unwrapped, skip_render_check=scenario != "room")


def replayed(scenario, agent, settings=None):
    """A run's actions taken in the environment, which must show the run's percepts."""
    run, env, total = Recording(scenario, agent, 3, settings), VacuumEnv(scenario, settings), 0
    observation, _ = env.reset(seed=3)
    for step in run.steps:
        percept = step.percept.percept()
        assert observation in env.observation_space
        assert observation["walls"] @ [1, 2, 4, 8] == percept.walls
        assert list(observation["position"]) == [percept.x, percept.y]
        for name in ("blocked", "dirt", "battery", "beacon", "steps_left"):
            assert observation[name] == getattr(percept, name)
        observation, reward, terminated, truncated, info = env.step(ACTION_NAMES.index(step.action))
        total += reward
    assert (terminated, truncated) == (True, False)
    assert info["result"].items() <= run.result.to_dict().items()
    return run.result, total


def test_rewards_add_up_to_the_points():
    result, total = replayed("lab", "reflex")
    assert total == result.score


def test_rewards_weigh_dirt_and_the_dock_against_energy():
    result, total = replayed("home", "cleaner", {"map.size": 8, "agent.dirt_price": 20})
    assert result.at_dock
    assert total == 20 * (result.cleaned + result.dirt_initial) - result.energy


@pytest.mark.parametrize(
    ("settings", "action", "ending"),
    [
        ({"run.steps": 1}, IDLE, (False, True)),
        ({"run.steps": 1, "run.until": "steps"}, IDLE, (True, False)),
        ({"dirt.rate": 0}, IDLE, (True, False)),
        ({}, STOP, (True, False)),
    ],
)
def test_only_an_unplanned_step_limit_truncates(settings, action, ending):
    env = VacuumEnv("room", settings)
    env.reset(seed=0)
    assert env.step(action)[2:4] == ending


def test_bad_input_is_named():
    with pytest.raises(gridvac.InputError, match=r"map\.size"):
        VacuumEnv("room", {"map.size": 0})
    with pytest.raises(gridvac.InputError, match="7 is not an action"):
        VacuumEnv("room").step(7)


def test_the_example_cleans_its_room(capsys):
    runpy.run_path(ROOT / "examples" / "gym_loop.py")
    assert capsys.readouterr().out.endswith("dirt left 0\n")
