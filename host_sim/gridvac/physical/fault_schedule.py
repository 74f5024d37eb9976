"""Turns `physics.events` into what hands do, and when."""

from collections.abc import Callable
from functools import partial
from math import degrees, radians
from random import Random

from gridvac.config.files import naming
from gridvac.config.physics_settings import FIRMWARE_FAULTS, PhysicalFault
from gridvac.physical.devices.wiring import Wiring
from gridvac.physical.hands import Hands, Side
from gridvac.physical.room.chassis import Chassis
from gridvac.physical.room.geometry import Pose, wrapped

Callback = Callable[[], None]

_DEFAULT_SECONDS = {"press": 0.3, "carry": 3}  # the others last to the end


def fault_schedule(
    events: list[PhysicalFault], hands: Hands, chassis: Chassis, wiring: Wiring, rng: Random
) -> list[tuple[int, Callback]]:
    """Milliseconds and deeds, in order."""
    deeds = []
    for number, event in enumerate(events, 1):
        if event.kind in FIRMWARE_FAULTS:  # no hand does these
            continue
        seconds = event.seconds or _DEFAULT_SECONDS.get(event.kind)
        with naming(f"physics.events #{number}"):
            if event.kind == "carry":
                begin, end = _carry(event, seconds or 0, hands, chassis, rng)
            else:
                begin, end = _deeds(event, hands, wiring)
        deeds.append((round(event.at_s * 1000), begin))
        if seconds:
            deeds.append((round((event.at_s + seconds) * 1000), end))
    return sorted(deeds, key=lambda deed: deed[0])


def _deeds(event: PhysicalFault, hands: Hands, wiring: Wiring) -> tuple[Callback, Callback]:
    if event.kind == "lift":
        return hands.lift, hands.put_down
    if event.kind == "jam":
        return hands.jam, partial(hands.jam, False)
    if event.kind == "dock_off":
        return partial(hands.power_dock, False), partial(hands.power_dock, True)
    if event.kind == "cut":
        pin = wiring.known(event.pin or "")
        return partial(hands.cut, pin), partial(hands.restore, pin)
    if event.part in (None, "button"):
        return hands.press_button, partial(hands.press_button, False)
    side: Side = "left" if event.part == "left_bump" else "right"
    return partial(hands.press_bumper, side), partial(hands.press_bumper, side, False)


def _carry(
    event: PhysicalFault, seconds: float, hands: Hands, chassis: Chassis, rng: Random
) -> tuple[Callback, Callback]:
    to = event.to
    goal = Pose(to[0], to[1], radians(to[2])) if to else chassis.room.random_pose(rng)
    hands.require_room(goal.x_mm, goal.y_mm)

    def pick_up() -> None:
        hands.lift()
        turn_deg = degrees(wrapped(goal.heading - chassis.pose.heading))
        hands.turn(turn_deg, abs(turn_deg) / seconds)

    return pick_up, partial(hands.put_at, *goal)
