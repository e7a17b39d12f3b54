# SPDX-License-Identifier: Apache-2.0
"""Make a fresh gateway key and enrolment secrets, and write them as records to flash.

Every file is secret. `ntru flash` writes a node's files to one chip, with a fresh seed if it needs
one. docs/reference/keys.md tells which file goes where.

example: ./run provision keys --node 1 2
"""

import argparse
import re
import secrets
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ntru import keys, secretfiles
from ntru.fleet import enrolment
from ntru.keys import keystore, records
from ntru.native import BuildError, core

DEFAULT_SET = keys.DEFAULT_SET
GATEWAY_KEYS = "gateway.keys.bin"


@dataclass(frozen=True)
class Provisioned:
    """The files that were written. Those of the nodes are by node id."""

    gateway: Path
    nodes: dict[int, Path]
    seeds: dict[int, Path]
    #: Every file, those for sessions too.
    written: list[Path] = field(default_factory=list)


def provision(
    directory: Path | str,
    nodes: Sequence[int] = (1,),
    set_name: str = DEFAULT_SET,
    force: bool = False,
    *,
    device_keys: bool = False,
    gateway_key: Path | None = None,
    emulated: bool = True,
) -> Provisioned:
    """Provision a new gateway and its nodes. Only with `force` does it replace files.

    With `device_keys`, each node is to make its own key. With `gateway_key`, a file that holds the
    public key of a gateway in service, only the nodes' files are written, for that key's set.
    Only `emulated` nodes get their seeds in files, since a file can be flashed twice.
    """
    if not 1 <= len(nodes) <= (most := core.lib.NTRU_PROVISION_NODES_MAX):
        raise ValueError(f"a gateway takes 1 to {most} nodes, not {len(nodes)}")
    commonest, count = Counter(nodes).most_common(1)[0]
    if count > 1:
        raise ValueError(f"node {commonest} is listed more than once")

    directory = Path(directory)
    if gateway_key is None and (directory / enrolment.FILE).exists():
        raise ValueError(f"{directory} has a gateway already: add to it with `ntru provision`")
    paths = Provisioned(
        directory / "gateway.bin",
        {node: directory / f"node-{node}.bin" for node in nodes},
        {node: directory / f"node-{node}.seed.bin" for node in nodes if emulated},
    )
    enrolled = {node: secrets.token_bytes(records.SECRET_SIZE) for node in nodes}
    files: dict[str, bytes] = {}
    if gateway_key is None:
        key = records.private_key(set_name)
        public_key = keystore.public_half(key)
        files[paths.gateway.name] = records.gateway(key, enrolled)
    else:
        public_key, set_name = keystore.read_public_key(gateway_key)

    known = {}
    for node, secret in enrolled.items():
        files[paths.nodes[node].name] = keystore.node_record(node, secret, public_key)
        if emulated:
            files[paths.seeds[node].name] = records.seed(secrets.token_bytes(records.SECRET_SIZE))
        node_public_key = None
        if not device_keys:
            node_key = records.private_key(set_name)
            node_public_key = keystore.public_half(node_key)
            files[f"node-{node}.key.bin"] = keystore.node_image(node, node_key)
            known[node] = (secret, node_public_key)
        files[f"node-{node}.enrol.txt"] = keystore.enrol_line(node, secret, node_public_key)
    if gateway_key is None and len(known) <= keystore.GATEWAY_NODES:
        files[GATEWAY_KEYS] = keystore.gateway_image(key, known)

    secretfiles.write(directory, files, force)
    paths.written.extend(directory / name for name in files)
    return paths


def _node_id(text: str) -> int:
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
    if directory / GATEWAY_KEYS not in paths.written:
        problem = f"sessions take at most {keystore.GATEWAY_NODES} nodes"
        print(f"warning: {problem}, so this gateway is for sealed mode only", file=sys.stderr)
    older = {*directory.glob("node-*.bin"), *directory.glob(GATEWAY_KEYS)}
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
        problem = f"{error.filename} exists. Choose another directory, or replace it with --force"
    except OSError as error:
        problem = f"{error.filename or options.directory}: {error.strerror}"
    except ValueError as error:
        problem = str(error)
    except BuildError as error:
        problem = f"cannot build the core, which needs a C compiler:\n{error}"
    else:
        _report(paths)
        return 0
    print(f"error: {problem}", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())
