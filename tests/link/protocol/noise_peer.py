# SPDX-License-Identifier: Apache-2.0
"""Builds and drives clatter/, and serves it the C core's KEM."""

import contextlib
import hashlib
import shutil
import subprocess
from pathlib import Path

from ntru.keys import records
from ntru.native import core
from scripts.env import cache, debian
from tests.link.protocol.keys import Key

SOURCE = Path(__file__).with_name("clatter")
SET, CIPHERTEXT_SIZE = "ees743ep1", 1022


class Refused(Exception):
    """clatter found a message invalid."""


def program():
    """Built once, in the download cache. Raises Unavailable without cargo or the crates."""

    def build(folder):
        debian.require("cargo-web")
        shutil.copytree(SOURCE, folder)
        command = ["cargo", "build", "--target-dir=target"]
        cache.step("build the clatter crate with cargo", command, cwd=folder)

    text = b"".join((SOURCE / name).read_bytes() for name in ("Cargo.toml", "src/main.rs"))
    folder = cache.install("noise-peer", hashlib.sha256(text).hexdigest(), build)
    return folder / "target/debug/noise-peer"


def _generate():
    key = Key(records.private_key(SET))
    return key.public, key.private


def _encapsulate(public):
    key, context = core.struct("ntru_public_key"), core.Context()
    out, secret = core.buffer(CIPHERTEXT_SIZE), core.buffer(32)
    core.check(core.lib.ntru_public_key_import(key, public, len(public)), "import")
    result = core.lib.ntru_kem_encapsulate(context.pointer, key, out, len(out), secret)
    context.check(result, "encapsulate")
    return core.read(out, len(out)), core.read(secret, 32)


def _decapsulate(private, ciphertext):
    key, context, secret = records.imported(private), core.Context(), core.buffer(32)
    given = (ciphertext, len(ciphertext))
    result = core.lib.ntru_kem_decapsulate(context.pointer, key, *given, secret)
    context.check(result, "decapsulate")
    return (core.read(secret, 32),)


KEM = {"generate": _generate, "encapsulate": _encapsulate, "decapsulate": _decapsulate}


@contextlib.contextmanager
def running(path):
    """Gives a function that sends one command, and returns its result."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["timeout", "120", path], **pipes) as process:

        def call(verb, *values):
            while True:
                print(verb, *(value.hex() for value in values), file=process.stdin, flush=True)
                asked, *words = process.stdout.readline().rstrip("\n").split(" ")
                if asked == "ok":
                    return bytes.fromhex(words[0])
                if asked == "refused":
                    raise Refused
                verb, values = "ok", KEM[asked](*map(bytes.fromhex, words))

        yield call
