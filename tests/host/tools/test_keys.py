# SPDX-License-Identifier: Apache-2.0
"""keygen, pubkey, convert and inspect."""

import base64
import errno
import hashlib
import json
import os
import random
import textwrap
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519

from ntru import keys
from ntru.keys import keyfiles
from ntru.native import cbuild
from scripts.env import ROOT

SHARED = ROOT.parent / "shared" / "vectors"


def answers(folder, name):
    if not (folder / f"{name}.json").exists():
        pytest.skip(f"needs {folder}")
    return json.loads((folder / f"{name}.json").read_text())


def test_the_sets_are_the_librarys(ntru):
    assert {row["name"] for row in ntru("sets", "--json").json["sets"]} == set(cbuild.ALL_SETS)


@pytest.mark.parametrize("name", cbuild.ALL_SETS)
def test_every_format_of_every_set(ntru, name):
    made = ntru("keygen", "key", "--set", name.upper(), "--json").json
    assert (
        made["fingerprint"]
        == hashlib.sha256(ntru("pubkey", "key", "--format=blob").out).hexdigest()
    )
    lacking = "der" if name in cbuild.SNTRUP_SETS else "raw"
    assert f"has no {lacking} form" in ntru("pubkey", "key", "--format", lacking).err
    for command, kind in (("pubkey", "public key"), ("convert", "private key")):
        for form in {*keyfiles.FORMATS} - {lacking, "raw", "der" * (command == "convert")}:
            assert ntru(command, "key", "--format", form, "-o", "out", "--force").code == 0
            expected = {"kind": kind, "set": name, "fingerprint": made["fingerprint"]}
            assert ntru("inspect", "out", "--json").json == {**expected, "format": form}


@pytest.mark.parametrize("folder", [ROOT / "tests/core/sves/known_answers", SHARED / "sves"])
@pytest.mark.parametrize("name", cbuild.SETS)
def test_the_reference_implementations_bytes(ntru, folder, name):
    key = answers(folder, name)["key"]
    Path("private").write_bytes(bytes.fromhex(key["private_blob"]))
    Path("der").write_bytes(bytes.fromhex(key["spki"]))
    assert ntru("pubkey", "private", "--format=der").out.hex() == key["spki"]
    assert ntru("pubkey", "der", "--format=blob").out.hex() == key["public_blob"]
    Path("pem").write_bytes(ntru("convert", "private").out)
    assert ntru("convert", "pem", "--format=blob").out.hex() == key["private_blob"]
    begin, *body, _ = ntru("pubkey", "pem").out.decode().splitlines()
    assert begin == "-----BEGIN PUBLIC KEY-----" and max(map(len, body)) == 64
    assert base64.b64decode("".join(body)).hex() == key["spki"]


@pytest.mark.parametrize("name", cbuild.SNTRUP_SETS)
@pytest.mark.parametrize("folder", [ROOT / "tests/core/sntrup/known_answers", SHARED / "sntrup"])
def test_the_standards_bytes(ntru, folder, name):
    key = answers(folder, name)["keys"][0]
    Path("pk").write_bytes(bytes.fromhex(key["public_key"]))
    Path("sk").write_text(key["private_key"].upper())
    assert f"raw key of {name}" in ntru("encrypt", "-k", "pk", "sk").err
    for each in ("pk", "sk"):
        assert ntru("convert", each, "--from-raw", "-o", f"{each}.pem").code == 0
        assert ntru("pubkey", f"{each}.pem", "--format=raw").out.hex() == key["public_key"]
    assert ntru("encrypt", "-k", "pk.pem", "pk").code == 0
    assert ntru("decrypt", "-k", "sk.pem", "pk.ntru", "-o", "-").out.hex() == key["public_key"]


def pem(key):
    return keyfiles.encode(key, "pem").decode()


SAVED = {
    "crlf": lambda key: pem(key).replace("\n", "\r\n").encode(),
    "cr": lambda key: pem(key).replace("\n", "\r").encode(),
    "bom": lambda key: pem(key).encode("utf-8-sig"),
    "powershell": lambda key: pem(key).replace("\n", "\r\n").encode("utf-16"),
    "utf-16 with no mark": lambda key: pem(key).encode("utf-16-le"),
    "after a reset": lambda key: b"\0\xfe\0" + pem(key).encode(),
    "letter": lambda key: f"Grüße,\nhere: {pem(key)}-- \nbye".encode("cp1252"),
    "quoted": lambda key: textwrap.indent(pem(key), "> ").encode(),
    "one line": lambda key: pem(key).replace("\n", "\N{NO-BREAK SPACE}").encode(),
    "json": lambda key: json.dumps({"key": pem(key)}).encode(),
    "with its public half": lambda key: (pem(key.public()) + pem(key)).encode(),
    "hex": lambda key: key.blob.hex().encode(),
    "HEX": lambda key: (key.blob.hex().upper() + "\r\n").encode("utf-8-sig"),
    "0x": lambda key: f"# mine\n0x{key.blob.hex()}".encode(),
    "colons": lambda key: textwrap.fill(key.blob.hex(":"), 45).encode(),
    "xxd -i": lambda key: f"char k[] = {{{', '.join(map('{:#04x}'.format, key.blob))}}};".encode(),
    "base64": lambda key: base64.encodebytes(key.blob),
}


@pytest.mark.parametrize("how", SAVED)
@pytest.mark.parametrize("name", ["ees443ep1", "sntrup653"])
def test_a_key_as_people_save_it(name, how):
    key = keys.generate(name)
    for each in (key, key.public()):
        assert keyfiles.decode(SAVED[how](each))[0].blob == each.blob


def test_a_line_of_base64_that_starts_with_two_slashes_is_no_comment():
    source = random.Random(1).randbytes
    made = (keys.generate("sntrup653", source) for _ in range(100))
    key = next(key for key in made if b"//" in base64.b64encode(key.blob))
    text = b"// my key\n" + base64.b64encode(key.blob).replace(b"//", b"\n//")
    assert keyfiles.decode(text)[0].blob == key.blob


def another_kind(_key):
    public = ed25519.Ed25519PrivateKey.generate().public_key()
    form = serialization.PublicFormat.SubjectPublicKeyInfo
    return public.public_bytes(serialization.Encoding.PEM, form)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda key: b" \r\n", "empty"),
        (lambda key: bytes(100_000), "larger than"),
        (lambda key: key.blob[:-1], "cut short"),
        (lambda key: key.blob[:9] + bytes([key.blob[9] ^ 1]) + key.blob[10:], "damaged"),
        (lambda key: key.blob[:4] + b"\xee" + key.blob[5:], "parameter set"),
        (lambda key: pem(key)[:-40].encode(), "END NTRU PRIVATE KEY----- is missing"),
        (lambda key: (pem(key) + pem(keys.generate())).encode(), "2 keys"),
        (lambda key: pem(key).replace("NTRU", "RSA").encode(), "'RSA PRIVATE KEY'"),
        (another_kind, "not an NTRU key"),
    ],
)
def test_what_is_not_a_key_is_named(ntru, spoil, cause):
    Path("file").write_bytes(spoil(keys.generate("ees443ep1")))
    for command in ("inspect", "pubkey"):
        ran = ntru(command, "file")
        assert (ran.code, ran.out) == (1, b"")
        assert ran.err.startswith("error: file: ") and cause in ran.err


def test_a_cut_key_is_not_filled_up_from_the_log_after_it():
    text = keyfiles.encode(keys.generate("sntrup653").public(), "base64").decode()
    with pytest.raises(ValueError, match="cut short"):
        keyfiles.decode(f"public key: {text[:-9]}\nsession: opened and so on\n".encode())


def test_damage_never_crashes_or_gives_another_key():
    chance, key = random.Random(1), keys.generate("ees401ep2").public()
    for save in SAVED.values():
        for _ in range(20):
            data = bytearray(save(key))
            data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
            try:
                found = keyfiles.decode(bytes(data))[0]
            except ValueError:
                continue
            # Only the sum of the coefficients checks a public key, and two changes can cancel.
            assert sum(a != b for a, b in zip(found.blob, key.blob, strict=True)) in (0, 2)


def test_a_private_key_is_private_and_replaced_only_by_force(ntru):
    before = os.umask(0)
    try:
        assert ntru("keygen", "key").code == 0
    finally:
        os.umask(before)
    first = Path("key").read_bytes()
    assert Path("key").stat().st_mode & 0o777 == 0o600
    Path("link").symlink_to("nowhere")
    for words in (["keygen", "key"], ["keygen", "link"], ["convert", "key", "-o", "link"]):
        assert ntru(*words)[::2] == (1, f"error: {words[-1]} exists; --force replaces it\n")
    assert "also an input" in ntru("pubkey", "key", "-o", "./key", "--force").err
    assert Path("key").read_bytes() == first
    Path("key").chmod(0o644)
    assert ntru("keygen", "key", "--force").code == 0
    assert Path("key").read_bytes() != first and Path("key").stat().st_mode & 0o777 == 0o600
    assert sorted(os.listdir()) == ["key", "link"]


def test_a_full_disk_keeps_the_old_key(ntru, monkeypatch):
    ntru("keygen", "key")
    first = Path("key").read_bytes()

    def full(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    assert ntru("keygen", "key", "--force")[::2] == (1, "error: No space left on device\n")
    assert (os.listdir(), Path("key").read_bytes()) == (["key"], first)


def test_a_missing_folder_is_named(ntru):
    assert ntru("keygen", "no/key").err == "error: no: No such file or directory\n"
