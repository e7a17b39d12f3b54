# SPDX-License-Identifier: Apache-2.0
"""The answers of `ntru selftest` are those of the host's core, which the vectors check."""

import hashlib
import itertools
import re

import pytest

from ntru.native import cbuild, core

HEADER = cbuild.CORE / "os" / "selftest" / "answers.h"


def answers(name):
    counting = itertools.cycle(range(256))
    seed = bytes(itertools.islice(counting, 32))

    context = core.Context(lambda length: bytes(itertools.islice(counting, length)))
    ctx, key = context.pointer, core.struct("ntru_private_key")
    public = core.ffi.addressof(key, "public_key")
    chosen = core.lib.ntru_set_by_name(name.encode())
    blob, out = core.buffer(4096), core.buffer(4096)
    blob_len = core.lib.ntru_keygen_from_seed(ctx, chosen, seed, key, blob, 4096)
    if name in cbuild.SNTRUP_SETS:
        out_len = core.lib.ntru_kem_encapsulate(ctx, public, out, 4096, core.buffer(32))
    else:
        out_len = core.lib.ntru_encrypt(ctx, public, seed, 32, out, 4096)
    assert blob_len > 0 and out_len > 0
    made = core.read(blob, blob_len), core.read(out, out_len)
    return [hashlib.sha256(each).hexdigest()[:8] for each in made]


@pytest.mark.parametrize("name", cbuild.ALL_SETS)
def test_the_table(name):
    row = re.search(rf"ANSWERS_{name.upper()} +0x(\w+), 0x(\w+)", HEADER.read_text())
    assert list(row.groups()) == answers(name)
