"""A real Mosquitto on loopback, and a listener on it."""

import json
import socket
import subprocess
from contextlib import ExitStack, suppress

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from helpers import wait_until

USER, PASSWORD = "robot", "s3cret/p@ss"


def free_ports(count):
    """All are held until the last is found, or the system may give one twice."""
    with ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [probe.getsockname()[1] for probe in probes]


def free_port():
    return free_ports(1)[0]


class Mosquitto:
    """`port` takes anyone, `login_port` needs the password, and `tls_port` has TLS."""

    def __init__(self, program, folder):
        import trustme

        self._program, self._folder = program, folder
        self.port, self.login_port, self.tls_port = free_ports(3)
        self.url, self.authority = f"mqtt://127.0.0.1:{self.port}", folder / "authority.pem"
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.authority)
        authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(
            folder / "tls"
        )
        (folder / "users").write_text(f"{USER}:{PASSWORD}\n")
        (folder / "users").chmod(0o600)
        (folder / "broker.conf").write_text(
            "user root\nper_listener_settings true\nset_tcp_nodelay true\n"
            f"listener {self.port} 127.0.0.1\nallow_anonymous true\n"
            f"listener {self.login_port} 127.0.0.1\npassword_file {folder}/users\n"
            f"listener {self.tls_port} 127.0.0.1\nallow_anonymous true\n"
            f"certfile {folder}/tls\nkeyfile {folder}/tls\n"
        )
        tools = (program.parent, program.parent.parent / "bin")
        hasher = next(each for tool in tools if (each := tool / "mosquitto_passwd").exists())
        subprocess.run([hasher, "-U", folder / "users"], check=True, capture_output=True)

    def start(self):
        command = [self._program, "-c", self._folder / "broker.conf"]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        wait_until(self._answers)

    def _answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.tls_port), 1):
            return True

    def stop(self):
        self.process.kill()
        self.process.wait()


class Listener:
    """It sees every message, and sends to the robot whose id is `r`."""

    def __init__(self, port):
        self.messages = []
        self._client = client = Client(CallbackAPIVersion.VERSION2)
        client.on_connect = lambda *_: client.subscribe("#")
        client.on_message = lambda _, __, got: self.messages.append((got.topic, got.payload))
        client.reconnect_delay_set(0.05, 0.05)
        client.connect("127.0.0.1", port)
        client.loop_start()
        wait_until(client.is_connected)

    def all(self, name):
        return [payload for topic, payload in self.messages if topic.endswith("/" + name)]

    @property
    def state(self):
        return json.loads((self.all("state") or ["{}"])[-1])

    def send(self, name, payload, retain=False):
        topic = name if "/" in name else "gridvac/r/" + name
        self._client.publish(topic, payload, retain=retain).wait_for_publish(10)

    def close(self):
        self._client.disconnect()
        self._client.loop_stop()
