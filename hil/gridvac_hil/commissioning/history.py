"""Fetches a robot's last cleans, and puts them in words."""

from dataclasses import dataclass

from gridvac.printing import printable
from gridvac.traces.history import past_cleans
from gridvac_fw.app.store import HISTORY_FILE
from gridvac_hil.link.robot_client import RobotClient
from gridvac_hil.link.robot_status import RobotStatus


@dataclass(frozen=True)
class CleanSummary:
    seconds: int
    area_m2: float
    strikes: int
    recharges: int
    ended: str
    notice: str


def last_cleans(robot: RobotClient, status: RobotStatus) -> list[CleanSummary]:
    """Newest first. Raises ValueError with a word for the file's state, such as "damaged"."""
    if not status.keeps_a_map:
        return []
    try:
        cleans = past_cleans(robot.file(HISTORY_FILE))
    except ValueError:  # a robot at work may have replaced the file between two of its pieces
        cleans = past_cleans(robot.file(HISTORY_FILE))
    is_running = status.is_busy and status.state not in ("starting", "testing")
    summaries = []
    for clean in reversed(cleans):
        ended = clean.ended or ("still running" if is_running else "a reset or a power cut")
        why, notice = (printable(text) for text in (ended, clean.notice))
        area_m2 = round(clean.area_cm2 / 10_000, 2)
        summaries.append(
            CleanSummary(clean.seconds, area_m2, clean.strikes, clean.recharges, why, notice)
        )
        is_running = False  # only the newest can be
    return summaries


def cleans_table(cleans: list[CleanSummary]) -> str:
    lines = ["Last cleans, newest first:", "  Duration      Area  Dirt strikes  Recharges  Ended"]
    for clean in cleans:
        minutes, seconds = divmod(clean.seconds, 60)
        duration = f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        lines.append(
            f"{duration:>10}{clean.area_m2:7.1f} m²{clean.strikes:14,}{clean.recharges:11}  "
            + "; ".join(filter(None, (clean.ended, clean.notice)))
        )
    return "\n".join(lines)
