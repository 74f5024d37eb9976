"""What every action of `gridvac robot` is given, and gives back."""

import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gridvac.printing import say

if TYPE_CHECKING:
    from gridvac.config.scenario import Scenario
    from gridvac.config.zones import Zones
    from gridvac_hil.commissioning.operator import Operator
    from gridvac_hil.link.robot_client import RobotClient

KEEP_FLASH_OPTION = "--set physics.flash=FOLDER"


@dataclass(frozen=True)
class ActionContext:
    """What the command line asked for, and the connection to the robot."""

    action: str
    robot: "RobotClient"
    operator: "Operator"
    scenario: "Scenario"
    is_simulated: bool
    seed: int
    wait: bool
    out: Path | None
    picture: Path | None
    as_json: bool
    zones: "Zones | None"  # of the file that was given
    inputs: list[Path]  # which no output may replace
    is_remote: bool = False  # it is reached through a broker
    network_file: str = field(default="", repr=False)  # it has passwords

    def show(self, what: object) -> None:
        say(what, file=sys.stderr if self.as_json else sys.stdout)

    @property
    def outputs(self) -> dict[str, str]:
        """For --json."""
        named = {"out": self.out, "picture": self.picture}
        return {option: str(path) for option, path in named.items() if path}

    @property
    def loses_its_flash(self) -> bool:
        """A simulated robot's files last only for this command, unless they have a folder."""
        return self.is_simulated and not self.scenario.settings.physics.flash


ActionOutcome = tuple[dict[str, Any], bool]  # what --json prints, and whether it succeeded
