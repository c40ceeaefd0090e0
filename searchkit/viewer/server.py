"""The viewer's server: on loopback, for its own page alone. No request names a path or code."""

import json
import socket
from collections.abc import Callable
from importlib import resources
from typing import Any

from searchkit.errors import InputError
from searchkit.support.extras import require
from searchkit.support.files import located
from searchkit.viewer.backend import Backend, OutdatedError

require("starlette", "the viewer")
from starlette.applications import Starlette  # noqa: E402
from starlette.concurrency import run_in_threadpool  # noqa: E402
from starlette.requests import ClientDisconnect, Request  # noqa: E402
from starlette.responses import JSONResponse, Response  # noqa: E402
from starlette.routing import Route  # noqa: E402

MOST_BYTES = 32_000_000
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def application(backend: Backend, port: int) -> Starlette:
    hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}
    folder = resources.files(__package__) / "static"
    files = {file.name: file.read_bytes() for file in folder.iterdir()}
    actions = {"search": backend.search, "make": backend.make}

    async def answer(request: Request) -> Response:
        # Another site's page can send requests here, and by a name of its own that leads here.
        host, name = request.headers.get("host"), request.path_params.get("name", "index.html")
        if host not in hosts or request.headers.get("origin") not in (None, f"http://{host}"):
            return _refusal(403, "this server answers only its own page")
        if request.method == "POST" and name in actions:
            return await _posted(request, actions[name])
        if request.method == "GET" and name == "opening":
            return JSONResponse(await run_in_threadpool(backend.opening), headers=_HEADERS)
        if request.method == "GET" and name in files:
            return Response(files[name], headers=_HEADERS, media_type=_TYPES[name.split(".")[-1]])
        return _refusal(404, "there is no such page")

    return Starlette(routes=[Route(at, answer, methods=["GET", "POST"]) for at in ("/", "/{name}")])


async def _posted(request: Request, action: Callable[[Any], Any]) -> Response:
    if request.headers.get("content-type") != "application/json":
        return _refusal(415, "a request is JSON")
    body = bytearray()
    try:
        async for piece in request.stream():
            body += piece
            if len(body) > MOST_BYTES:
                return _refusal(413, f"the request is over the limit of {MOST_BYTES // 10**6} MB")
        given = json.loads(body)
    except (ClientDisconnect, ValueError, RecursionError):
        return _refusal(400, "the request is not JSON")
    return await run_in_threadpool(_outcome, action, given)


def _outcome(action: Callable[[Any], Any], given: Any) -> Response:
    """A mistake in a scene is an answer like any other, which the page shows."""
    try:
        return JSONResponse(action(given), headers=_HEADERS)
    except OutdatedError:
        return JSONResponse({"isOutdated": True}, headers=_HEADERS)
    except InputError as error:
        return _refusal(200, str(error))
    except Exception as error:  # from a damaged address, or from a user's own problem
        return _refusal(200, f"this could not be searched ({type(error).__name__}: {error})")


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"error": message.encode(errors="replace").decode()}, status, _HEADERS)


def serve(backend: Backend, port: int, announce: Callable[[str], None]) -> None:
    """Serve until Ctrl-C. With port 0, any free one is taken."""
    uvicorn = require("uvicorn", "the viewer")

    class Server(uvicorn.Server):  # type: ignore[misc,name-defined]
        def handle_exit(self, *signal: Any) -> None:
            backend.is_closing = True
            super().handle_exit(*signal)

    with located(f"port {port}"):
        listener = socket.create_server(("127.0.0.1", port))
    with listener:
        port = listener.getsockname()[1]
        settings = {"log_level": "error", "lifespan": "off", "ws": "none"}
        server = Server(uvicorn.Config(application(backend, port), **settings))
        announce(f"http://127.0.0.1:{port}/")
        server.run([listener])
