# SPDX-License-Identifier: Apache-2.0
"""ntru update, given what it cannot use, and on a port that garbles replies."""

import os
import stat
import struct
import threading
from contextlib import suppress

import cbor2
import pytest
from intelhex import IntelHex
from smp import packet

from ntru import cli
from ntru.console import Failure
from ntru.fleet.provision import provision
from ntru.update import smp_device
from scripts.demo import with_update
from tests.host.tools import fake_builds

IMAGE = (
    struct.pack("<IIHHIIBBHII", 0x96F3B83D, 0, 32, 0, 4, 0, 1, 1, 0, 0, 0)
    + b"code"
    + struct.pack("<HHHH", 0x6907, 44, 0x10, 32)
    + bytes(32)
    + struct.pack("<HH", 0x22, 0)
)


def complaint(capsys, *arguments):
    assert cli.main(["update", *map(str, arguments)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    return line


@pytest.fixture
def port():
    """The far end's descriptor, and the near end's name."""
    far, near = os.openpty()
    yield far, os.ttyname(near)
    os.close(near)
    os.close(far)


def test_a_key_is_private_and_never_replaced(tmp_path, capsys):
    file = tmp_path / "new folder/signing.pem"
    assert cli.main(["update", "key", str(file)]) == 0
    first = file.read_bytes()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "exists" in complaint(capsys, "key", file)
    assert file.read_bytes() == first


@pytest.mark.parametrize("content", [b"", bytes(600), b"\x7fELF" * 99, IMAGE[:40], IMAGE[:-3]])
def test_a_bad_image_is_refused_before_the_port_is_opened(tmp_path, capsys, content):
    (file := tmp_path / "zephyr.bin").write_bytes(content)
    assert "not a whole signed image" in complaint(capsys, "send", tmp_path / "no port", file)


def test_a_missing_file_or_port_is_named(tmp_path, capsys):
    file = tmp_path / "zephyr.signed.bin"
    assert f"cannot read {file}" in complaint(capsys, "send", tmp_path / "no port", file)
    file.write_bytes(IMAGE)
    assert "cannot open" in complaint(capsys, "send", tmp_path / "no port", file)
    assert "cannot open" in complaint(capsys, "status", file)


def test_a_silent_port(port, capsys):
    assert "no answer" in complaint(capsys, "status", port[1], "--timeout", "0.1")


def serve(far, answer):
    """A device that sends what `answer` makes of each request and its right reply."""
    slot = {"slot": 0, "version": "1.2.3", "hash": bytes(32), "active": True, "confirmed": True}
    for_group = {0: {"buf_size": 512, "buf_count": 2}, 1: {"images": [slot]}}

    def run():
        with suppress(OSError), open(far, "rb", closefd=False) as lines:
            is_last = False
            while not is_last:
                with pytest.raises(StopIteration) as done:
                    next(decoder := packet.decode())
                    decoder.send(lines.readline())
                request = bytes(done.value.value)
                data, is_last = answer(request, for_group[request[5]])
                os.write(far, data)

    threading.Thread(target=run, daemon=True).start()


def framed(request, reply):
    body = cbor2.dumps(reply)
    return b"".join(packet.encode(bytes([request[0] + 1, 0, 0, len(body)]) + request[4:8] + body))


def test_a_broken_reply_is_asked_for_again_and_the_console_passed_on(port, capsys, monkeypatch):
    monkeypatch.setattr(smp_device, "RESEND", 0.3)
    requests = []

    def break_into_each_reply_once(request, reply):
        frame = framed(request, reply)
        if request not in requests:
            frame = frame[:10] + b"reading\n" + frame[10:]
        requests.append(request)
        return b"\x1b[2Ja line\r\n" + frame, len(requests) == 4

    serve(port[0], break_into_each_reply_once)
    assert cli.main(["update", "status", port[1], "--timeout", "60"]) == 0
    printed = capsys.readouterr().out
    assert printed.endswith("running: 1.2.3, confirmed\n")
    assert "a line\n" in printed and "\x1b" not in printed


@pytest.mark.parametrize(("refusals", "status"), [(4, 0), (5, 1)])
def test_a_device_out_of_buffers_is_asked_again(port, capsys, monkeypatch, refusals, status):
    monkeypatch.setattr(smp_device, "POLL", 0.01)
    asked = []

    def refuse_at_first(request, reply):
        if "images" in reply:
            asked.append(request)
            reply = {"rc": 2} if len(asked) <= refusals else reply
        return framed(request, reply), len(asked) == 5

    serve(port[0], refuse_at_first)
    assert cli.main(["update", "status", port[1], "--timeout", "60"]) == status
    printed = capsys.readouterr()
    assert "refused: ENOMEM" in printed.err if status else "running: 1.2.3" in printed.out


@pytest.fixture
def build(tmp_path):
    """What `hex` reads of a node's build."""
    return fake_builds.with_mcuboot(tmp_path / "build", ["NTRU_KEYS=y", "NTRU_NODE=y"])


@pytest.mark.parametrize("device_keys", [False, True])
def test_hex_puts_each_record_in_its_partition(tmp_path, build, device_keys):
    provision(keys := tmp_path / "keys", [7], device_keys=device_keys)
    file = tmp_path / "node.hex"
    assert cli.main(["update", "hex", str(build), str(keys), str(file), "--node", "7"]) == 0
    whole = IntelHex(str(file))
    found = {start: whole.tobinstr(start, end - 1) for start, end in whole.segments()}
    expected = {0: b"\1", 0xC000: b"\1", 0x30000: (keys / "node-7.bin").read_bytes()}
    if not device_keys:
        expected[0x20000] = (keys / "node-7.key.bin").read_bytes()
    assert found == expected
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_hex_writes_nothing_that_would_not_work(tmp_path, build, capsys):
    provision(keys := tmp_path / "keys", [7])
    file = tmp_path / "node.hex"
    assert "say which with --node" in complaint(capsys, "hex", build, keys, file)
    assert "node-8" in complaint(capsys, "hex", build, keys, file, "--node", 8)
    assert "not a build" in complaint(capsys, "hex", keys, build, file, "--node", 7)
    (keys / "node-7.bin").write_bytes(bytes(0x1001))
    assert "larger than" in complaint(capsys, "hex", build, keys, file, "--node", 7)
    (keys / "node-7.bin").write_bytes(bytes(10))
    (keys / "node-7.key.bin").unlink()
    assert "node-7.key.bin" in complaint(capsys, "hex", build, keys, file, "--node", 7)
    assert not file.exists()


def test_the_demo_notices_a_missing_reading():
    assert with_update.check([(1, 0), (1, 1), (2, 0)]) == (2, 1)
    with pytest.raises(Failure, match="gap"):
        with_update.check([(1, 0), (1, 2), (2, 0)])
