# SPDX-License-Identifier: Apache-2.0
"""Renode as a child process, which takes commands through its server for Robot."""

import re
import xmlrpc.client
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scripts import process
from scripts.emulators.processes import wait_for


class Monitor:
    def __init__(self, port: int) -> None:
        self._server = xmlrpc.client.ServerProxy(f"http://localhost:{port}/")

    def __call__(self, command: str) -> str:
        """Returns what the command printed."""
        result: Any = self._server.run_keyword("ExecuteCommand", [command])
        if result["status"] != "PASS":
            raise RuntimeError(f"Renode refused `{command}`: {result['error']}")
        return str(result.get("return", "")).strip()

    def number(self, command: str) -> int:
        return int(self(command), 0)


@contextmanager
def renode(log: Path, env: dict[str, str] | None = None) -> Iterator[Monitor]:
    command = ["renode", "--disable-gui", "--robot-server-port", "0"]
    with log.open("wb") as output, process.started(command, env, output=output) as child:

        def port() -> re.Match[str] | None:
            if child.poll() is not None:
                raise ChildProcessError(f"Renode ended with {child.returncode}:\n{log.read_text()}")
            return re.search(r"listening on port (\d+)\s", log.read_text())

        yield Monitor(int(wait_for("Renode", port)[1]))
