"""How long the firmware's work takes in simulated time. It is fixed, so that digests repeat.

These come from the emulated Pico, and benchmarks/work_times.py checks them against it. Its short
run has a small map, so the slow decision is cleaner's on a large one, from benchmarks/chip.py. The
search is checked against the longest that `lanes` makes in a flat of 1,200 cells.
"""

TICK_MS = 3  # a control tick by itself, from benchmarks/robot_on_chip.py
QUICK_DECISION_MS = 5  # one that is taken with the watchdog at its usual timeout
SLOW_DECISION_MS = 6  # one after a pause, for which the firmware has relaxed the watchdog
SEARCH_MS = 150  # one of those that follows an idle step, when `lanes` searches its map
COLLECTION_MS = 17  # of garbage
TICKS_PER_COLLECTION = 45
SAVE_MS = 43  # a file that is written afresh
APPEND_MS = 50

PAUSE_FROM_MS = 1000  # a watchdog with a longer timeout than this counts as relaxed
