# SPDX-License-Identifier: Apache-2.0
"""Flash one node's records with your own programmer, and keep no copy.

COMMAND is run with {} replaced by an Intel HEX file, which lasts only as long as it runs. For a
chip with no true generator, the file holds a seed that is made at that moment. If COMMAND succeeds,
the node's files in DIR are deleted; if it fails, they stay, and the next try gets another seed.

example:
  ntru flash fleet --node 7 -- pyocd flash --target stm32f072rb {}
  ntru flash fleet --node 8 --firmware zephyr.hex -- nrfjprog --program {} --recover
"""

import argparse
import subprocess
import sys
from pathlib import Path

from ntru import console, secretfiles
from ntru.commands import _target
from ntru.fleet import devices, enrolment, firmwares, images, node_files
from ntru.fleet import folder as fleet
from ntru.keys import keyfiles, records

#: Memory, so that the seed reaches no disk.
_SCRATCH = Path("/dev/shm")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "directory", type=Path, metavar="DIR", help="of `ntru provision` or `./run provision`"
    )
    parser.add_argument("command", nargs="+", metavar="COMMAND", help="after --, and with a {}")
    parser.add_argument("--node", required=True, metavar="ID", help="whose records")
    parser.add_argument(
        "--firmware",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a HEX file to flash with them; may be repeated",
    )
    _target.add_arguments(parser.add_mutually_exclusive_group())


def _check_gateway(directory: Path, record: bytes) -> None:
    """An image can wait through a rotation. It can also be meant for another gateway."""
    held = {keyfiles.read(path).fingerprint for path in enrolment.key_files(directory)}
    if held and records.describe(record)["fingerprint"] not in held:
        console.warn(
            f"the node's gateway key is not in {directory}. If it was retired, the node cannot "
            "join: provision it again with --renew"
        )


def _image(node: int, files: node_files.NodeFiles, options: argparse.Namespace) -> bytes:
    target = _target.given(options) or firmwares.read(options.directory).get(node)
    if target is None:
        raise console.Failure(
            f"{options.directory} does not say which firmware node {node} runs: give --board or "
            "--build"
        )
    for name, address in files.addresses.items():
        if name not in target.partitions or target.partitions[name].address != address:
            raise console.Failure(
                f"{files.paths[0]} was not made for {target.name}. For that, provision the node "
                "again with --renew"
            )
    parts = {name: part for name, part in files.parts.items() if name in target.partitions}
    for name, part in parts.items():
        try:
            if (owner := records.describe(part).get("node")) != node:
                raise ValueError(f"it is that of node {owner}")
        except ValueError as error:
            raise console.Failure(f"node {node}'s {images.LABELS[name]}: {error}") from None
    if files.addresses and not target.partitions.keys() <= {*parts, "seed"}:
        raise console.Failure(f"{files.paths[0]} is cut short: provision it again with --renew")
    _check_gateway(options.directory, parts["record"])
    if "seed" in target.partitions:
        parts["seed"] = images.new_seed()
    console.note(f"node {node}: {images.summary(target)}")
    return images.to_hex(target, images.all_padded(parts), options.firmware)


def run(options: argparse.Namespace) -> None:
    if not any("{}" in word for word in options.command):
        raise console.UsageError("COMMAND needs a {} where the HEX file goes")
    try:
        node = devices.node_id(options.node)
    except ValueError as error:
        raise console.UsageError(str(error)) from None
    with fleet.claimed(options.directory, node) as files:
        image = _image(node, files, options)
        scratch = _SCRATCH if _SCRATCH.is_dir() else options.directory
        with secretfiles.briefly(scratch, image) as path:
            command = [word.replace("{}", str(path)) for word in options.command]
            code = subprocess.run(command, stdout=sys.stderr, check=False).returncode
        if code != 0:
            raise console.Failure(f"{command[0]} ended with {code}; node {node}'s files are kept")
    deleted = list(map(str, files.paths))
    console.result(
        {"node": node, "deleted": deleted}, f"flashed node {node}, and deleted {', '.join(deleted)}"
    )
