"""Carries a robot's commands, as JSON, through an MQTT broker."""

import json
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from secrets import token_hex
from typing import Any

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from gridvac.errors import InputError, TargetError
from gridvac.printing import printable
from gridvac_hil.link.broker import Broker
from gridvac_hil.link.robot_client import RobotClient

_POLL_S = 0.05
_OTHER_ROBOTS_S = 0.3  # after the first, for the broker to tell of any others
_REQUEST_GAP_S = 0.05  # a robot drops commands that come faster than 25 a second
_MAX_REPLY_BYTES = 8192


@contextmanager
def client_on_broker(broker: Broker, timeout_s: float) -> Iterator[RobotClient]:
    client = Client(CallbackAPIVersion.VERSION2)
    try:
        yield RobotClient(_MqttChannel(client, broker, timeout_s))
    finally:
        client.disconnect()


class _MqttChannel:
    def __init__(self, client: Client, broker: Broker, timeout_s: float) -> None:
        self._client, self._broker, self._timeout_s = client, broker, timeout_s
        self._login: ReasonCode | None = None
        self._online: dict[str, bool] = {}  # by the robot's id
        self._request_id = ""
        self._reply: dict[str, Any] | None = None
        self._asked_s = 0.0
        self._connect()
        self._topic = "gridvac/" + self._find_robot()
        client.subscribe(self._topic + "/reply")

    def command(self, request: dict[str, Any]) -> dict[str, Any]:
        self.sleep(self._asked_s + _REQUEST_GAP_S - time.monotonic())
        self._request_id, self._reply, self._asked_s = token_hex(6), None, time.monotonic()
        self._client.publish(
            self._topic + "/request", json.dumps(request | {"id": self._request_id})
        )
        self._wait(lambda: self._reply is not None, self._timeout_s)
        if self._reply is None:
            raise TargetError(
                f"the robot did not answer through {self._broker} in {self._timeout_s:g} s"
            )
        return self._reply

    def sleep(self, seconds: float) -> None:
        self._wait(lambda: False, seconds)

    def _wait(self, is_done: Callable[[], object], seconds: float) -> None:
        end_s = time.monotonic() + seconds
        while not is_done() and (left_s := end_s - time.monotonic()) > 0:
            if self._client.loop(min(left_s, _POLL_S)) and not is_done():
                raise TargetError(f"the broker {self._broker} closed the connection")

    def _connect(self) -> None:
        client, broker = self._client, self._broker
        client.on_connect = lambda _, __, ___, reason, ____: setattr(self, "_login", reason)
        client.on_message = lambda _, __, message: self._take(message)
        client.connect_timeout = self._timeout_s
        if broker.user:
            client.username_pw_set(broker.user, broker.password or None)
        if broker.certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.load_verify_locations(cadata=broker.certificate)
            client.tls_set_context(context)
        try:
            client.connect(broker.host, broker.port, keepalive=max(round(self._timeout_s), 10))
        except OSError as error:
            raise TargetError(
                f"cannot reach the broker {broker}: {error.strerror or error}"
            ) from None
        self._wait(lambda: self._login is not None, self._timeout_s)
        if self._login is None:
            raise TargetError(f"{broker} does not answer as an MQTT broker")
        if self._login.is_failure:
            raise TargetError(f"the broker {broker} refused the user name or the password")

    def _find_robot(self) -> str:
        broker = self._broker
        self._client.subscribe(f"gridvac/{broker.robot_id or '+'}/availability")
        self._wait(lambda: self._online, self._timeout_s)
        if not broker.robot_id:
            self.sleep(_OTHER_ROBOTS_S)
        online = sorted(name for name, is_online in self._online.items() if is_online)
        if len(online) > 1:
            names = printable(", ".join(online))
            raise InputError(f"several robots are online: {names}; end the URL with /ROBOT")
        if not online:
            what = "the robot is offline" if self._online else "no such robot has been there"
            raise TargetError(f"at the broker {broker}, {what}; see gridvac robot network")
        return online[0]

    def _take(self, message: MQTTMessage) -> None:
        _, robot_id, kind = message.topic.split("/")
        if kind == "availability":
            self._online[robot_id] = message.payload == b"online"
        elif len(message.payload) <= _MAX_REPLY_BYTES:
            with suppress(ValueError, LookupError, TypeError, RecursionError):  # it is not ours
                fields = json.loads(message.payload)
                if fields["id"] == self._request_id:
                    self._reply = dict(fields["reply"])
