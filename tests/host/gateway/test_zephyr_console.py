# SPDX-License-Identifier: Apache-2.0
"""The gateway sample's real image in Renode, with the real `ntru bridge` and `ntru manage`."""

import base64
import os
import re
from contextlib import contextmanager

import pytest

from ntru import cli
from ntru.builds import Build
from ntru.fleet import backups
from ntru.fleet.provision import provision
from ntru.gateway.reader import Reader
from scripts.demo import in_renode
from scripts.emulators.processes import ntru
from scripts.env import ROOT
from tests.host.deploy.desk import BUTTON, PATIENCE, desk_in
from tests.host.gateway.cable import cable_to
from tests.host.gateway.plain_backup import plain_backup

pytestmark = [pytest.mark.zephyr, pytest.mark.full, pytest.mark.timeout(1800)]

THIRD_UART = "third: UART.NS16550 @ sysbus 0x40030000 { wideRegisters: true; -> nvic@45 }"


@contextmanager
def boards(folder, uart="uart0", options=()):
    """A node and its gateway, in a Renode that keeps to the clock. A cable leads from `uart`."""
    builds = {
        "sensor_node": in_renode.build("sensor_node", dict(os.environ), False),
        "gateway": in_renode.build("gateway", dict(os.environ), False, options=options),
    }
    with desk_in(folder) as desk:
        for sample, build in builds.items():
            (folder / f"{sample}.elf").symlink_to(build / "zephyr.elf")
        provision(folder / "keys")
        (folder / "nothing.resc").write_text("")
        (folder / "both.resc").write_text(
            f"""{in_renode.SETUP}
emulation SetGlobalAdvanceImmediately false
sysbus.i2c1.sensor Temperature 21.5
mach set "gateway"
machine LoadPlatformDescriptionFromString "{THIRD_UART}"
emulation CreateUartPtyTerminal "port" $CWD/port
connector Connect sysbus.{uart} port
$global.host=@nothing.resc
{in_renode.LOAD_KEYS}"""
        )
        desk.order("include @both.resc")
        with cable_to(folder / "port") as cable:
            desk.order("start")
            yield desk, cable


def erase(desk, machine, flash, *labels):
    image = (desk.folder / f"{machine.replace('node', 'sensor_node')}.elf").resolve().parents[1]
    commands = ["pause", f'mach set "{machine}"']
    for label in labels:
        offset, size, _ = Build(image).partition(label)
        (desk.folder / f"{label}.bin").write_bytes(b"\xff" * size)
        commands.append(f"sysbus LoadBinary @{label}.bin {flash + offset}")
    desk.order(*commands, "machine Reset", "start")


def printed(cable, seq):
    return cable.heard.count(f'{{"n":"seq","v":{seq}}}'.encode())


def test_a_restart_of_the_bridge_a_dropped_byte_and_an_erased_node_lose_nothing(tmp_path):
    store = tmp_path / "db"
    with boards(tmp_path / "desk") as (desk, cable):

        def taken():
            first_life = re.split(r"node 1, boot", desk.log("node"))[1]
            return 1 + max(map(int, re.findall(r"reading (\d+):", first_life)))

        def acknowledged():
            return int(re.findall(rb"accepted=(\d+)\s", cable.heard)[-1])

        desk.wait_until(lambda: printed(cable, 0) >= 2)
        assert re.search(rb"gateway ready: .* checked\r\n", cable.heard)

        with ntru("bridge", cable.port, "--db", store), Reader(store) as reader:
            cable.drop_after = b'"Cel","v":21'
            desk.wait_until(lambda: reader.totals()["rejects"].get("damaged_line"))
            desk.wait_until(lambda: acknowledged() == taken())
        before = taken()
        desk.wait_until(lambda: printed(cable, before) >= 2)

        with ntru("bridge", cable.port, "--db", store), Reader(store) as reader:
            desk.wait_until(lambda: acknowledged() == taken())
            erase(desk, "node", 0x08000000, "storage_partition")
            seen = len(cable.heard)
            desk.wait_until(lambda: [it.seq for it in reader.history(1)].count(1) == 2)
            stored = reader.history(1)

    # Every reading that the node took before the erasure, and then its first ones again.
    assert [it.seq for it in stored][: taken() + 2] == [*range(taken()), 0, 1]
    assert {it.values["temperature"] for it in stored} == {21.5}
    sessions = re.findall(rb'"session":"(\d+-[0-9a-f]{8})","record":\d+', cable.heard)
    assert len(sessions) == cable.heard.count(b"[{") and sessions[0] != sessions[-1]
    assert b'"anew":true' in cable.heard[seen:] and b"anew" not in cable.heard[:seen]


def test_readings_on_a_uart_of_their_own_wait_for_the_bridge_too(tmp_path):
    overlay = f"-DEXTRA_DTC_OVERLAY_FILE={ROOT}/tests/host/gateway/third_uart.overlay"
    with boards(tmp_path / "desk", "third", [overlay]) as (desk, cable):
        desk.wait_until(lambda: printed(cable, 0) >= 2)
        assert re.search(rb"gateway ready: .* checked\n", cable.heard)
        with ntru("bridge", cable.port, "--db", tmp_path / "db"), Reader(tmp_path / "db") as reader:
            desk.wait_until(lambda: reader.totals()["readings"] >= 2)
            assert [it.seq for it in reader.history(1)][:2] == [0, 1]
        assert "[{" not in desk.log("gateway")


def test_a_gateway_is_managed_and_replaced_with_no_secret_on_the_wire(tmp_path, capsys):
    with boards(tmp_path / "desk") as (desk, cable):
        keys, backup = desk.folder / "keys", tmp_path / "gateway.backup"

        def manage(*words, code=0):
            arguments = ["manage", cable.port, *words, "--timeout", PATIENCE]
            assert cli.main(list(map(str, arguments))) == code, capsys.readouterr()
            return "".join(capsys.readouterr())

        desk.wait_until(lambda: b"gateway ready" in cable.heard)
        (tmp_path / "shown.txt").write_text(manage("--key", keys, "key", "show"))
        provision(tmp_path / "more", [2], gateway_key=tmp_path / "shown.txt")
        enrolment = tmp_path / "more/node-2.enrol.txt"
        assert "enrolled node 2" in manage("--key", keys, "enrol", enrolment)
        assert "made key 2" in manage("--key", keys, "key", "rotate", "--backup", backup)
        assert backup.stat().st_mode & 0o777 == 0o600
        assert "shut you out" in manage("--key", keys, "key", "retire", 1, "force", code=1)
        assert "retired key 1" in manage("--key", backup, "key", "retire", 1, "force")
        assert "none of these keys" in manage("--key", keys, "node", "revoke", 2, code=1)
        assert "no such node" in manage("--key", backup, "node", "revoke", 9, code=1)
        cable.drop_after = b"sealed: "
        assert "damaged or forged" in manage("--key", backup, "node", "list", code=1)

        # A blank chip takes a backup as a terminal saved it, and gives the same one back.
        erase(desk, "gateway", 0, "ntru_keys_partition", "storage_partition")
        desk.wait_until(lambda: b"no key yet" in cable.heard)
        desk.order(f"include @{BUTTON}")
        (old := tmp_path / "old.txt").write_text(plain_backup(keys))
        assert "Press button 1" in manage("restore", old, "--backup", tmp_path / "new.txt")
        assert (tmp_path / "new.txt").read_text() == old.read_text()
        seen = len(cable.heard)
        desk.wait_until(lambda: b"[{" in cable.heard[seen:])

        secret = enrolment.read_text().split()[4].encode()
        with open(cable.port, "wb", buffering=0) as port:
            typed, seen = cable.typed, len(cable.heard)
            port.write(enrolment.read_bytes() + secret + b"\rntru backup\r")
            desk.wait_until(lambda: cable.heard[seen:].count(b"this needs a login") == 2)

    tails = [base64.b64encode(record)[-48:-8] for record in backups.read_backup(backup)]
    assert not any(each in typed + cable.heard for each in (secret, *tails))
    config = (desk.folder / "gateway.elf").resolve().with_name(".config").read_text()
    shells = set(re.findall(r"CONFIG_(\w+)_SHELL=y", config))
    assert shells == {"NTRU", "NTRU_KEYRING"}
