"""Furnished flats, by recursive division: each wall cuts a part in two, and has a door."""

from random import Random

from gridvac.maps.parts import connected_part
from gridvac.maps.plan import Mask

# With cells of 300 mm, rooms are 1.5 to 3.3 m a side and doors 0.6 m wide.
_MIN_ROOM_CELLS = 5
_MAX_ROOM_CELLS = 11
_DOOR_CELLS = 2
_BLOCKS_PER_ROOM = 2  # of furniture
_TRIES_PER_BLOCK = 8


def furnish_flat(floor: Mask, rng: Random) -> None:
    """Divide `floor` in place. It has a ring of walls and doors, and is clear inside that."""
    longer = floor if floor.shape[1] >= floor.shape[0] else floor.T
    span = longer.shape[1] - 2
    if span <= _MAX_ROOM_CELLS:
        _add_furniture(floor, rng)
        return
    cuts = range(_MIN_ROOM_CELLS + 1, span - _MIN_ROOM_CELLS + 1)
    clear_of_doors = [x for x in cuts if not (longer[0, x] or longer[-1, x])]
    cut = rng.choice(clear_of_doors or cuts)
    longer[1:-1, cut] = False
    door_cells = min(_DOOR_CELLS, longer.shape[0] - 2)
    door = rng.randint(1, longer.shape[0] - 1 - door_cells)
    longer[door : door + door_cells, cut] = True
    # A wall that must end in a doorway stops a cell short of it.
    longer[1, cut] |= longer[0, cut]
    longer[-2, cut] |= longer[-1, cut]
    furnish_flat(longer[:, : cut + 1], rng)
    furnish_flat(longer[:, cut:], rng)


def _add_furniture(room: Mask, rng: Random) -> None:
    height, width = room.shape[0] - 2, room.shape[1] - 2
    if min(height, width) < _MIN_ROOM_CELLS:
        return
    for _ in range(_BLOCKS_PER_ROOM):
        for _ in range(_TRIES_PER_BLOCK):
            rows, columns = rng.randint(1, 3), rng.randint(1, 3)
            top, left = rng.randint(1, height - rows + 1), rng.randint(1, width - columns + 1)
            furnished = room.copy()
            furnished[top : top + rows, left : left + columns] = False
            if _is_passable(furnished, room):
                room[:] = furnished
                break


def _is_passable(furnished: Mask, before: Mask) -> bool:
    """The room is still in one piece, and nothing new stands in front of a door."""
    for now, then in ((furnished, before), (furnished.T, before.T)):
        for wall, inside in ((0, 1), (-1, -2)):
            if (now[wall] & then[inside] & ~now[inside]).any():
                return False
    floor = furnished[1:-1, 1:-1]
    return bool((connected_part(floor, None) == floor).all())
