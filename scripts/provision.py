# SPDX-License-Identifier: Apache-2.0
"""Make a fresh gateway key and enrolment secrets, and write them as records to flash.

Every file is secret. `ntru flash` writes a node's files to one chip, with a fresh seed if it needs
one. docs/reference/keys.md tells which file goes where.

example: ./run provision keys --node 1 2
"""

import argparse
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from ntru import cli
from ntru.fleet.node_files import ZEPHYR_SESSIONS
from ntru.fleet.provision import Provisioned, provision
from ntru.keys import DEFAULT_SET, keystore


def _node_id(text: str) -> int:
    """Stricter than a spreadsheet's: among several ids, 1,200 is not one number."""
    if not re.fullmatch(r"[0-9]{1,10}|0[xX][0-9a-fA-F]{1,8}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a 32-bit number, in decimal or 0x hex")
    return int(text, 16 if "x" in text.lower() else 10)


def _report(paths: Provisioned) -> None:
    print(*paths.written, sep="\n")
    if not paths.seeds:
        print("A chip with no random generator gets its seed from `ntru flash`.", file=sys.stderr)
    if paths.gateway not in paths.written:
        return
    directory = paths.gateway.parent
    if directory / ZEPHYR_SESSIONS not in paths.written:
        problem = f"sessions take at most {keystore.GATEWAY_NODES} nodes"
        print(f"warning: {problem}, so this gateway is for sealed mode only", file=sys.stderr)
    older = {*directory.glob("node-*.bin"), *directory.glob(ZEPHYR_SESSIONS)}
    for path in sorted(older - set(paths.written)):
        print(f"warning: {path} is older, and this gateway does not know it", file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="./run provision",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("directory", type=Path, help="where the records go; made if it is missing")
    parser.add_argument(
        "--node",
        type=_node_id,
        action="extend",
        nargs="+",
        metavar="ID",
        help="the nodes to enrol (default: 1)",
    )
    parser.add_argument(
        "--device-keys",
        action="store_true",
        help="make no private key for a node: it makes its own at its first boot",
    )
    parser.add_argument(
        "--emulated",
        action="store_true",
        help="also write each node's seed to a file, for Renode; never for a real chip",
    )
    gateway = parser.add_mutually_exclusive_group()
    gateway.add_argument(
        "--gateway-key",
        type=Path,
        metavar="FILE",
        help="add nodes to a gateway in service; FILE holds its answer to `ntru key show`",
    )
    gateway.add_argument(
        "--set",
        default=DEFAULT_SET,
        metavar="NAME",
        help="the parameter set, which the firmware must link (default: %(default)s)",
    )
    parser.add_argument(
        "--force", action="store_true", help="replace existing records; their keys are lost"
    )
    options = parser.parse_args(arguments)
    return cli.explained(lambda: _run(options))


def _run(options: argparse.Namespace) -> int:
    try:
        paths = provision(
            options.directory,
            options.node or [1],
            options.set,
            options.force,
            device_keys=options.device_keys,
            gateway_key=options.gateway_key,
            emulated=options.emulated,
        )
    except FileExistsError as error:
        advice = "Choose another directory, or replace it with --force"
        raise ValueError(f"{error.filename} exists. {advice}") from None
    _report(paths)
    return 0


if __name__ == "__main__":
    sys.exit(main())
