# SPDX-License-Identifier: Apache-2.0
"""A Zephyr gateway's shell after a login, where every command and answer is encrypted."""

import base64
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ntru import console, keys
from ntru.console import Failure
from ntru.fleet import backups, login, serialshell
from ntru.fleet.serialshell import Shell, name_of

BUTTON_SECONDS = 30

#: The first byte of each piece of an answer.
_MORE, _SUCCEEDED = 0, 1
#: The bytes of a command that go in one line, which fits the shell's buffer with any set.
_PART = 512


class Answer(NamedTuple):
    succeeded: bool
    text: str


def _damaged(shell: Shell, name: str) -> Failure:
    return Failure(
        f"the answer to `{name}` on {shell.port.port} was damaged or forged. If this repeats on a "
        "Nordic DK, disable its debugger's mass storage"
    )


class LoggedIn(Shell):
    def __init__(self, wire: Shell, credentials: Sequence[keys.Key]) -> None:
        """With one of the gateway's private keys; given none at all, with its button."""
        super().__init__(wire.port, wire.timeout)
        self._wire = wire
        offer = wire.ask("ntru login", r"login: version=(\d+)(?: set=(\w+) keys=([\w,]*))?")
        if offer[1] != login.VERSION or not offer[2]:
            raise Failure(f"the gateway's login has version {offer[1]}: upgrade ntru")
        held = {key.fingerprint[:8]: key for key in credentials}
        chosen = next((each for each in offer[3].split(",") if each in held), None)
        if held and not chosen:
            raise Failure(
                f"the gateway on {wire.port.port} has none of these keys. Give its latest backup, "
                "or take a new one with its button: `ntru manage PORT backup FILE`"
            )
        visitor = keys.generate(offer[2])
        how = f"0x{chosen}" if chosen else "button"
        request = f"ntru login {how} {_text(visitor.public().blob)}"
        if chosen:
            welcome = wire.ask(request, r"welcome: (.*)")
        else:
            wire.ask(request, f"press the button to let {visitor.fingerprint[:8]} in")
            console.note(f"Press button 1 on the gateway, within {BUTTON_SECONDS} s.")
            welcome = wire.expect("ntru login", r"welcome: (.*)", BUTTON_SECONDS)
        try:
            ciphers = login.accept(base64.b64decode(welcome[1]), visitor, held.get(chosen or ""))
        except ValueError:
            raise _damaged(wire, "ntru login") from None
        self._commands, self._answers = ciphers

    def run(self, command: str) -> Answer:
        name, text = name_of(command), b""
        sealed = self._commands.encrypt(command.encode())
        *parts, last = (_text(sealed[at : at + _PART]) for at in range(0, len(sealed), _PART))
        for part in parts:
            self._wire.ask(f"ntru part {part}", r"part: \d+")
        line = self._wire.ask(f"ntru sealed {last}", r"sealed: (.*)")
        while True:
            try:
                kind, *piece = self._answers.decrypt(base64.b64decode(line[1]))
            except ValueError:
                raise _damaged(self._wire, name) from None
            text += bytes(piece)
            if kind != _MORE:
                return Answer(kind == _SUCCEEDED, text.decode(errors="replace").strip())
            line = self._wire.expect(name, r"sealed: (.*)")

    def _refusal(self, command: str, answer: Answer) -> Failure:
        why = answer.text or "error: no such command"
        return Failure(f"{self.port.port} answers `{name_of(command)}` with: {why}")

    def output_of(self, command: str) -> str:
        """Raises Failure if the gateway refuses."""
        if not (answer := self.run(command)).succeeded:
            raise self._refusal(command, answer)
        return answer.text

    def ask(self, command: str, answer: str) -> re.Match[str]:
        given = self.run(command)
        if not (found := re.search(answer, given.text, re.MULTILINE)):
            raise self._refusal(command, given)
        return found


def _text(data: bytes) -> str:
    return base64.b64encode(data).decode()


@contextmanager
def connect(device: str, baud: int, timeout: float, folder: Path) -> Iterator[LoggedIn]:
    """With a key in a fleet's `folder`; if that has none, with the button."""
    credentials = backups.private_keys(folder) if folder.is_dir() else []
    with serialshell.connect(device, baud, timeout) as wire:
        yield LoggedIn(wire, credentials)
