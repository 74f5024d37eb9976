"""Where `cleaner` takes the robot to be, and the map that goes with that position."""

from gridvac_fw.agent import Briefing, Percept
from gridvac_fw.mapping.dead_reckoning import DeadReckoning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.agents.cleaner.hypotheses import Hypotheses
    from gridvac_fw.agents.cleaner.position_check import PositionCheck

NO_CHECK = -1  # in place of a move


class Localisation:
    """`reckoning` is the position and the map to act on.

    Localisation is `exact` when the senses tell of every move whether it went through. Dead
    reckoning is then enough. Otherwise `reckoning` follows the leader of several hypotheses.
    """

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self.exact = briefing.position_sensor or not briefing.missed_wall_permille
        self.reckoning = DeadReckoning(briefing)
        self.revised = False  # in this step, another hypothesis has taken the lead
        self._hypotheses: Hypotheses | None = None
        self._check: PositionCheck | None = None
        if not self.exact:  # their code takes heap, so only here
            from gridvac_fw.agents.cleaner import hypotheses, position_check
            from gridvac_fw.mapping import pacer

            self._hypotheses = hypotheses.Hypotheses(briefing, self.reckoning)
            if briefing.wall_sensor == "contact":
                self._check = position_check.PositionCheck(briefing, self._hypotheses)
            self.reckoning.grid.pacer = pacer.Pacer(self.reckoning.grid)

    def update(self, action: int, percept: Percept) -> None:
        """Takes in the percept that followed `action`."""
        hypotheses = self._hypotheses
        if hypotheses is None:
            self.reckoning.update(action, percept)
            return
        leader = hypotheses.leader
        hypotheses.update(action, percept)
        self.revised = hypotheses.leader is not leader
        if not hypotheses.make_room():
            self.stop_growing()

    def stand_still(self) -> None:
        """In place of `update`, for an idle step on which the map must not change."""
        self.reckoning.moved = self.revised = False

    def note_dock(self) -> None:
        pacer = self.reckoning.grid.pacer
        if pacer:
            pacer.abandon()
        if self._hypotheses:
            self._hypotheses.note_dock()
        else:
            self.reckoning.note_dock()

    def checking_move(self) -> int:
        """A move that helps to settle where the robot is, or NO_CHECK."""
        move = self._check.next_move() if self._check else None
        return NO_CHECK if move is None else move

    def forget_check(self) -> None:
        """Call it when the robot does not make the move that `checking_move` gave."""
        if self._check:
            self._check.forget()

    def follow_another(self) -> bool:
        """Call it when the map shows no work. True if another plausible map may show some."""
        return bool(self._hypotheses and self._hypotheses.follow_another())

    def prefer_work(self, prefers: bool) -> None:
        """Whether a plausible hypothesis with work left should lead, and not the likeliest."""
        if self._hypotheses:
            self._hypotheses.prefers_work = prefers
        self.forget_check()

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
        """Call it when the heap is full, which may have cut a search short. The leader stays."""
        reckoning = self.reckoning
        self._hypotheses = self._check = reckoning.grid.pacer = None
        self.revised = False
        reckoning.grid.wipe_marks()
        reckoning.map_is_full = True
        reckoning.here = reckoning.grid.cell(reckoning.x, reckoning.y)
