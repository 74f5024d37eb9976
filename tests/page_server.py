"""The page's server in this process. A test module imports what it uses."""

import io
from contextlib import ExitStack, closing

import pytest

from gridvac.viewer.server import make_app
from gridvac.viewer.viewer import Viewer


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start(source="home", settings=None, agents=(), target="host", board=None):
            viewer = Viewer(str(source), settings or {}, agents, target, board, 0)
            return make_app(stack.enter_context(closing(viewer))).test_client()

        yield start


def messages_of(client, world=None):
    if world and "trace" not in world:
        started = client.post("/api/runs", json=world)
    else:
        started = client.post("/api/trace", query_string={"name": world and world["trace"]})
    assert started.status_code == 200, started.text
    messages = []
    while not messages or not {"result", "error"} & set(messages[-1]):
        messages += client.post(f"/api/runs/{started.json['id']}", json={"count": 5000}).json
    return messages


def steps_in(messages):
    return [message for message in messages if "t" in message]


def upload(client, files, route="/api/maps", **fields):
    chosen = [(io.BytesIO(content), name) for name, content in files.items()]
    return client.post(route, data={"files": chosen, **fields})
