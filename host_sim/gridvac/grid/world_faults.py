"""The world's own faults. They apply as a step begins, before any robot senses."""

from gridvac.config.faults import Fault
from gridvac.config.settings import Settings
from gridvac.errors import InputError
from gridvac.grid.engine import World
from gridvac.grid.layout import require_floor
from gridvac.grid.random_streams import stream
from gridvac.grid.solids import FREE, OBSTACLE
from gridvac.maps.plan import places_in
from gridvac.traces.records import FaultRecord
from gridvac_fw.agent import ABSENT


def check_faults(world: World, settings: Settings) -> None:
    """Refuses a fault on something that this world does not have."""
    sensors, has_dock = settings.sensors, world.dock != ABSENT
    remedies = {  # for each part that is missing
        "walls": sensors.walls == "none" and "a wall sensor; set sensors.walls",
        "dirt": sensors.dirt == "none" and "a dirt sensor; set sensors.dirt",
        "position": not sensors.position and "a position sensor; set sensors.position",
        "battery": world.capacity == ABSENT and "a battery; set robot.battery",
        "dock": not has_dock and "a dock; set dock.at",
        "beacon": (not has_dock or sensors.beacon_sigma is None)
        and "a beacon; set dock.at and sensors.beacon_sigma",
    }
    needs = {"world.dock_off": "dock", "world.battery_sag": "battery"}
    for number, fault in enumerate(settings.faults, 1):
        name = f"faults #{number}: {fault.kind}"
        if remedy := remedies.get(fault.sensor or needs.get(fault.kind, "")):
            raise InputError(f"{name} needs {remedy}")
        if fault.robot is not None and fault.robot >= len(world.robots):
            raise InputError(
                f"{name} names robot {fault.robot}, but the last is robot {len(world.robots) - 1}; "
                "lower robot or add an agent"
            )
        if fault.cell:
            otherwise = "not floor that the robot can reach"
            require_floor(f"{name}'s cell", fault.cell, world.layout.reachable, otherwise)


def schedule_faults(world: World, settings: Settings, seed: int) -> None:
    faults = {n: f for n, f in enumerate(settings.faults, 1) if f.kind.startswith("world.")}
    if faults:
        world.on_new_step = _WorldFaults(world, faults, seed).apply
        if not world.ended:
            world.on_new_step()


class _WorldFaults:
    """Starts and ends the faults. One whose cell is taken waits until that is free."""

    def __init__(self, world: World, faults: dict[int, Fault], seed: int) -> None:
        self._world, self._seed = world, seed
        self._outages = [fault for fault in faults.values() if fault.kind == "world.dock_off"]
        self._waiting = {n: fault for n, fault in faults.items() if fault not in self._outages}
        self._obstacles: dict[int, Fault] = {}  # by cell

    def apply(self) -> None:
        world, step = self._world, self._world.steps
        world.faults = []  # a record may hold the old list
        for cell, fault in list(self._obstacles.items()):
            if not fault.is_active(step):
                del self._obstacles[cell]
                world.solid[cell] = FREE
                world.faults.append(FaultRecord(kind="cleared", cell=world.place_of(cell)))
        powered = not any(fault.is_active(step) for fault in self._outages)
        if powered != world.dock_powered:
            world.dock_powered = powered
            world.faults.append(FaultRecord(kind="dock_on" if powered else "dock_off"))
        for number, fault in list(self._waiting.items()):
            if fault.is_active(step) and (record := self._start(number, fault)):
                del self._waiting[number]
                world.faults.append(record)

    def _start(self, number: int, fault: Fault) -> FaultRecord | None:
        """Returns None if the fault has to wait."""
        world = self._world
        robot = world.robots[fault.robot or 0]
        if fault.kind == "world.battery_sag":
            robot.battery = max(robot.battery - round((fault.share or 0) * world.capacity), 0)
            return FaultRecord(kind="battery_sag", robot=robot.number)
        carried = fault.kind == "world.carried"
        if carried and fault.cell == world.place_of(robot.cell):  # lifted, and put back
            return FaultRecord(kind="carried", robot=robot.number, cell=fault.cell)
        cells = [cell for cell in self._candidates(fault) if world.solid[cell] == FREE]
        if not cells:
            return None
        cell = stream(self._seed, f"fault {number}").choice(cells)
        if carried:
            world.carry(robot, cell)
            return FaultRecord(kind="carried", robot=robot.number, cell=world.place_of(cell))
        world.solid[cell] = OBSTACLE
        self._obstacles[cell] = fault
        return FaultRecord(kind="obstacle", cell=world.place_of(cell))

    def _candidates(self, fault: Fault) -> list[int]:
        world = self._world
        if fault.cell:
            return [world.cell_at(fault.cell)]
        if fault.kind == "world.carried":
            return [world.cell_at(place) for place in places_in(world.layout.reachable)]
        # An obstacle goes where a robot has been, so that its map becomes wrong.
        touched = map(world.cell_at, places_in(world.as_array(world.trail) > 0))
        return [cell for cell in touched if cell != world.dock]
