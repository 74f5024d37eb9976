"""The actions `map`, `forget` and `zones`."""

from typing import TYPE_CHECKING

from gridvac.errors import InputError
from gridvac.printing import warn
from gridvac.traces.figure_text import count_text
from gridvac_cli.robot_actions.context import KEEP_FLASH_OPTION, ActionContext, ActionOutcome

if TYPE_CHECKING:
    from gridvac.config.zones import Zones
    from gridvac.traces.floor_raster import FloorRaster


def show_map(context: ActionContext) -> ActionOutcome:
    from gridvac.config.zones import Zones, stored_zones
    from gridvac.traces.stored_map import StoredMap
    from gridvac_fw.app.store import MAP_FILE, ZONES_FILE

    robot, notes = context.robot, []
    if context.loses_its_flash:
        raise InputError(f"the robot has no map; give clean and map the same {KEEP_FLASH_OPTION}")
    stored = StoredMap(robot.file(MAP_FILE))
    try:
        zones = stored_zones(robot.file(ZONES_FILE))
    except InputError as why:
        zones = Zones()
        notes.append(str(why))
    if stored.is_disputed:
        notes.append("a clean met walls that do not fit this map; was the dock moved?")
    radius_mm = robot.body().diameter_mm / 2
    raster = stored.raster(radius_mm)
    title = f"{raster.floor_m2:.1f} m² of floor, mapped in {count_text(stored.cleans, 'clean')}"
    if context.out or context.picture:
        _write_map(context, raster, zones, radius_mm, title)
    elif not context.as_json:
        from rich.console import Console

        from gridvac_cli.robot_actions.map_text import map_text

        console = Console()
        context.show(map_text(raster, zones, console.width, console.options.ascii_only))
        context.show(f"{title}. The axes are a zones file's, in millimetres.")
    for note in notes:
        warn(note)
    facts = {"cleans": stored.cleans, "floor_m2": round(raster.floor_m2, 2), "warnings": notes}
    return facts | {"extent_mm": raster.extent_mm} | zones.model_dump() | context.outputs, True


def _write_map(
    context: ActionContext, raster: "FloorRaster", zones: "Zones", radius_mm: float, title: str
) -> None:
    from gridvac.traces.floor_export import MAP_SUFFIXES, write_floor
    from gridvac.traces.floor_picture import draw_floor
    from gridvac.traces.picture import save_picture

    for path in filter(None, (context.out, context.picture)):
        if path.suffix.lower() in MAP_SUFFIXES:
            write_floor(raster, path, context.scenario.settings.map.cell_mm, context.inputs)
            context.show(f"Wrote {title}. To simulate it: gridvac run --map {path}")
        else:
            save_picture(draw_floor(raster, zones, radius_mm, title), path)
            context.show(f"Drew {title}, in {path}.")


def forget(context: ActionContext) -> ActionOutcome:
    status = context.robot.do("forget")
    context.show("The robot has no map now, and no clean to resume. Any zones stay as they were.")
    return status.model_dump(), True


def show_or_store_zones(context: ActionContext) -> ActionOutcome:
    return _show_zones(context) if context.zones is None else _store_zones(context, context.zones)


def _store_zones(context: ActionContext, zones: "Zones") -> ActionOutcome:
    from gridvac_hil.commissioning.zones import store_zones

    notes = store_zones(context.robot, zones)
    for note in notes:
        warn(note)
    context.show(_listed(zones))
    if context.loses_its_flash:
        context.show(f"The simulated robot forgets this now. To keep it, add {KEEP_FLASH_OPTION}.")
    elif zones.rooms or zones.keep_out:
        context.show("They are stored on the board, and hold from the next clean on.")
    return zones.model_dump() | {"stored": not context.loses_its_flash, "warnings": notes}, True


def _show_zones(context: ActionContext) -> ActionOutcome:
    from gridvac.config.outputs import write_whole
    from gridvac.config.zones import stored_zones, zones_toml
    from gridvac_fw.app.store import ZONES_FILE

    content = context.robot.file(ZONES_FILE)
    zones = stored_zones(content)
    if context.out and not content:  # an empty file might replace the only copy of them
        raise InputError("the robot has no zones to write; to store a file, leave out --out")
    context.show(_listed(zones))
    if context.out:
        write_whole(context.out, zones_toml(zones).encode())
        context.show(f"Wrote them to {context.out}.")
    return zones.model_dump() | context.outputs, True


def _listed(zones: "Zones") -> str:
    lines = [
        f"{kind:<9} {zone.name}: " + ", ".join(str(list(area)) for area in zone.areas)
        for kind, of_kind in (("room", zones.rooms), ("keep-out", zones.keep_out))
        for zone in of_kind
    ]
    return "\n".join(lines) or "The robot has no zones."
