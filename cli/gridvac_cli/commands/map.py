"""`gridvac map`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gridvac_cli import options


def map_command(
    file: Annotated[Path, Argument(help="Text, MovingAI, ROS YAML, or an image.")],
    assignments: options.Set = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Convert it to .txt, .map, .yaml, .png or .pgm.")
    ] = None,
    picture: options.Picture = None,
    as_json: options.Json = False,
) -> None:
    """Show a map as the simulator reads it."""
    from random import Random

    from gridvac.config.files import check_outputs
    from gridvac.config.settings import validated
    from gridvac.maps import floor_plan
    from gridvac.maps.write import write_map
    from gridvac.traces.picture import check_picture_name, draw_scene, save_picture
    from gridvac.traces.room_text import whole_room
    from gridvac.traces.scene import Scene
    from gridvac_cli.console import TextConsole

    settings = validated(options.overrides(assignments) | {"map.file": str(file)}).map
    plan = floor_plan(settings, Random(0))
    floor, reachable = int(plan.floor.sum()), int(plan.connected_part().sum())
    scene = Scene.of_plan(plan)
    facts = f"{plan.width}×{plan.height} cells, {floor:,} floor, {reachable:,} reachable"
    in_use = [file, *map(Path, plan.files)]
    if picture:
        check_picture_name(picture)
        check_outputs([picture], in_use)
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
