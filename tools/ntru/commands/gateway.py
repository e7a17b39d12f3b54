# SPDX-License-Identifier: Apache-2.0
"""Serve nodes over UDP and serial lines, and store their readings.

FOLDER holds the gateway's keys and its enrolment list, as `ntru provision` writes them; changes to
them take effect within a second. Nodes may use sessions or sealed mode. A reading is acknowledged
only once it is on the disk. The gateway runs until Ctrl-C or SIGTERM.

example:
  ntru gateway fleet --web 8080 --jsonl -
  ntru gateway fleet --serial /dev/ttyUSB0 --udp 0.0.0.0:6878 --mqtt mqtts://me@broker.example
"""

import argparse
from contextlib import ExitStack, closing
from pathlib import Path

from ntru import arguments
from ntru.gateway import address, line, server, service
from ntru.gateway.folder import STORE, Folder
from ntru.gateway.hub import Hub
from ntru.gateway.ports import Port, SerialPort, UdpPort

_DEFAULT_UDP = address.Address(address.LOOPBACK, address.UDP_PORT)
_DRAIN_SECONDS = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--db", type=Path, metavar="FILE", help=f"default: FOLDER/{STORE}")
    add = parser.add_argument_group("nodes", "--udp and --serial may be repeated").add_argument
    add(
        "--udp",
        type=address.parse,
        action="append",
        default=[],
        metavar="[HOST:]PORT",
        help=f"on loopback unless HOST is given (default, without --serial: {_DEFAULT_UDP})",
    )
    add("--serial", action="append", default=[], metavar="DEVICE", help="or socket://HOST:PORT")
    add("--baud", type=arguments.baud, default=line.BAUD, help="default: %(default)s")
    add(
        "--udp-mtu",
        type=arguments.mtu,
        default=arguments.UDP_MTU,
        metavar="BYTES",
        help="longer messages to a node go in fragments (default: %(default)s)",
    )
    add(
        "--serial-mtu",
        type=arguments.mtu,
        default=arguments.MTU_MAX,
        metavar="BYTES",
        help="the same on a serial line (default: no fragments)",
    )
    add(
        "--fragment-retry-ms",
        type=arguments.within(int, 1, 0xFFFF),
        default=0,
        metavar="MS",
        help="the least wait before a fragment is offered again (default: it adapts)",
    )
    service.add_arguments(parser)


def _open_ports(options: argparse.Namespace, hub: Hub, stack: ExitStack) -> dict[str, list[Port]]:
    ports: dict[str, list[Port]] = {"udp": [], "serial": []}
    retry = options.fragment_retry_ms
    for each in options.udp or ([] if options.serial else [_DEFAULT_UDP]):
        ports["udp"].append(
            stack.enter_context(closing(UdpPort(hub, each, options.udp_mtu, retry)))
        )
    for each in options.serial:
        port = SerialPort(hub, line.Line(each, options.baud), options.serial_mtu, retry)
        ports["serial"].append(stack.enter_context(closing(port)))
    return ports


def run(options: argparse.Namespace) -> int:
    folder = Folder(options.folder)
    keys, nodes = folder.read()
    with ExitStack() as stack:
        running = stack.enter_context(service.started(options, options.db or folder.path / STORE))
        hub = stack.enter_context(closing(Hub(running.store, running.responder())))
        hub.set_keys(keys)
        hub.set_nodes(nodes)
        ports = _open_ports(options, hub, stack)
        names = {kind: [port.name for port in each] for kind, each in ports.items()}
        places = [*(f"UDP {name}" for name in names["udp"]), *names["serial"]]
        running.ready(
            {"nodes": len(nodes), **names}, f"serving {len(nodes)} nodes on {', '.join(places)}"
        )
        running.take_commands(options)
        nodes.hurry()
        server.serve(running, folder, hub, [*ports["udp"], *ports["serial"]])
        running.drain(_DRAIN_SECONDS)
        running.report()
        return running.exit_code()
