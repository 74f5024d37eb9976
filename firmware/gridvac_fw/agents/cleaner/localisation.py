"""Where `cleaner` takes the robot to be, and the map that goes with that position."""

from gridvac_fw.agent import Briefing, Percept
from gridvac_fw.mapping.dead_reckoning import DeadReckoning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.agents.cleaner.hypotheses import Hypotheses


class Localisation:
    """`reckoning` is the position and the map to act on.

    Localisation is `exact` when the senses tell of every move whether it went through. One dead
    reckoning is then enough. Otherwise `reckoning` is the leader of several hypotheses.
    """

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self.exact = briefing.position_sensor or not briefing.missed_wall_permille
        self.reckoning = DeadReckoning(briefing)
        self._hypotheses: Hypotheses | None = None
        if not self.exact:
            from gridvac_fw.agents.cleaner import hypotheses  # its code takes heap, so only here

            self._hypotheses = hypotheses.Hypotheses(briefing)

    def update(self, action: int, percept: Percept) -> None:
        """Takes in the percept that followed `action`."""
        if self._hypotheses:
            self._hypotheses.update(action, percept)
        else:
            self.reckoning.update(action, percept)

    def note_dock(self) -> None:
        if self._hypotheses:
            self._hypotheses.note_dock()
        else:
            self.reckoning.note_dock()

    def note_dirt(self, bits: int) -> None:
        if self._hypotheses:
            self._hypotheses.note_dirt(bits)
        else:
            self.reckoning.note_dirt(bits)

    def follow_leader(self) -> bool:
        """Makes the leading hypothesis the one to act on. True if it is another than before."""
        if not self._hypotheses or self._hypotheses.leader is self.reckoning:
            return False
        self.reckoning = self._hypotheses.leader
        return True

    def follow_another(self) -> bool:
        """Call it when the map shows no work. True if another plausible map may show some."""
        if not self._hypotheses:
            return False
        found = self._hypotheses.follow_another()
        self.reckoning = self._hypotheses.leader
        return found

    def prefer_work(self, prefers: bool) -> None:
        """Whether a plausible hypothesis with work left should lead, and not the likeliest."""
        if self._hypotheses:
            self._hypotheses.prefers_work = prefers

    def may_be_somewhere_new(self) -> bool:
        """Whether, by any hypothesis, the last move entered a cell for the first time."""
        if self._hypotheses:
            return self._hypotheses.may_be_somewhere_new()
        return self.reckoning.moved and self.reckoning.first_visit

    def is_contradicted(self) -> bool:
        """Whether even the leading hypothesis has met something that its map denies."""
        return bool(self._hypotheses and self._hypotheses.leader.contradicted)

    def keep_only_the_leader(self) -> None:
        if self._hypotheses:
            self._hypotheses.keep_only_the_leader()

    def restart(self) -> None:
        """Starts an empty map with no dock. Only exact localisation is ever declared lost."""
        self.reckoning = DeadReckoning(self._briefing)
        self.reckoning.assume_lost()

    def stop_growing(self) -> None:
        """Call it after a MemoryError, which may have cut a search short."""
        self.reckoning.grid.wipe_marks()
        self.reckoning.map_is_full = True
        if self._hypotheses:
            self._hypotheses.leader.map_is_full = True
            self._hypotheses.keep_only_the_leader()
