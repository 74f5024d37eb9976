"""`gridvac view`."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from gridvac.printing import say
from gridvac_cli import options

if TYPE_CHECKING:
    from gridvac.config.settings import Settings
    from gridvac.viewer.zone_editor import ZonedRobot, ZoneKeeper
    from gridvac_hil.link.robot_client import RobotClient


def view_command(
    source: Annotated[
        str, Argument(metavar="TRACE", help="A trace, or the scenario to start with.")
    ] = "home",
    map_file: options.Map = None,
    agent: options.Agents = None,
    target: options.Target = "host",
    board: options.Board = None,
    seed: options.Seed = 0,
    assignments: options.Set = None,
    zones: Annotated[
        bool, Option("--zones", help="Open at the robot's map, to draw rooms and keep-out zones.")
    ] = False,
    listen: Annotated[
        int | None,
        Option(min=0, max=65535, metavar="PORT", help="On loopback; 0 takes any free one."),
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Watch, build and debug runs in a web page, until Ctrl-C."""
    import webbrowser
    from threading import Thread

    from gridvac.viewer.server import listening
    from gridvac.viewer.viewer import Viewer

    settings = options.overrides(assignments, map_file)
    viewer = Viewer(source, settings, agent or [], target, board, seed)
    if robot := _zoned_robot(viewer.worlds.first.settings, target, board):
        viewer.use_robot(robot)
    with suppress(KeyboardInterrupt), listening(viewer, listen) as (url, serve):
        url += "zones" if zones else ""
        say(url)
        if not no_browser:  # a text browser would block this thread, and wait for it
            Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        serve()


def _zoned_robot(settings: "Settings", target: str, board: str | None) -> "ZonedRobot | None":
    """The robot whose zones the page edits. A simulated one keeps none without a flash folder."""
    from gridvac.targets.find import find_target
    from gridvac.viewer.zone_editor import ZonedRobot
    from gridvac_hil.targets.board import BoardTarget, client_on_port

    if board and (flash := settings.physics.flash):
        name = f"{board}, simulated, in {flash}"
        return ZonedRobot(name, partial(_keeper, partial(_simulated, board, flash)))
    if not board and isinstance(port := find_target(target), BoardTarget):
        name = f"the robot on {port.name}"
        return ZonedRobot(name, partial(_keeper, partial(client_on_port, port, settings)))
    return None


@contextmanager
def _keeper(connect: Callable[[], AbstractContextManager["RobotClient"]]) -> Iterator["ZoneKeeper"]:
    from gridvac.viewer.zone_editor import ZoneKeeper
    from gridvac_hil.commissioning.zones import store_zones

    with connect() as robot:
        robot.require_new_firmware("a map and zones")
        yield ZoneKeeper(robot.body(), robot.file, partial(store_zones, robot))


@contextmanager
def _simulated(board: str, flash: str) -> Iterator["RobotClient"]:
    """Only its files matter here, so the room that it stands in does not."""
    from gridvac_hil.commissioning.simulated_operator import simulated

    with simulated(board, {"physics.flash": flash}, seed=0) as (robot, _):
        yield robot
