"""Plans the walk round a small floor, a slice of the work at each step."""

from gridvac_fw.dice import Dice
from gridvac_fw.mapping.floor import Floor
from gridvac_fw.mapping.loops import Loops
from gridvac_fw.mapping.regrowth import Regrowth
from gridvac_fw.mapping.tour import Tour

_SPOTS_MEASURED_PER_STEP = 400
_TOUR_TRIALS_PER_STEP = 60
_TOUR_TRIALS_PER_SPOT = 200
_TOUR_STEPS_PER_OFFER = 15
_LOOP_TRIALS_PER_SPOT = 120  # in a round
_LOOP_STEPS_PER_OFFER = 256
_MAX_SLACK_PERMILLE = 30
_MIN_GAIN_SHIFT = 8  # a new walk must leave a 256th less dirt
_FIRST_REST_STEPS = 100
_MAX_REST_STEPS = 30_000


class Planner:
    """`walk` is the best so far, as the spots entered in a lap. It is empty at first."""

    def __init__(self, floor: Floor, regrowth: Regrowth, dirt_cap: int, seed: int) -> None:
        self._floor, self._regrowth, self._cap, self._dice = floor, regrowth, dirt_cap, Dice(seed)
        self.walk: list[int] = []
        self._tour: Tour | None = None
        self._shortest_walk: list[int] = []
        self._loops: Loops | None = None
        self._walk_dirt = self._pace = self._rounds = 0
        self._rest_steps = _FIRST_REST_STEPS
        self._steps_left = floor.spots  # of the present stage
        self._stage = self._survey

    def think(self, pace: int) -> None:
        """`pace` is the sixteenths of a step that a move has been taking, sucking included."""
        self._pace = pace
        self._steps_left -= 1
        self._stage()

    def _survey(self) -> None:
        floor = self._floor
        if len(floor.neighbours) < floor.spots:
            for _ in range(floor.spots):
                floor.link_next()
            return
        rows = min(_SPOTS_MEASURED_PER_STEP // floor.spots, floor.spots - len(floor.distances))
        for _ in range(rows):
            floor.measure_next()
        if len(floor.distances) == floor.spots:
            self._tour = Tour(floor, self._dice)
            self._steps_left = _TOUR_TRIALS_PER_SPOT * floor.spots // _TOUR_TRIALS_PER_STEP
            self._stage = self._shorten

    def _shorten(self) -> None:
        tour = self._tour
        assert tour is not None
        done = self._steps_left <= 0 or tour.is_shortest()
        if not (done or self._steps_left % _TOUR_STEPS_PER_OFFER == 0):
            for _ in range(_TOUR_TRIALS_PER_STEP):
                tour.try_change()
        elif not self.walk or tour.best_moves < len(self.walk):
            self.walk = self._shortest_walk = self._floor.walk_through(tour.best_stops)
        if done:
            self._tour = None
            self._start_rest()

    def _start_rest(self) -> None:
        self._loops, self._stage, self._steps_left = None, self._rest, self._rest_steps
        self._rest_steps = min(2 * self._rest_steps, _MAX_REST_STEPS)

    def _rest(self) -> None:
        if self._steps_left > 0:
            return
        chances = self._regrowth.uneven_chances()
        if chances is None or len(chances) < self._floor.spots:
            self.walk = self._shortest_walk
            self._start_rest()
            return
        self._loops = Loops(self._floor, self._dice, chances, self._cap, self._pace)
        self._walk_dirt = self._loops.expected_dirt(self.walk)
        # Every other round starts over, as a long walk seldom finds its way back to a short one.
        self._rounds += 1
        self._loops.start_from(self._shortest_walk if self._rounds & 1 else self.walk)
        self._stage, self._steps_left = self._add_loops, _LOOP_TRIALS_PER_SPOT * self._floor.spots

    def _add_loops(self) -> None:
        loops = self._loops
        assert loops is not None
        round_steps = _LOOP_TRIALS_PER_SPOT * self._floor.spots
        loops.try_change(_MAX_SLACK_PERMILLE * self._steps_left // round_steps)
        worthwhile = self._walk_dirt - (self._walk_dirt >> _MIN_GAIN_SHIFT)
        if self._steps_left % _LOOP_STEPS_PER_OFFER == 0 and loops.best_dirt < worthwhile:
            self.walk, self._walk_dirt = loops.best_walk, loops.best_dirt
        if self._steps_left <= 0:
            self._start_rest()
