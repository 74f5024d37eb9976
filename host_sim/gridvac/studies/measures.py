"""The numbers that a study takes from each run, and which of them matter in a world."""

from dataclasses import fields

from gridvac.config.settings import Settings
from gridvac.traces.result import Result

_LINK_COUNTS = ("round_trips", "retries", "bytes")
_NUMERIC = (int, float, bool, int | None)

MEASURES = (
    *(field.name for field in fields(Result) if field.type in _NUMERIC and field.name != "seed"),
    "all_clean",
    *(f"link_{count}" for count in _LINK_COUNTS),
)


def measures_of(result: Result) -> dict[str, float]:
    values = result.to_dict() | {"all_clean": result.dirt_left == 0}
    values |= {f"link_{count}": value for count, value in (result.link or {}).items()}
    return {name: values[name] + 0 for name in MEASURES if name in values}  # true counts as 1


def main_measures(settings: Settings) -> list[str]:
    """What a study shows unless it names its measures. The most important comes first."""
    if settings.run.score == "points":
        return ["score", "energy", "bumps", "all_clean"]
    if settings.run.score == "cleaned_and_docked":
        return ["score", "energy", "dirt_left", "at_dock"]
    if settings.run.score == "clean_share":
        return ["mean_clean", "energy", "cleaned"]
    if settings.dirt.regrow:
        return ["dirt_sos_mean", "energy", "dirt_sos", "mapped"]
    return ["energy", "dirt_left", "all_clean"]
