"""Active localisation: a few moves that tell the leading hypothesis from its closest rival.

They lead over floor that both know, to a move that one expects to hit a wall and the other does
not. Made early, the check is short, and little of the map has to be repaired.
"""

from gridvac_fw.agent import MOVES, Briefing
from gridvac_fw.agents.cleaner.hypotheses import Hypotheses
from gridvac_fw.agents.cleaner.hypothesis import Hypothesis
from gridvac_fw.agents.cleaner.sensor_model import by_noise
from gridvac_fw.mapping.grid import TERRAIN, VISITED, WALL
from gridvac_fw.mapping.probability import BIT

# Each was tuned on seeds below 3,000 of the cases in benchmarks/stranding.py. Checking less often
# saves energy, and loses the robot more often.
_CLOSE_RIVAL = (4 * BIT, 6 * BIT)  # by noise; a rival with less surprisal than this is checked
_OLD_RIVAL = 11 * BIT  # and so is one with less than this, before its edits grow too many
_OLD_RIVAL_EDITS = 24
_SETTLED = _OLD_RIVAL + 2 * BIT  # a check ends early when either of the two has this much
_MAX_SEARCHED_CELLS = 100  # bounds the time of a step, and the length of a check
_STEPS_BETWEEN_SEARCHES = 6  # after one that found nothing


class PositionCheck:
    def __init__(self, briefing: Briefing, hypotheses: Hypotheses) -> None:
        self._close_rival = by_noise(briefing, _CLOSE_RIVAL)
        self._hypotheses = hypotheses
        self._moves: list[int] = []  # last first
        self._pair: tuple[Hypothesis, ...] = ()
        self._steps_to_wait = 0

    def next_move(self) -> int | None:
        self._steps_to_wait -= 1
        if self._moves and self._is_settled():
            self.forget()
        if not self._moves and self._steps_to_wait <= 0:
            self._plan()
        return self._moves.pop() if self._moves else None

    def forget(self) -> None:
        if self._pair:
            self._moves, self._pair = [], ()

    def _is_settled(self) -> bool:
        alive = self._hypotheses.all
        return any(each not in alive or each.surprisal >= _SETTLED for each in self._pair)

    def _plan(self) -> None:
        likeliest = self._hypotheses.all[0]
        for rival in self._hypotheses.all:
            limit = _OLD_RIVAL if len(rival.edits) > _OLD_RIVAL_EDITS else self._close_rival
            if rival is not likeliest and rival.surprisal < limit:
                self._pair, self._moves = (likeliest, rival), _telling_moves(likeliest, rival)
                if not self._moves:
                    self._steps_to_wait = _STEPS_BETWEEN_SEARCHES
                return


def _telling_moves(leader: Hypothesis, rival: Hypothesis) -> list[int]:
    """A breadth-first search of both maps at once. The moves come last first, if it finds any."""
    offsets, shift = leader.grid.offsets, rival.here - leader.here
    entered_by = {leader.here: 0}
    queue = [leader.here]
    for cell in queue:
        for move in MOVES:
            ahead = cell + offsets[move]
            if ahead in entered_by:
                continue
            ours, theirs = leader.content(ahead) & TERRAIN, rival.content(ahead + shift) & TERRAIN
            if ours == theirs == VISITED and len(queue) < _MAX_SEARCHED_CELLS:
                entered_by[ahead] = move
                queue.append(ahead)
            elif (ours, theirs) in ((WALL, VISITED), (VISITED, WALL)):
                moves = [move]
                while cell != leader.here:
                    moves.append(entered_by[cell])
                    cell -= offsets[entered_by[cell]]
                return moves
    return []
