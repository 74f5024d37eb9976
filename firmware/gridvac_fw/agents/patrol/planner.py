"""Plans the walk round a small floor, a slice of the work at each step."""

from gridvac_fw.agents.patrol.floor_graph import FloorGraph
from gridvac_fw.agents.patrol.regrowth_estimate import RegrowthEstimate
from gridvac_fw.agents.patrol.tour_search import TourSearch
from gridvac_fw.agents.patrol.walk_search import WalkSearch
from gridvac_fw.dice import Dice

# All of these are judgements, which the `patrol` cases of benchmarks/agents.py check.

# The work of one step. The first two are brief, and the last goes on for much of the run.
_DISTANCES_PER_STEP = 400
_TOUR_TRIALS_PER_STEP = 40
_WALK_MOVES_PER_STEP = 20

_TOUR_TRIALS_PER_NODE = 200
_WALK_TRIALS_PER_NODE = 100  # in one search
_MAX_SLACK_PERMILLE = 30

# Each change of walk delays some visits, so it offers a new one seldom, and only for a gain.
_TOUR_STEPS_PER_OFFER = 15
_WALK_TRIALS_PER_OFFER = 256
_MIN_GAIN_SHARE = 128  # one part in this many of the dirt

_FIRST_REST_STEPS = 100  # between two searches; it doubles each time
_MAX_REST_STEPS = 30_000


class WalkPlanner:
    """Measures the floor, shortens a tour, then improves the walk as it learns the chances.

    `walk` is the best so far, as the nodes entered in a lap. It is empty at first.
    """

    def __init__(
        self, floor: FloorGraph, regrowth: RegrowthEstimate, dirt_cap: int, seed: int
    ) -> None:
        self._floor, self._regrowth, self._cap, self._dice = floor, regrowth, dirt_cap, Dice(seed)
        self.walk: list[int] = []
        self._shortest_walk: list[int] = []
        self._tour: TourSearch | None = None
        self._walk_search: WalkSearch | None = None
        self._chances: list[int] = []
        self._trials_left = self._pause_steps = 0
        self._rest_steps = _FIRST_REST_STEPS
        self._starts_over = False

    def think(self, pace: int) -> None:
        """`pace` is the sixteenths of a step that a move has been taking, sucking included."""
        if self._pause_steps:
            self._pause_steps -= 1
        elif self._walk_search:
            self._improve_walk(self._walk_search)
        elif self._tour:
            self._shorten(self._tour)
        elif self.walk:
            self._start_search(pace)
        else:
            self._measure()

    def _measure(self) -> None:
        floor = self._floor
        if not floor.neighbours:
            floor.link()
        elif unmeasured_nodes := floor.nodes - len(floor.distances):
            for _ in range(min(_DISTANCES_PER_STEP // floor.nodes, unmeasured_nodes)):
                floor.measure_next()
        else:
            self._tour = TourSearch(floor, self._dice)
            self._trials_left = _TOUR_TRIALS_PER_NODE * floor.nodes

    def _shorten(self, tour: TourSearch) -> None:
        self._trials_left -= _TOUR_TRIALS_PER_STEP
        done = self._trials_left <= 0 or tour.is_shortest()
        if not done and self._trials_left // _TOUR_TRIALS_PER_STEP % _TOUR_STEPS_PER_OFFER:
            for _ in range(_TOUR_TRIALS_PER_STEP):
                tour.try_change()
        elif not self.walk or tour.best_moves < len(self.walk):
            self.walk = self._shortest_walk = self._floor.walk_through(tour.best_stops)
        if done:
            self._rest()

    def _rest(self) -> None:
        self._tour = self._walk_search = None
        self._pause_steps = self._rest_steps
        self._rest_steps = min(2 * self._rest_steps, _MAX_REST_STEPS)

    def _start_search(self, pace: int) -> None:
        chances = self._regrowth.uneven_chances()
        if chances is None or len(chances) < self._floor.nodes:
            self.walk = self._shortest_walk
            self._rest()
            return
        # A long walk seldom finds its way back to a short one, so every other search starts over.
        self._starts_over = not self._starts_over
        start = self._shortest_walk if self._starts_over else self.walk
        self._chances = chances
        self._walk_search = WalkSearch(self._floor, self._dice, chances, self._cap, pace, start)
        self._trials_left = _WALK_TRIALS_PER_NODE * self._floor.nodes

    def _improve_walk(self, search: WalkSearch) -> None:
        self._trials_left -= 1
        self._pause_steps = (len(search.best_walk) - 1) // _WALK_MOVES_PER_STEP
        # An offer takes three steps, to keep each of them short.
        trials_to_offer = self._trials_left % _WALK_TRIALS_PER_OFFER
        if trials_to_offer > 2:
            search_trials = _WALK_TRIALS_PER_NODE * self._floor.nodes
            search.try_change(_MAX_SLACK_PERMILLE * self._trials_left // search_trials)
        elif trials_to_offer == 2:
            self._chances = self._regrowth.uneven_chances() or self._chances
        elif trials_to_offer == 1:
            search.relearn(self._chances)
        else:
            dirt = search.expected_dirt(self.walk)
            if search.best_dirt < dirt - dirt // _MIN_GAIN_SHARE:
                self.walk = search.best_walk
        if not self._trials_left:
            self._rest()
