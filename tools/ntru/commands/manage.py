# SPDX-License-Identifier: Apache-2.0
"""Log in to a Zephyr gateway over its console, and give it a command.

The login takes one of the gateway's private keys (--key), or else a press of its button. Commands
and answers are encrypted. Stop `ntru bridge` meanwhile: the nodes keep their readings.

COMMAND is one of these, or any other of the gateway's shell:
  node list | node revoke ID | enrol FILE...
  key list | key show [SET] | key rotate [SET] | key retire NUMBER [force]
  backup FILE | restore FILE
  interval ID SECONDS

example:
  ntru manage /dev/ttyACM0 --key fleet key rotate --backup fleet/gateway.backup
  ntru manage /dev/ttyACM0 --key fleet/gateway.backup node revoke 7
  ntru manage /dev/ttyACM0 restore fleet/gateway.backup
"""

import argparse
import base64
from pathlib import Path

from ntru import arguments, console, keys, secretfiles
from ntru.fleet import backups, serialshell
from ntru.fleet.gatewayshell import LoggedIn

#: The words that follow `ntru` in the gateway's shell.
_SUBCOMMANDS = ("node", "key", "bench", "energy", "selftest", "unlock")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("port", metavar="PORT", help="the gateway's console, or socket://HOST:PORT")
    add("words", nargs="+", metavar="COMMAND")
    add(
        "--key",
        type=Path,
        metavar="PATH",
        help="a backup, gateway.key or gateway.keys.bin, or their folder (default: the button)",
    )
    add("--backup", type=Path, metavar="FILE", help="take one afterwards; `key rotate` needs it")
    add("--force", action="store_true", help="replace an existing backup")
    add("--baud", type=arguments.baud, default=115200, help="default: %(default)s")
    add(
        "--timeout",
        type=arguments.within(float, 0.01, 3600),
        default=15,
        metavar="SECONDS",
        help="for an answer (default: %(default)s)",
    )


def _plan(words: list[str], backup: Path | None) -> tuple[list[str], Path | None]:
    """The commands for the shell, and where a backup then goes."""
    verb, files = words[0], list(map(Path, words[1:]))
    if (verb in ("backup", "restore") and len(files) != 1) or (verb == "enrol" and not files):
        raise console.UsageError(f"{verb} takes a FILE")
    if verb == "backup":
        if backup:
            raise console.UsageError("backup takes no --backup")
        return [], files[0]
    if verb == "restore":
        held = backups.read_backup(files[0])
        return [f"ntru restore {base64.b64encode(each).decode()}" for each in held], backup
    if verb == "enrol":
        return [line for file in files for line in backups.read_enrolments(file)], backup
    if words[:2] == ["key", "rotate"] and not backup:
        raise console.UsageError("give --backup FILE: without one, the new key has no copy")
    return [" ".join(["ntru"] * (verb in _SUBCOMMANDS) + words)], backup


def _check_retiring(gateway: LoggedIn, credentials: list[keys.Key]) -> None:
    newest = gateway.ask("ntru key list", r"fingerprint (\w+), newest")[1]
    if not any(key.fingerprint.startswith(newest) for key in credentials):
        raise console.Failure(
            "--key lacks the gateway's newest key, so this could shut you out. Give the backup "
            "that was taken after the rotation"
        )


def _back_up(gateway: LoggedIn, file: Path, force: bool) -> str:
    text = gateway.output_of("ntru backup")
    secretfiles.write(file.parent, {file.name: f"{text}\n".encode()}, force)
    counts = text.rpartition("end of backup: ")[2]
    if not counts.endswith("damaged=0"):
        console.warn("the gateway has damaged records, which this backup lacks")
    return f"wrote {file}: {counts}"


def run(options: argparse.Namespace) -> None:
    words = " ".join(options.words).removeprefix("ntru ").split() or ["help"]
    commands, backup = _plan(words, options.backup)
    credentials = backups.private_keys(options.key) if options.key else []
    if options.key and not credentials:
        raise console.Failure(f"{options.key} holds no private key of a gateway with sessions")
    if backup:
        secretfiles.make_directory(backup.parent)
        secretfiles.check_free(backup, options.force)
    with serialshell.connect(options.port, options.baud, options.timeout) as wire:
        gateway = LoggedIn(wire, credentials)
        if words[:2] == ["key", "retire"] and credentials:
            _check_retiring(gateway, credentials)
        for command in commands:
            answer = gateway.output_of(command)
            console.result({"answer": answer}, answer)
        if backup:
            console.result({"backup": str(backup)}, _back_up(gateway, backup, options.force))
