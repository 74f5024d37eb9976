"""A run's figures in words. The terminal and the web page both show these."""

from collections.abc import Sequence

SCORE_UNITS = {
    "points": "points",
    "energy": "energy (lower is better)",
    "dirt_sos": "dirt_sos (lower is better)",
}  # by run.score. The other kinds are shares, from 0 to 1.
_ENDINGS = {"clean": "all clean", "stop": "the agent stopped", "steps": "reached the step limit"}


def score_text(score: float, has_unit: bool) -> str:
    if has_unit:
        return f"{score:,.0f}"
    return f"{min(score, 0.9999):.4f}" if _would_round_to_one(score) else f"{score:.3f}"


def percent_text(share: float) -> str:
    return f"{min(share, 0.9999):.2%}" if _would_round_to_one(share) else f"{share:.1%}"


def _would_round_to_one(share: float) -> bool:
    """A run that missed something must not look perfect."""
    return 0.9995 <= share < 1


def count_text(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def duration_text(seconds: float) -> str:
    return "{} min {} s".format(*divmod(round(seconds), 60))


def ending_text(
    ended: str, steps: int, step_limit: int | None, has_board: bool, message: str | None
) -> str:
    after = f"after {count_text(steps, 'step')}"
    if message:
        return f"{after}: {message}"
    if has_board and ended == "steps" and steps != step_limit:
        return f"ran out of physics.minutes at step {steps:,}"
    return f"{_ENDINGS[ended]} {after}"


def ranked(cleaned: Sequence[int], moves: Sequence[int]) -> list[int]:
    """The robots' numbers: by dirt cleaned, and then by fewest moves."""
    return sorted(range(len(cleaned)), key=lambda robot: (-cleaned[robot], moves[robot]))
