"""The page's routes, and the rules for who may use them."""

import logging
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, TypeVar

from flask import Flask, Response, abort, request
from pydantic import BaseModel, Field, ValidationError
from waitress.server import create_server
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from gridvac.config.scenario import parse_value
from gridvac.config.settings import validated
from gridvac.config.tables import first_problem
from gridvac.errors import GridvacError, InputError
from gridvac.printing import collecting_warnings
from gridvac.viewer.uploads import Upload, read_map_upload, read_zones_upload
from gridvac.viewer.viewer import Viewer
from gridvac.viewer.worlds import WorldRequest
from gridvac.viewer.zone_editor import DrawnZones, SaveRequest, ZoneEditor, as_zones_file

HOST = "127.0.0.1"
USUAL_PORT = 8722  # a browser keeps a painting for each port, so a restart should take the same
MAX_JSON_MB = 2  # the largest painted map is 1
MAX_UPLOAD_MB = 80  # the largest image, as a PGM file, is 64
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_Body = TypeVar("_Body", bound=BaseModel)


class _Batch(BaseModel, extra="forbid"):
    count: int = Field(ge=1, le=10_000)


@contextmanager
def listening(viewer: Viewer, port: int | None) -> Iterator[tuple[str, Callable[[], None]]]:
    """The page's URL on loopback, and a function that serves it until Ctrl-C."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # the page's modules load at once
    server: Any = create_server(
        make_app(viewer), sockets=[_bound(port)], max_request_body_size=(MAX_UPLOAD_MB + 1) << 20
    )
    with closing(server), closing(viewer):
        yield f"http://{HOST}:{server.effective_port}/", server.run


def _bound(port: int | None) -> socket.socket:
    """With no port, it takes the usual one or else any that is free."""
    if port is None:
        with suppress(OSError):
            return socket.create_server((HOST, USUAL_PORT))
    try:
        return socket.create_server((HOST, port or 0))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise InputError(f"port {port}: {reason}; choose another with --listen") from None


def make_app(viewer: Viewer) -> Flask:
    app = Flask(__name__)
    app.config.update(
        TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=MAX_JSON_MB << 20, MAX_FORM_PARTS=8
    )
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.before_request(_refuse_other_sites)
    app.after_request(_harden)
    app.register_error_handler(GridvacError, _explain)
    app.register_error_handler(HTTPException, _explain)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/offer")
    def offer() -> dict[str, Any]:
        return viewer.offer() | {"max_upload_mb": MAX_UPLOAD_MB}

    @app.post("/api/runs")
    def start() -> dict[str, Any]:
        return viewer.start(_body(WorldRequest))

    @app.post("/api/trace")
    def start_trace() -> dict[str, str]:
        return {"id": viewer.start_trace(request.args.get("name"))}

    @app.post("/api/runs/<run>")
    def take(run: str) -> Response:
        messages = viewer.take(run, _body(_Batch).count)
        return Response(f"[{','.join(messages)}]", mimetype="application/json")

    @app.post("/api/scenarios")
    def download() -> dict[str, str]:
        return viewer.download(_body(WorldRequest))

    @app.post("/api/maps")
    def open_map() -> dict[str, Any]:
        request.max_content_length = MAX_UPLOAD_MB << 20
        pixel_mm = parse_value(request.form.get("pixel_mm", "")[:40] or "none")
        cell_mm = viewer.worlds.first.settings.map.cell_mm
        scale = validated({"map.pixel_mm": pixel_mm, "map.cell_mm": cell_mm}).map
        return _with_warnings(lambda: read_map_upload(_uploads("files"), scale))

    @app.post("/api/worlds")
    def open_world() -> dict[str, Any]:
        request.max_content_length = MAX_UPLOAD_MB << 20
        return _with_warnings(lambda: viewer.open(_uploads("files")))

    _add_zones_routes(app, viewer.zones)
    return app


def _add_zones_routes(app: Flask, editor: ZoneEditor) -> None:
    @app.get("/zones")
    def zones_page() -> Response:
        return app.send_static_file("zones/index.html")

    @app.get("/api/zones/offer")
    def offer_zones() -> dict[str, Any]:
        return editor.offer()

    # Not a GET, which another site could send with no Origin, and so end a run.
    app.post("/api/zones/read")(editor.read)

    @app.post("/api/zones/check")
    def check_zones() -> dict[str, Any]:
        return editor.check(_body(DrawnZones))

    @app.post("/api/zones/save")
    def save_zones() -> dict[str, Any]:
        return editor.save(_body(SaveRequest))

    @app.post("/api/zones/download")
    def download_zones() -> dict[str, str]:
        return as_zones_file(_body(DrawnZones))

    @app.post("/api/zones/open")
    def open_zones() -> dict[str, Any]:
        return _with_warnings(lambda: read_zones_upload(_uploads("file")).model_dump())


def _uploads(field: str) -> list[Upload]:
    return [Upload(file) for file in request.files.getlist(field)]


def _with_warnings(read: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    with collecting_warnings() as warnings:
        answer = read()
    return answer | ({"warnings": warnings} if warnings else {})


def _body(model: type[_Body]) -> _Body:
    if not request.is_json:
        abort(415, "send JSON")
    try:
        return model.model_validate_json(request.get_data())
    except ValidationError as error:
        raise first_problem(error) from None


def _refuse_other_sites() -> None:
    if request.headers.get("Origin", own := f"http://{request.host}") != own:
        abort(403, "requests from other sites are refused")


def _harden(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _explain(error: Exception) -> Response:
    text, status = str(error), 400
    if isinstance(error, HTTPException):
        text, status = error.description or error.name, error.code or status
    if isinstance(error, RequestEntityTooLarge):
        text = "that is too much for the page"
        if request.path.startswith("/api/zones/"):
            text = f"that is too much: a zones file may be {MAX_JSON_MB} MB"
    return Response(text.encode(errors="replace"), status, mimetype="text/plain")
