"""The action `network`."""

import os
import sys
from dataclasses import dataclass, replace
from getpass import getpass
from pathlib import Path

from gridvac.errors import InputError, TargetError
from gridvac.printing import say
from gridvac_cli.robot_actions.context import ActionContext, ActionOutcome

_WIFI_PASSWORD_VARIABLE = "GRIDVAC_WIFI_PASSWORD"
_OFF = "none"


@dataclass(frozen=True)
class NetworkOptions:
    wifi: str | None
    mqtt: str | None
    certificate: Path | None

    def file_for_the_board(self) -> str:
        """Asks for whatever was not given. It is empty for `--mqtt none`."""
        from gridvac_hil.commissioning.network import network_file
        from gridvac_hil.link.broker import PASSWORD_VARIABLE, parse_broker

        if (self.mqtt or "").lower() == _OFF:
            return ""
        ssid, wifi_password = self.wifi, ""
        if ssid is None:
            ssid = _ask("The Wi-Fi network's name", "--wifi NAME")
        if ssid:
            wifi_password = _password("The Wi-Fi password", _WIFI_PASSWORD_VARIABLE)
        url = self.mqtt or _ask("The broker, as mqtt://USER@HOST:PORT", "--mqtt URL")
        broker = parse_broker(url, self.certificate)
        if broker.user and not broker.password:
            password = _password(f"The broker's password for {broker.user}", PASSWORD_VARIABLE)
            broker = replace(broker, password=password)
        return network_file(broker, ssid, wifi_password)


def _password(prompt: str, variable: str) -> str:
    return os.environ[variable] if variable in os.environ else _ask(prompt, f"${variable}", True)


def _ask(prompt: str, remedy: str, is_secret: bool = False) -> str:
    if not (sys.stdin and sys.stdin.isatty()):
        raise InputError(f"there is no terminal to ask at; give {remedy}")
    try:
        if is_secret:
            return getpass(prompt + ": ")
        say(prompt + ": ", end="", file=sys.stderr)
        return input()
    except EOFError:
        raise InputError("the input ended before the last answer; run the command again") from None


def set_up(context: ActionContext) -> ActionOutcome:
    from gridvac_hil.commissioning.network import set_up_network

    robot = context.robot
    if "network" not in robot.status().model_fields_set:
        raise TargetError("the robot's firmware is too old for network; run gridvac flash")
    if not context.network_file:
        robot.do("network", content="")
        context.show("The robot has forgotten its network and its passwords.")
        return {"network": None}, True
    context.show("The robot is trying the network.")
    network = set_up_network(robot, context.network_file)
    context.show(f"The robot is {network}.")
    if network.is_online:
        context.show("Home Assistant finds it by itself, if its MQTT integration has that broker.")
    else:
        context.show(
            "It has stored these settings, and keeps trying. Run this again to change them."
        )
    return {"network": network.model_dump()}, network.is_online
