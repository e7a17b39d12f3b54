# SPDX-License-Identifier: Apache-2.0
"""The provisioning command, as a user runs it."""

import base64
import errno
import os
import stat

import pytest

from ntru.fleet import provision
from ntru.keys import records
from scripts import provision as verb
from scripts.emulators.host import link, session


def run(*arguments):
    try:
        return verb.main([str(each) for each in arguments])
    except SystemExit as leaving:
        return leaving.code


def contents(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def test_each_node_reaches_its_gateway(tmp_path, capsys):
    keys = tmp_path / "new folder" / "clés"
    assert run(keys, "--node", "010", "0xFFFFFFFF", "--node", "0", "--set", "EES443EP1") == 0
    assert sorted(capsys.readouterr().out.splitlines()) == sorted(map(str, keys.iterdir()))
    gateway = link.Gateway((keys / "gateway.bin").read_bytes())
    for node in (10, 0xFFFFFFFF, 0):
        message = link.Node((keys / f"node-{node}.bin").read_bytes()).send(b"hello")
        assert len(message) == 48 + 610 + 5
        assert gateway.receive(message) == (node, b"hello")


def test_everything_is_fresh_and_private(tmp_path):
    runs = [provision.provision(tmp_path / name, [1, 2]) for name in "ab"]
    files = [path for each in runs for path in (*each.nodes.values(), *each.seeds.values())]
    assert len({path.read_bytes()[16:48] for path in files}) == 8
    assert runs[0].nodes[1].read_bytes()[48:-4] != runs[1].nodes[1].read_bytes()[48:-4]
    assert {stat.S_IMODE(path.stat().st_mode) for path in (*files, runs[0].gateway)} == {0o600}
    assert stat.S_IMODE((tmp_path / "a").stat().st_mode) == 0o700


def test_only_emulated_nodes_have_a_seed_in_a_file(tmp_path):
    assert run(tmp_path / "real") == run(tmp_path / "emulated", "--emulated") == 0
    assert contents(tmp_path / "emulated").keys() - contents(tmp_path / "real").keys() == {
        "node-1.seed.bin"
    }
    assert not any(b"NTRP\1\2" in each for each in contents(tmp_path / "real").values())


def test_keys_are_replaced_only_by_force(tmp_path, capsys):
    assert run(tmp_path) == 0
    before = contents(tmp_path)
    assert run(tmp_path, "--node", 5) == 1
    assert "gateway.bin exists" in capsys.readouterr().err
    assert contents(tmp_path) == before
    assert run(tmp_path, "--force") == 0
    after = contents(tmp_path)
    assert after.keys() == before.keys()
    assert not after.items() & before.items()


def test_force_names_the_records_that_it_strands(tmp_path, capsys):
    assert run(tmp_path, "--node", 1, 2) == 0
    assert run(tmp_path, "--node", 1, "--force") == 0
    assert "node-2.bin" in capsys.readouterr().err
    assert (tmp_path / "node-2.bin").exists()


def test_a_full_disk_loses_no_key(tmp_path, monkeypatch, capsys):
    assert run(tmp_path) == 0
    before, room = contents(tmp_path), iter([True, True, False])

    def fsync(_descriptor):
        if not next(room):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    assert run(tmp_path, "--force") == 1
    assert "No space left" in capsys.readouterr().err
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--node", "1", "0x1"], "node 1 is listed more than once"),
        (["--node", "4294967296"], "outside 0 to 4294967295"),
        (["--node", "-1"], "not a 32-bit number"),
        (["--node", "1,2"], "not a 32-bit number"),
        (["--node", "../1"], "not a 32-bit number"),
        (["--node", *range(801)], "1 to 800 nodes"),
        (["--set", "ees999ep1"], "ees743ep1"),
    ],
)
def test_bad_arguments_are_named_and_write_nothing(tmp_path, capsys, arguments, cause):
    assert run(tmp_path / "keys", *arguments) in (1, 2)
    assert cause in capsys.readouterr().err
    assert contents(tmp_path) == {}


def test_a_file_is_not_a_directory(tmp_path, capsys):
    (tmp_path / "keys").write_bytes(b"notes")
    assert run(tmp_path / "keys", "--force") == 1
    assert "Not a directory" in capsys.readouterr().err
    assert contents(tmp_path) == {"keys": b"notes"}


def test_a_failing_generator_is_not_swallowed():
    def broken(_count):
        raise TimeoutError

    record = records.node(1, bytes(32), records.private_key("ees401ep2"))
    with pytest.raises(TimeoutError):
        link.Node(record, random=broken).send(b"")
    with pytest.raises(ValueError, match="length"):
        link.Node(record, random=lambda _count: b"short").send(b"")


def shown_key(set_name="ees401ep2"):
    key = session.public_key(records.private_key(set_name))
    return key, base64.b64encode(key).decode()


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: f"\ufeffntru key show\r\npublic key: {text}\r\ntotals: 1\r\n".encode(),
        lambda text: f"public key: {text}\r\n".encode("utf-16"),
        lambda text: "\n".join(text[at : at + 76] for at in range(0, len(text), 76)).encode(),
    ],
)
def test_a_node_is_added_to_a_gateway_in_service(tmp_path, save):
    key, text = shown_key()
    (tmp_path / "key.txt").write_bytes(save(text))
    assert run(tmp_path / "new", "--node", 9, "--gateway-key", tmp_path / "key.txt") == 0
    files = contents(tmp_path / "new")
    assert set(files) == {"node-9.bin", "node-9.key.bin", "node-9.enrol.txt"}
    assert files["node-9.bin"][48:-4] == key
    assert len(link.Node(files["node-9.bin"]).send(b"")) == 48 + 552
    *command, secret, public_key = files["node-9.enrol.txt"].decode().split()
    assert command == ["ntru", "node", "enrol", "9"]
    assert bytes.fromhex(secret) == files["node-9.bin"][16:48]
    image = files["node-9.key.bin"]
    assert base64.b64decode(public_key) == session.public_key(image[16 : 16 + 607])
    assert image[16 + 607 + 4 :] == b"\xff" * (6144 - 627)


@pytest.mark.parametrize("spoil", [lambda text: text[:-8], lambda _: "", lambda text: text * 99])
def test_a_gateway_key_that_is_not_one(tmp_path, capsys, spoil):
    (tmp_path / "key.txt").write_text(spoil(shown_key()[1]))
    assert run(tmp_path / "new", "--gateway-key", tmp_path / "key.txt") == 1
    assert "does not hold a whole public key" in capsys.readouterr().err
    assert not (tmp_path / "new").exists()


def test_device_keys_are_not_made_at_the_factory(tmp_path):
    assert run(tmp_path, "--device-keys") == 0
    files = contents(tmp_path)
    assert "node-1.key.bin" not in files
    assert len(files["node-1.enrol.txt"].split()) == 5
    assert files["gateway.keys.bin"].count(b"NTRP") == 1


@pytest.mark.parametrize("count", [64, 65])
def test_sessions_take_64_nodes(tmp_path, capsys, count):
    assert run(tmp_path, "--set", "ees401ep2", "--node", *range(count)) == 0
    assert (tmp_path / "gateway.keys.bin").exists() == (count == 64)
    assert ("sealed mode only" in capsys.readouterr().err) == (count == 65)
