# SPDX-License-Identifier: Apache-2.0
"""Builds and drives clatter/, and serves it the C core's KEM."""

import contextlib
import ctypes
import hashlib
import shutil
import subprocess
from ctypes import byref, c_size_t
from pathlib import Path

from ntru.keys import records
from ntru.native import core, structs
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
    key, context, library = structs.PublicKey(), core.Context(), core.library()
    ciphertext, secret = map(ctypes.create_string_buffer, (CIPHERTEXT_SIZE, 32))
    core.check(library.ntru_public_key_import(byref(key), public, c_size_t(len(public))), "import")
    result = library.ntru_kem_encapsulate(
        context.pointer, byref(key), ciphertext, c_size_t(CIPHERTEXT_SIZE), secret
    )
    context.check(result, "encapsulate")
    return ciphertext.raw, secret.raw


def _decapsulate(private, ciphertext):
    key, context, secret = (
        records.imported(private),
        core.Context(),
        ctypes.create_string_buffer(32),
    )
    result = core.library().ntru_kem_decapsulate(
        context.pointer, byref(key), ciphertext, c_size_t(len(ciphertext)), secret
    )
    context.check(result, "decapsulate")
    return (secret.raw,)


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
