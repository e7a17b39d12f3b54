# SPDX-License-Identifier: Apache-2.0
"""Serves the page, /api/state, /healthz and /metrics. It has no login and changes nothing."""

import argparse
import ipaddress
import json
import socket
import socketserver
import sqlite3
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib import resources
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from ntru.gateway.attention import Survey
from ntru.gateway.health import Health
from ntru.gateway.schema import StoreError
from ntru.gateway.web.views import Query, View

_FILES = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    **{
        f"/{name}.js": (f"{name}.js", "text/javascript")
        for name in ("page", "fleet", "node", "firmware", "charts", "text")
    },
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class _Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    request_queue_size = 32

    def __init__(self, host: str, port: int, store: Path, view: View, health: Health) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self.view, self.health, self.host = view, health, host.lower()
        self._store, self._turn = store, threading.Lock()
        self._survey: Survey | None = None
        super().__init__((host, port), _Handler)

    @contextmanager
    def survey(self) -> Iterator[Survey]:
        """For one request at a time, so that many browsers cannot starve the gateway."""
        with self._turn:
            self._survey = self._survey or Survey(self._store)
            yield self._survey

    def server_close(self) -> None:
        super().server_close()
        with self._turn:
            if self._survey is not None:
                self._survey.close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a tab that was closed
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 30

    def log_message(self, format: str, *args: object) -> None:
        """Standard error is the gateway's."""

    def _send(self, status: HTTPStatus, kind: str, body: bytes) -> None:
        self.send_response(status)
        kind = kind if "charset" in kind else f"{kind}; charset=utf-8"
        sizes = {"Content-Type": kind, "Content-Length": str(len(body))}
        for name, value in (sizes | _HEADERS).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def _refuse(self, status: HTTPStatus, why: str) -> None:
        self._send(status, "text/plain", why.encode(errors="replace"))

    def _state(self, given: dict[str, str]) -> None:
        query = Query.parse(given)
        with self.server.survey() as survey:
            state = self.server.view.state(survey, query)
        self._send(HTTPStatus.OK, "application/json", json.dumps(state).encode())

    def _health(self) -> None:
        report = self.server.health.report()
        status = HTTPStatus.OK if report["status"] == "ok" else HTTPStatus.SERVICE_UNAVAILABLE
        self._send(status, "application/json", json.dumps(report).encode())

    def _metrics(self) -> None:
        from ntru.gateway.web import metrics  # Its library is slow to import.

        with self.server.survey() as survey:
            kind, body = metrics.render(survey, self.server.health, self.headers.get("Accept", ""))
        self._send(HTTPStatus.OK, kind, body)

    def do_GET(self) -> None:
        try:
            url = urlsplit(self.path)
            host = urlsplit(f"//{self.headers.get('Host', '')}").hostname or ""
            # Another site can point its own name at 127.0.0.1, and so read a local page.
            local = _is_loopback(str(self.server.server_address[0]))
            if local and not _is_loopback(host) and host != self.server.host:
                self._refuse(HTTPStatus.MISDIRECTED_REQUEST, "ask for this page as localhost")
            elif url.path == "/api/state":
                self._state(dict(parse_qsl(url.query)))
            elif url.path == "/healthz":
                self._health()
            elif url.path == "/metrics":
                self._metrics()
            elif url.path in _FILES:
                name, kind = _FILES[url.path]
                self._send(
                    HTTPStatus.OK, kind, (resources.files("ntru.gateway.web") / name).read_bytes()
                )
            else:
                self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")
        except (StoreError, sqlite3.Error) as error:
            self._refuse(HTTPStatus.SERVICE_UNAVAILABLE, str(error))
        except ValueError as error:
            self._refuse(HTTPStatus.BAD_REQUEST, str(error))


@contextmanager
def serve(
    store: Path | str,
    host: str,
    port: int,
    options: argparse.Namespace | None = None,
    health: Health | None = None,
) -> Iterator[str]:
    """Serve in a thread, and yield the address. Port 0 takes any that is free."""
    try:
        server = _Server(host, port, Path(store), View(options), health or Health([]))
    except OSError as error:
        raise OSError(
            error.errno, f"cannot serve the page on {host}:{port}: {error.strerror}"
        ) from None
    with server:
        threading.Thread(target=server.serve_forever, args=(0.2,), daemon=True).start()
        try:
            yield f"http://{f'[{host}]' if ':' in host else host}:{server.server_address[1]}/"
        finally:
            server.shutdown()
