# SPDX-License-Identifier: Apache-2.0
"""ntru provision, to files."""

import errno
import fcntl
import os
import pty
import re
import shutil
from pathlib import Path

import pytest

from ntru.fleet import enrolment, images, node_files
from ntru.fleet import provision as raw
from ntru.gateway.folder import Folder
from ntru.keys import keyfiles
from ntru.simulate import fleet_files
from scripts.emulators.host import link, session
from scripts.env import ROOT
from tests.host.tools import fake_builds

LIST = Path("fleet/enrolment.jsonl")
NRF = "ntru_nrf52840dk"
SMALL = ("--set", "ees401ep2")


def provision(ntru, rows, *options):
    Path("devices.csv").write_text(f"id,name\n{rows}")
    return ntru("provision", "fleet", "--csv", "devices.csv", "--json", *options)


def files():
    return {str(path): path.read_bytes() for path in Path("fleet").rglob("*") if path.is_file()}


def flashed(node, board=images.DEFAULT_BOARD):
    found = dict(images.segments(Path(f"fleet/nodes/node-{node}.hex").read_bytes()))
    places = images.BOARDS[board].partitions
    parts = {name: found.pop(places[name].address) for name in ("record", "keys")}
    assert not found
    return parts


def joins(parts, key="fleet/gateway.key"):
    """Whether a node with these records gets a reading through to the folder's gateway."""
    listed = [each for each in enrolment.read(LIST) if not each.revoked]
    known = {each.node: session.Enrolment(each.secret, each.public_key) for each in listed}
    gateway = session.Gateway([keyfiles.read_private(Path(key)).blob], known)
    length = int.from_bytes(parts["keys"][8:12], "big")
    node = session.Node(parts["record"], parts["keys"][16 : 12 + length])
    node.readings.append(b"21.5")
    for _ in range(3):
        for answer in [each for message in node.poll() for each in gateway.receive(message)]:
            node.receive(answer)
    return [payload for _, payload in gateway.delivered] == [b"21.5"]


@pytest.mark.parametrize("name", ["ees743ep1", "sntrup761"])
@pytest.mark.parametrize("board", [images.DEFAULT_BOARD, NRF])
def test_each_node_joins(ntru, board, name):
    facts = provision(ntru, '1,"=A1, ""<b>"""\n0xFFFFFFFF,\n', "--board", board, "--set", name).json
    assert [(each["node"], each["name"]) for each in facts["added"]] == [
        each[:2] for each in enrolment.read(LIST)
    ]
    assert facts["added"][0]["name"] == '=A1, "<b>"'
    for node in (1, 0xFFFFFFFF):
        assert joins(flashed(node, board))
    records = [part for node in (1, 0xFFFFFFFF) for part in flashed(node, board).values()]
    assert len({record[16:48] for record in records}) == len(records)
    secret = {name for name in files() if os.stat(name).st_mode & 0o777 == 0o600}
    assert files().keys() - secret <= {"fleet/gateway.pub"}

    shown = ntru("inspect", "fleet/nodes/node-1.hex", "--json").json["records"]
    assert facts["gateway_fingerprint"] in [each.get("fingerprint") for each in shown]
    assert ntru("inspect", LIST, "--json").json["nodes"] == 2
    sealed = link.Node(flashed(1, board)["record"]).send(b"x")
    assert link.Gateway(Path("fleet/gateway.bin").read_bytes()).receive(sealed) == (1, b"x")


def test_a_second_run_adds_and_renames_and_keeps_every_key(ntru):
    provision(ntru, "1,old\n2,unlisted\n", *SMALL)
    first, before = flashed(1), files()
    os.remove("fleet/nodes/node-1.hex")
    facts = provision(ntru, "1,new\n3,third\n").json
    assert (facts["set"], facts["kept"], facts["enrolled"]) == ("ees401ep2", 1, 3)
    assert [each.name for each in enrolment.read(LIST)] == ["new", "unlisted", "third"]
    assert joins(first) and joins(flashed(3))
    assert "fleet/nodes/node-1.hex" not in files()
    for name in ("fleet/gateway.key", "fleet/nodes/node-2.hex"):
        assert files()[name] == before[name]


def test_revoking_and_renewing(ntru):
    provision(ntru, "1,kept\n", *SMALL)
    first = flashed(1)
    assert ntru("provision", "fleet", "--node", 2, "--revoke").code == 1
    assert "node 2 is not in" in ntru("provision", "fleet", "--node", 2, "--renew").err
    assert ntru("provision", "fleet", "--node", 1, "--revoke").code == 0
    assert "stays revoked" in provision(ntru, "1,kept\n").err
    assert not joins(first)
    assert first["record"][16:48] not in Path("fleet/gateway.keys.bin").read_bytes()
    assert ntru("provision", "fleet", "--node", 1, "--renew").code == 0
    assert joins(flashed(1)) and not joins(first)
    assert enrolment.read(LIST)[0].name == "kept"


def test_new_nodes_get_the_newest_key_of_their_set(ntru):
    provision(ntru, "1,\n", *SMALL)
    ntru("keygen", "fleet/gateway.2.key", *SMALL)
    provision(ntru, "2,\n")
    provision(ntru, "3,\n", "--set", "sntrup653")
    assert joins(flashed(2), "fleet/gateway.2.key")
    assert joins(flashed(3), "fleet/gateway-sntrup653.key")
    assert "fleet/gateway.keys.bin" not in files()
    assert "keys of ees401ep2 and sntrup653: give --set" in provision(ntru, "4,\n").err


def test_the_fleet_remembers_each_nodes_firmware_and_says_which(ntru):
    def run(*options):
        return ntru("provision", "fleet", "--node", *options)

    run(7, "--board", NRF, *SMALL)
    os.remove("fleet/nodes/node-7.hex")
    for node, *more in ((8,), (7, "--renew")):
        out = run(node, *more).out.decode()
        assert f"for {NRF} (record at 0x000FC000" in out and "ees401ep2 key" in out
        assert joins(flashed(node, NRF))

    run(9, "--board", images.DEFAULT_BOARD, "--set", "sntrup653")
    assert run(7, "--renew").code == run(9, "--renew").code == run(10, *SMALL).code == 0
    assert joins(flashed(7, NRF)) and joins(flashed(10, NRF))
    assert joins(flashed(9), "fleet/gateway-sntrup653.key")
    run(11, "--board", images.DEFAULT_BOARD, *SMALL)
    assert f"nodes of {NRF} and of {images.DEFAULT_BOARD}: give --board" in run(12, *SMALL).err


def test_a_build_is_remembered_after_it_is_gone(ntru):
    settings = ["NTRU_SET_EES401EP2=y"]
    fake_builds.image(Path("build"), settings, 0x1000000, ntru_provision_partition=(0x400, 4096))
    ntru("provision", "fleet", "--node", 1, "--build", "build")
    shutil.rmtree("build")
    facts = provision(ntru, "2,\n").json
    assert (facts["firmware"], facts["set"]) == ("the build in build", "ees401ep2")
    assert images.segments(Path("fleet/nodes/node-2.hex").read_bytes())[0][0] == 0x1000400


def test_a_folder_that_does_not_say_its_firmware_is_not_guessed_at(ntru):
    provision(ntru, "1,\n", "--board", NRF, *SMALL)
    os.remove("fleet/firmware.json")
    assert provision(ntru, "2,\n").json["firmware"] == NRF  # by the image that waits there
    os.remove("fleet/firmware.json")
    shutil.rmtree("fleet/nodes")
    assert "give --board or --build" in provision(ntru, "3,\n").err
    assert provision(ntru, "1,renamed\n").code == 0
    Path("fleet/firmware.json").write_text("[]")
    assert "firmware.json is damaged" in provision(ntru, "3,\n").err


def test_a_real_node_joins_a_simulated_fleet(ntru):
    fleet_files.create(Path("fleet"), range(1, 3), ["ees401ep2"])
    assert provision(ntru, "9,\n").json["firmware"] == images.DEFAULT_BOARD
    assert joins(flashed(9), "fleet/gateway-ees401ep2.key")


@pytest.mark.parametrize("made_in", ["fleet", "elsewhere"])
def test_a_retired_key_is_in_no_file(ntru, made_in):
    provision(ntru, "1,\n", *SMALL)
    old = keyfiles.read(Path("fleet/gateway.key"))
    assert sum(old.blob in content for content in files().values()) == 2
    os.makedirs(made_in, exist_ok=True)
    ntru("keygen", f"{made_in}/gateway.2.key", *SMALL)
    os.rename(f"{made_in}/gateway.2.key", "fleet/gateway.2.key")
    os.remove("fleet/gateway.key")
    if made_in == "elsewhere":
        Folder(Path("fleet")).read()
    assert not [name for name, content in files().items() if old.public().blob in content]
    assert not [name for name, content in files().items() if old.blob in content]
    new = keyfiles.read(Path("fleet/gateway.2.key"))
    assert keyfiles.read(Path("fleet/gateway.pub")).blob == new.public().blob


@pytest.mark.parametrize("count", [2, 65])
def test_a_folder_of_raw_records_is_a_fleet_too(ntru, count):
    raw.provision("fleet", range(count), "ees401ep2", emulated=False)
    parts = node_files.read(Path("fleet"), 1).parts
    served = Folder(Path("fleet")).read()
    assert provision(ntru, "1,one\n99,\n", "--board", NRF).json["enrolled"] == count + 1
    assert joins(parts) and joins(flashed(99, NRF))
    own, nodes = Folder(Path("fleet")).read()
    assert (own, nodes[0]) == (served[0], served[1][0])
    with pytest.raises(ValueError, match="has a gateway already"):
        raw.provision("fleet", force=True)


def test_inspect_checks_every_record_of_a_key_store(ntru):
    provision(ntru, "1,\n2,\n", *SMALL)
    image = Path("fleet/gateway.keys.bin")
    shown = ntru("inspect", image, "--json").json["records"]
    assert [each.get("node") for each in shown] == [None, 1, 2]
    spoilt = bytearray(image.read_bytes())
    spoilt[0x2020] ^= 1
    image.write_bytes(spoilt)
    ran = ntru("inspect", image)
    assert ran.code == 1 and "at 0x00002000: the record is damaged" in ran.err


def test_a_gateway_whose_private_key_is_elsewhere(ntru):
    ntru("keygen", "theirs", *SMALL)
    ntru("pubkey", "theirs", "-o", "theirs.der")
    provision(ntru, "1,\n", "--gateway-key", "theirs.der")
    assert sorted(files()) == [
        f"fleet/{name}"
        for name in (
            "enrolment.db",
            "enrolment.jsonl",
            "firmware.json",
            "nodes/node-1.hex",
        )
    ]
    assert joins(flashed(1), "theirs")
    assert "has no gateway.key" in provision(ntru, "2,\n").err


def test_a_zephyr_gateways_image_is_never_stale(ntru):
    provision(ntru, "".join(f"{node},\n" for node in range(64)), *SMALL)
    assert Path("fleet/gateway.keys.bin").read_bytes().count(b"NTRP\1\7") == 64
    assert "fleet/gateway.keys.bin" not in provision(ntru, "64,\n").json["gateway_files"]
    assert "fleet/gateway.keys.bin" not in files()


def test_a_run_that_fails_changes_nothing(ntru, monkeypatch):
    provision(ntru, "1,\n", *SMALL)
    Path("fleet/nodes/node-9.hex").write_text("someone's")
    before, room = files(), iter([True, True, False])
    assert "line 3" in provision(ntru, "2,\nx,\n").err
    assert "node-9.hex exists" in provision(ntru, "2,\n9,\n").err
    assert "too large" in provision(ntru, "2,\n", "--set", "ees1499ep1").err
    assert provision(ntru, "2,\n", "--renew").code == 2

    def fsync(_descriptor):
        if not next(room):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    assert "No space left" in provision(ntru, "2,\n3,\n").err
    assert files() == before


def test_a_silent_port_enrols_nobody(ntru):
    ours, theirs = pty.openpty()
    try:
        ran = ntru(
            "provision", "fleet", "--node=1", "--serial", os.ttyname(theirs), "--timeout=0.2"
        )
    finally:
        os.close(ours)
        os.close(theirs)
    assert ran.code == 1 and "did not answer `factory status`" in ran.err
    assert files() == {}


def test_a_port_that_cannot_be_used_is_named(ntru):
    def refusal(port):
        return ntru("provision", "fleet", "--node=1", "--serial", port).err

    Path("file").touch()
    assert "gone: No such file" in refusal("gone")
    assert "file is not a serial port" in refusal("file")
    ours, theirs = pty.openpty()
    fcntl.flock(theirs, fcntl.LOCK_EX)
    assert "another program has it open" in refusal(os.ttyname(theirs))
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: "", "is cut short"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "line 1: .* upgrade"),
        (lambda text: text[:-20], "is cut short"),
        (lambda text: text.replace(",", "", 2), "line 1: not JSON"),
        (lambda text: text.replace("revoked", "revokd"), "no field 'revokd'"),
        (lambda text: text.replace("false", '"no"'), "true or false"),
        (lambda text: text.replace('"secret": "', '"secret": "00'), "32 bytes"),
        (lambda text: text + text.splitlines()[1], "line 4: node 1 is listed twice"),
    ],
)
def test_a_damaged_list_is_left_alone(ntru, spoil, cause):
    provision(ntru, "1,\n", *SMALL)
    LIST.write_text(spoil(LIST.read_text()))
    Path("fleet/enrolment.db").unlink()
    before = files()
    assert re.search(cause, provision(ntru, "2,\n").err)
    assert files() == before


def test_a_list_that_an_editor_saved(ntru):
    provision(ntru, "1,Küche\n", *SMALL)
    before = enrolment.read(LIST)
    LIST.write_text(LIST.read_text() + "\n", encoding="utf-8-sig", newline="\r\n")
    assert enrolment.read(LIST) == before


@pytest.mark.parametrize(("board", "base"), [*zip(images.BOARDS, (0x08000000, 0, 0), strict=True)])
def test_the_addresses_are_the_devicetrees(board, base):
    sources = [*(ROOT / "boards/ntru" / board).glob("*.dts")]
    sources += (ROOT / "samples").glob(f"*_node/boards/{board}.overlay")
    tree, found = "".join(path.read_text() for path in sources), {}
    for name, label in [*images.LABELS.items(), ("record", images.SHARED), ("keys", images.SHARED)]:
        if reg := re.search(rf"{label}: [^}}]*reg = <(\w+) DT_SIZE_K\((\d+)\)>", tree):
            found[name] = (base + int(reg[1], 16), 1024 * int(reg[2]))
    assert images.BOARDS[board].partitions == found
