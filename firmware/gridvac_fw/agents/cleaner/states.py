"""The states of `cleaner`, and the events that move it between them.

An ordinary run goes CLEANING, RETURNING, CHARGING, CLEANING, and so on, and ends in PARKING.
The two events that drop the map come from the fault monitor, and can happen in any state.
"""

CLEANING = 0  # it explores and sucks
RETURNING = 1  # it goes to the dock, or searches for it, and will work again afterwards
CHARGING = 2  # it idles on the dock
LAST_TRIP = 3  # as CLEANING, but it has been lost so often that it will stop when it next docks
PARKING = 4  # it goes to the dock, or searches for it, and stops there

# What a viewer shows for each state.
MODE_NAMES = ("cleaning", "returning", "charging", "cleaning", "returning")

WORK_DONE = 0  # the map shows no work, or the heap has no room for more map
WORK_OUT_OF_REACH = 1  # the battery or the time left would not cover the work and the way back
RETRY_WORK = 2  # time is short, and the way home may have proved shorter than planned
DOCK_UNKNOWN = 3  # it hears the beacon of a dock that is not on its map
RECALLED = 4  # the fault monitor wants it on the dock
DOCKED = 5
CHARGED = 6
LOST = 7
LOST_TOO_OFTEN = 8

# TRANSITIONS[state][event] is the next state. An event that is not listed cannot happen there.
TRANSITIONS = {
    CLEANING: {
        WORK_DONE: PARKING,
        WORK_OUT_OF_REACH: RETURNING,
        DOCK_UNKNOWN: RETURNING,
        RECALLED: RETURNING,
    },
    RETURNING: {DOCKED: CHARGING, RETRY_WORK: CLEANING, RECALLED: RETURNING},
    CHARGING: {CHARGED: CLEANING, RECALLED: RETURNING},
    LAST_TRIP: {
        WORK_DONE: PARKING,
        WORK_OUT_OF_REACH: PARKING,
        DOCK_UNKNOWN: PARKING,
        RECALLED: PARKING,
    },
    PARKING: {RECALLED: PARKING},
}
FROM_ANY_STATE = {LOST: CLEANING, LOST_TOO_OFTEN: LAST_TRIP}


def next_state(state: int, event: int) -> int:
    return FROM_ANY_STATE[event] if event in FROM_ANY_STATE else TRANSITIONS[state][event]
