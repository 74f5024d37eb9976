"""`gridvac map`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gridvac.errors import InputError
from gridvac_cli import options

_OWN_SETTINGS = ("map.cell_mm", "map.pixel_mm")


def map_command(
    file: Annotated[Path, Argument(help="Text, MovingAI, ROS YAML, or an image.")],
    assignments: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="map.cell_mm, or an image's map.pixel_mm."),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Convert it to .txt, .map, .yaml, .png or .pgm.")
    ] = None,
    picture: options.Picture = None,
    as_json: options.Json = False,
) -> None:
    """Show a map as the simulator reads it."""
    from random import Random

    from gridvac.config.outputs import check_outputs
    from gridvac.config.settings import validated
    from gridvac.maps import floor_plan
    from gridvac.maps.write import write_map
    from gridvac.traces.picture import draw_scene, picture_output, save_picture
    from gridvac.traces.room_text import whole_room
    from gridvac.traces.scene import Scene
    from gridvac_cli.console import TextConsole

    out, picture = (path and path.expanduser() for path in (out, picture))
    given = options.overrides(assignments)
    settings = validated(given | {"map.file": str(file)}).map
    for key in given:
        if key not in _OWN_SETTINGS:
            own = " and ".join(_OWN_SETTINGS)
            raise InputError(f"{key} has no effect on how a map is read; only {own} have")
    plan = floor_plan(settings, Random(0))
    floor, reachable = int(plan.floor.sum()), int(plan.connected_part().sum())
    scene = Scene.of_plan(plan)
    facts = f"{plan.width}×{plan.height} cells, {floor:,} floor, {reachable:,} reachable"
    in_use = [file.expanduser(), *map(Path, plan.files)]
    if picture:
        check_outputs([picture_output(picture)], in_use)
    if out:
        write_map(plan, out, settings.cell_mm, [*in_use, picture] if picture else in_use)
    if picture:
        save_picture(draw_scene(scene, f"{file.name}\n{facts}"), picture)
    if as_json:
        size = {"width": plan.width, "height": plan.height}
        print(json.dumps(size | {"floor": floor, "reachable": reachable, "rows": plan.rows()}))
    else:
        console = TextConsole()
        console.print(whole_room(scene, console), facts, sep="\n")
