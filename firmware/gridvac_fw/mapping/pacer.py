"""Spreads a long search over several steps, so that no one decision takes long."""

from gridvac_fw.mapping.grid import Grid, SearchPaused

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.mapping.grid import State

# A Pico searches this many cells in about 100 ms. The rest of the 500 ms that a decision may take
# is for wiping the marks, a garbage collection, and the misses of a real flash cache.
_CELLS_PER_STEP = 800
_MAX_STEPS_PER_SEARCH = 16  # on a map too large for a Pico, the steps matter more than their time
_UNLIMITED = 1 << 29


class Pacer:
    """Once the step's cells are spent, a search raises SearchPaused and leaves its marks.

    The agent then idles, leaves the map alone, and makes the same call at the next step.
    """

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self.is_paused = False
        self._cells_left = _UNLIMITED
        self._search: object = None
        self._state: object = None

    def begin_step(self, may_pause: bool) -> None:
        share = max(_CELLS_PER_STEP, len(self._grid.cells) // _MAX_STEPS_PER_SEARCH)
        self._cells_left = share if may_pause else _UNLIMITED

    def begin(self, search: object, state: "State") -> "State":
        """The state to go on from: the saved one if this is the paused search, and else `state`."""
        if self.is_paused and search == self._search:
            self.is_paused = False
            return self._state  # type: ignore[return-value]  # one search has one type of state
        if self.is_paused:
            self.abandon()
            self._cells_left = _UNLIMITED  # or two searches could undo each other for ever
        self._search, self._state = search, state
        return state

    def spend(self, cells: int) -> None:
        if self._cells_left <= 0:
            self.is_paused = True
            raise SearchPaused
        self._cells_left -= cells

    def abandon(self) -> None:
        if self.is_paused:
            self._grid.wipe_marks()
            self.is_paused = False
