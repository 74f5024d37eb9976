from itertools import groupby

import gridvac
from gridvac_fw.agents.cleaner import Cleaner, states


def modes(settings):
    seen = []

    class Watched(Cleaner):
        def act(self, percept):
            action = super().act(percept)
            seen.append(self.offer_belief().mode)
            return action

    gridvac.run("home", Watched, settings={"map.size": 10} | settings)
    return [mode for mode, _ in groupby(seen)]


def test_a_run_cleans_returns_and_charges_until_it_parks():
    *trips, _, _, last = seen = modes({"robot.battery": 80})
    assert trips == ["cleaning", "returning", "charging"] * (len(trips) // 3) != []
    assert (seen[-3], seen[-2], last) == ("cleaning", "returning", "finished")


def test_once_it_is_parking_only_a_new_map_sends_it_back_to_work():
    assert set(states.TRANSITIONS[states.PARKING].values()) == {states.PARKING}
    assert states.next_state(states.PARKING, states.LOST) == states.CLEANING


def test_the_last_trip_never_leads_to_another_charge():
    assert set(states.TRANSITIONS[states.LAST_TRIP].values()) == {states.PARKING}
    assert states.TRANSITIONS[states.LAST_TRIP].keys() == states.TRANSITIONS[states.CLEANING].keys()
