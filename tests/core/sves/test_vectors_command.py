# SPDX-License-Identifier: Apache-2.0
"""./run vectors: it fails on any mismatch, and reads files as people save them."""

import json
import sys

import pytest

from tests.support import sntrup_vectors, vectors

TEXT = (vectors.OURS / "ees401ep2.json").read_text()
CHECKS = 1 + len(json.loads(TEXT)["cases"]) + len(json.loads(TEXT)["reject"])


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def run(content, name="sub/Set.JSON"):
        (tmp_path / "sub").mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
        monkeypatch.setattr(sys, "argv", ["vectors", str(tmp_path)])
        return vectors.main(), capsys.readouterr().out.splitlines()

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_byte_order_marks_and_crlf(run, encoding, tmp_path):
    (tmp_path / "._Set.json").write_bytes(b"\0\5\x16\7")
    status, lines = run(TEXT.replace("\n", "\r\n").encode(encoding))
    assert (status, lines[-1]) == (0, f"{CHECKS} passed, 0 failed, 0 skipped")


def flip(entry, name):
    entry[name] = entry[name][:-4] + f"{int(entry[name][-4], 16) ^ 1:x}" + entry[name][-3:]


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda data: flip(data["key"], "spki"), "the DER key differs"),
        (lambda data: data["key"]["random"].reverse(), "the private key differs"),
        (lambda data: flip(data["cases"][0], "ciphertext"), "the ciphertext differs"),
        (lambda data: data["cases"][0]["b"].append("00"), "were not drawn"),
        (lambda data: data["cases"][0].update(message="xy"), '"message" is not hex'),
        (lambda data: data["cases"][0].pop("b"), '"b" is missing'),
        (lambda data: data["reject"].append(data["cases"][0]), "it decrypted"),
        (lambda data: data.update(set="ees1"), "no set called 'ees1'"),
    ],
)
def test_a_mismatch_fails(run, spoil, reason):
    data = json.loads(TEXT)
    spoil(data)
    status, lines = run(json.dumps(data).encode())
    assert status == 1
    assert reason in lines[-2]
    assert " 1 failed" in lines[-1]


@pytest.mark.parametrize(
    ("entry", "name", "reason"),
    [
        (lambda key: key, "public_key", "the public key differs"),
        (lambda key: key["cases"][0], "shared_secret", "the encapsulated secret differs"),
        (lambda key: key["reject"][0], "shared_secret", "the decapsulated secret differs"),
    ],
)
def test_a_mismatch_fails_in_the_other_scheme(run, entry, name, reason):
    data = json.loads((sntrup_vectors.OURS / "sntrup653.json").read_text())
    flip(entry(data["keys"][0]), name)
    status, lines = run(json.dumps(data).encode())
    assert status == 1
    assert reason in lines[1]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "not JSON"),
        (b"[" * 10**5, "not JSON"),
        (b'{"pk": []}', "not vectors"),
        (b'{"keys": [], "set": "sntrup761"}', "is empty"),
        (b'{"keys": [{}]}', "no set called 'Set'"),
    ],
    ids=["empty", "deep", "another scheme", "no keys", "no set"],
)
def test_a_file_that_cannot_be_run_fails(run, content, reason):
    status, lines = run(content)
    assert (status, lines[-1]) == (1, "0 passed, 1 failed, 0 skipped")
    assert reason in lines[-2]


def test_a_folder_with_no_vectors_is_an_error(run, capsys):
    with pytest.raises(SystemExit, match="2"):
        run(b"", "notes.txt")
    assert "no .json file" in capsys.readouterr().err
