"""Spends a limited energy as late as it can, since dirt that is removed early comes back."""

from gridvac_fw.agent import IDLE, LAST_MOVE, STOP, SUCK, Briefing

# The first two are judgements, which the `maze` budget case of benchmarks/agents.py checks.
# A neglected room takes this share of the most sucking there can be: a full cell for each move.
_BUSY_PERCENT = 92
_SURVEY_SHARE = 6  # up to one part in this many may go on mapping before the wait
_MAX_RATIO_STEPS = 1 << 20  # keeps a hundred times the steps below 2**30


class EnergyBudget:
    def __init__(self, briefing: Briefing, energy: int) -> None:
        self._briefing = briefing
        self._energy_left = energy
        self._energy_after_survey = energy - energy // _SURVEY_SHARE
        self._may_wait = briefing.dirt_regrows and briefing.until == "steps"
        suck_percent = _BUSY_PERCENT * briefing.dirt_cap // (briefing.dirt_cap + 1)
        busy = suck_percent * briefing.suck_cost + (100 - suck_percent) * briefing.move_cost
        self._step_hundredths = max(busy, 100 * briefing.move_cost)
        self.spent = False  # it has had to refuse an action

    def is_early(self, steps_left: int) -> bool:
        """Whether work begun now would run out before the end. Once False, always False."""
        energy, steps = self._energy_left, max(steps_left, 1)
        while steps > _MAX_RATIO_STEPS:
            energy, steps = energy >> 1, steps >> 1
        whole, rest = divmod(energy, steps)
        hundredths = 100 * min(whole, self._step_hundredths) + 100 * rest // steps
        if not 100 * self._briefing.idle_cost <= hundredths < self._step_hundredths:
            self._may_wait = False
        return self._may_wait

    def allows_survey(self) -> bool:
        return self._energy_left - self._briefing.move_cost >= self._energy_after_survey

    def sure_steps(self) -> int:
        """How many more steps it can pay for, whatever is done in them."""
        briefing = self._briefing
        return self._energy_left // max(
            briefing.move_cost, briefing.suck_cost, briefing.idle_cost, 1
        )

    def pay_for(self, action: int) -> int:
        """The action, or what to do for the rest of the run when it costs too much."""
        briefing = self._briefing
        if action <= LAST_MOVE:
            cost = briefing.move_cost
        elif action == SUCK:
            cost = briefing.suck_cost
        else:
            cost = briefing.idle_cost if action == IDLE else 0
        self.spent = self.spent or cost > self._energy_left
        if self.spent:
            return IDLE if briefing.until == "steps" and not briefing.idle_cost else STOP
        self._energy_left -= cost
        return action
