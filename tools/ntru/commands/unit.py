# SPDX-License-Identifier: Apache-2.0
"""Print a systemd unit that runs this installation's gateway as the unprivileged user `ntru`.

The gateway's folder is /var/lib/ntru, and it can write nowhere else. Its options follow `--`.

example:
  ntru unit -- --udp 0.0.0.0:6878 --web 8080 | sudo tee /etc/systemd/system/ntru-gateway.service
"""

import argparse
import json
import re
import sys
from importlib import resources
from pathlib import Path

from ntru import cli, console

FOLDER = "/var/lib/ntru"

#: The unit hides these from the gateway.
_HIDDEN = ("/home", "/root", "/run/user", "/tmp", "/var/tmp")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="OPTION", help="of `ntru gateway`")


def _quoted(word: str) -> str:
    """As systemd.service(5) reads a command line."""
    if not re.fullmatch(r"[\w@%+=:,./-]+", word, re.ASCII):
        word = json.dumps(word, ensure_ascii=False)
    return word.replace("%", "%%").replace("$", "$$")


def run(options: argparse.Namespace) -> None:
    words = ["gateway", FOLDER, *options.words]
    given = cli.parser("ntru", words[:1]).parse_args(words)
    package = Path(cli.__file__).parent
    if not package.is_relative_to(sys.prefix):
        console.warn(f"{sys.executable} will not find {package}: install it with pip in /opt/ntru")
    files = [it for it in vars(given).values() if isinstance(it, Path)]
    files += [Path(it) for it in (given.jsonl, given.csv) if it]
    for path in (package, Path(sys.executable).resolve(), *files):
        if any(map(path.is_relative_to, _HIDDEN)):
            console.warn(f"the service cannot see {path}: it may use /opt, /etc and {FOLDER}")
    command = " ".join(map(_quoted, [sys.executable, "-I", "-m", "ntru", *words]))
    template = resources.files("ntru.gateway").joinpath("ntru-gateway.service").read_text()
    unit = template.format(command=command)
    console.result({"unit": unit}, unit.rstrip("\n"))
