# SPDX-License-Identifier: Apache-2.0
"""Give nodes their keys, and put them on the gateway's enrolment list.

DIR gets the gateway's key and the list, and is what `ntru gateway` takes. Each new node gets
DIR/nodes/node-ID.hex, which `ntru flash` writes to one erased chip, beside the firmware.
Run it again to add nodes or change names. A node that is on the list keeps its keys. DIR remembers
each node's board or build, and its set; a new one starts with ntru_stm32f072b_disco.

The CSV file has a column "id" (decimal or 0x hex), and may have one called "name".

example:
  ntru provision fleet --csv devices.csv --board ntru_stm32f072b_disco
  ntru provision fleet --node 7 --name "Cold room" --serial /dev/ttyACM0
  ntru provision fleet --node 7 --revoke
"""

import argparse
from contextlib import ExitStack
from pathlib import Path

from ntru import arguments, console, keys
from ntru.commands import _files, _target
from ntru.fleet import devices, gatewayshell, images, serialshell
from ntru.fleet import folder as fleet
from ntru.fleet.devices import Device
from ntru.fleet.serialshell import Shell
from ntru.keys import keyfiles, records


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("directory", type=Path, metavar="DIR", help="made if it is missing")
    group = parser.add_argument_group("which nodes")
    which = group.add_mutually_exclusive_group(required=True)
    which.add_argument("--csv", type=Path, metavar="FILE", help="those of a spreadsheet")
    which.add_argument("--node", metavar="ID", help="just this one")
    group.add_argument("--name", metavar="TEXT", help="the name of --node")
    group.add_argument("--encoding", metavar="NAME", help="that of --csv, such as cp1251")
    change = group.add_mutually_exclusive_group()
    change.add_argument(
        "--renew", action="store_true", help="give a listed --node new keys; the old ones end"
    )
    change.add_argument("--revoke", action="store_true", help="shut a listed --node out")

    group = parser.add_argument_group("where their records go")
    where = group.add_mutually_exclusive_group()
    _target.add_arguments(where)
    where.add_argument("--serial", metavar="PORT", help="to the --node that runs samples/factory")
    group.add_argument("--erase", action="store_true", help="with --serial: erase what it holds")

    group = parser.add_argument_group("their gateway (default: the key in DIR, made if need be)")
    group.add_argument(
        "--set",
        type=_files.set_name,
        metavar="NAME",
        help=f"the firmware's set (default: that of --build or DIR, else {keys.DEFAULT_SET})",
    )
    gateway = group.add_mutually_exclusive_group()
    gateway.add_argument("--gateway-key", type=Path, metavar="FILE", help="another's public key")
    gateway.add_argument(
        "--gateway-serial", metavar="PORT", help="a Zephyr gateway's shell, which enrols them"
    )
    group = parser.add_argument_group("serial ports")
    group.add_argument("--baud", type=arguments.baud, default=115200, help="default: %(default)s")
    group.add_argument(
        "--timeout",
        type=arguments.within(float, 0.01, 3600),
        default=15,
        metavar="SECONDS",
        help="for an answer (default: %(default)s)",
    )


def _devices(options: argparse.Namespace) -> list[Device]:
    for option in ("name", "renew", "revoke", "serial"):
        if options.csv and getattr(options, option):
            raise console.UsageError(f"--{option} is for one --node, not for --csv")
    if options.encoding and not options.csv:
        raise console.UsageError("--encoding needs --csv")
    if options.erase and not options.serial:
        raise console.UsageError("--erase needs --serial")
    if options.revoke and options.serial:
        raise console.UsageError("--revoke changes the gateway's list, and takes no --serial")
    if options.csv:
        sheet = devices.read(options.csv, options.encoding)
        for warning in sheet.warnings:
            console.warn(f"{options.csv}: {warning}")
        return sheet.devices
    try:
        return [Device(devices.node_id(options.node), devices.node_name(options.name or ""))]
    except ValueError as error:
        raise console.UsageError(str(error)) from None


def _revoke(book: fleet.Fleet, node: int, gateway: Shell | None) -> None:
    if node not in book.nodes:
        raise console.Failure(f"node {node} is not in {book.list}")
    if gateway:
        serialshell.revoke(gateway, node)
    book.nodes[node] = book.nodes[node]._replace(revoked=True)
    book.save()
    console.result({"revoked": [node], "enrolment": str(book.list)}, f"revoked node {node}")


def _over_serial(
    book: fleet.Fleet, device: Device, key: keys.Key, options: argparse.Namespace
) -> None:
    with serialshell.connect(options.serial, options.baud, options.timeout) as shell:
        blank = serialshell.node_partitions(shell)
        if not all(blank.values()):
            if not options.erase:
                raise console.Failure(
                    f"the node on {options.serial} holds keys or data. --erase destroys them"
                )
            serialshell.erase_node(shell)
        # The factory image cannot tell whether the firmware needs a seed.
        is_shared = "image" in blank
        wanted = images.LABELS if is_shared else blank
        book.nodes[device.node], parts = fleet.new_node(device, key, wanted)
        if is_shared:
            parts = {"image": records.bundled(parts.values())}
        with console.progress("written", sum(map(len, parts.values())), "bytes") as advance:
            serialshell.write_node(shell, parts, advance)


def _to_files(
    book: fleet.Fleet, new: list[Device], key: keys.Key, target: images.Target
) -> dict[int, Path]:
    files = {}
    with console.progress("provisioned", len(new), "nodes") as advance:
        for device in new:
            files[device.node] = book.add_node(device, key, target)
            advance(1)
    return files


def _enrol(book: fleet.Fleet, listed: list[Device], gateway: Shell, renew: bool) -> None:
    """Enrolling a node again changes nothing, so a run that stopped here can be repeated."""
    with console.progress("enrolled", len(listed), "nodes") as advance:
        for node in (book.nodes[device.node] for device in listed):
            try:
                if renew:
                    serialshell.revoke(gateway, node.node)
                if not node.revoked:
                    serialshell.enrol(gateway, node)
            except console.Failure as error:
                advice = "The list is saved: to finish, run this again without --serial"
                raise console.Failure(f"node {node.node}: {error}. {advice}") from None
            advance(1)


def _sort_out(book: fleet.Fleet, listed: list[Device], options: argparse.Namespace) -> list[Device]:
    """Rename the nodes that stay as they are, and return those that need keys."""
    new = []
    for device in listed:
        known = book.nodes.get(device.node)
        name = device.name or (known.name if known else "")
        if known is None and options.renew and not options.gateway_serial:
            raise console.Failure(f"node {device.node} is not in {book.list}: leave out --renew")
        if known is None or options.renew:
            if known:
                book.drop_files(device.node)
            new.append(Device(device.node, name))
        elif options.serial:
            raise console.Failure(f"node {device.node} is enrolled already. --renew ends its keys")
        else:
            book.nodes[device.node] = known._replace(name=name)
            if known.revoked:
                console.warn(f"node {device.node} stays revoked; --node ID --renew lets it back")
    return new


def run(options: argparse.Namespace) -> None:
    listed = _devices(options)
    target = _target.given(options)
    built_for = target.set_name if target else None
    key = keyfiles.read(options.gateway_key) if options.gateway_key else None
    if key and options.set and key.set.name != options.set:
        problem = f"is a key of {key.set.name}, not {options.set}"
        raise console.Failure(f"{options.gateway_key} {problem}")
    if options.revoke and not options.directory.is_dir():
        raise console.Failure(f"{options.directory} is not a fleet's folder")
    with ExitStack() as stack:
        gateway = None
        if options.gateway_serial:
            port = gatewayshell.connect(
                options.gateway_serial, options.baud, options.timeout, options.directory
            )
            gateway = stack.enter_context(port)
        book = stack.enter_context(fleet.opened(options.directory))
        if options.revoke:
            _revoke(book, listed[0].node, gateway)
            return
        new, files = _sort_out(book, listed, options), {}
        first = (new or listed)[0].node
        built_for = built_for or (None if options.set else book.set_for(first))
        set_name = options.set or built_for
        if gateway:
            key = serialshell.gateway_key(gateway, set_name)
        key = (key or book.own_key(set_name)).public()
        if built_for not in (None, key.set.name):
            console.warn(f"the firmware's set is {built_for}; it must link {key.set.name} too")
        if options.serial:
            _over_serial(book, new[0], key, options)
        elif new:
            target = target or book.target_for(first, key.set.name)
            files = _to_files(book, new, key, target)
        if new and book.nodes[new[0].node].public_key is None:
            console.warn(f"the board has no {images.LABELS['keys']}, so this is for sealed mode")
        saved, enrolled = book.save(), book.active()
        if gateway:
            _enrol(book, listed, gateway, options.renew)

    facts = {
        "set": key.set.name,
        "gateway_fingerprint": key.fingerprint,
        "firmware": target.name if target and files else None,
        "gateway_files": list(map(str, saved)),
        "added": [
            {"node": node, "name": name, "file": str(files[node]) if files else None}
            for node, name in new
        ],
        "kept": len(listed) - len(new),
        "enrolled": enrolled,
    }
    lines = [f"{files.get(node, f'node {node}')}  {name}".rstrip() for node, name in new[:20]]
    lines += [f"... and {len(new) - 20:,} more"] * (len(new) > 20)
    if target and files:
        lines.append(f"for {images.summary(target)}")
        seed = ", which adds the seed that this chip needs" * ("seed" in target.partitions)
        run = "run each with zephyr.exe --flash=FILE"
        lines.append(run if target.simulated else f"flash each with `ntru flash`{seed}")
    lines.append(
        f"{len(new):,} provisioned, {facts['kept']:,} kept; {facts['enrolled']:,} enrolled in "
        f"{book.list}, for the {key.set.name} key {key.fingerprint[:8]}"
    )
    console.result(facts, "\n".join(lines))
