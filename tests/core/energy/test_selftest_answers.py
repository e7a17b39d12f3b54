# SPDX-License-Identifier: Apache-2.0
"""The answers of `ntru selftest` are those of the host's core, which the vectors check."""

import ctypes
import hashlib
import itertools
import re

import pytest

from ntru.native import cbuild, core, structs

HEADER = cbuild.CORE / "os" / "selftest" / "answers.h"


def answers(name):
    counting = itertools.cycle(range(256))
    seed = bytes(itertools.islice(counting, 32))

    def fill(_user, out, length):
        ctypes.memmove(out, bytes(itertools.islice(counting, length)), length)
        return 0

    library, size = core.library(), ctypes.c_size_t
    workspace = (ctypes.c_uint64 * (core.constant("workspace") // 8 + 1))()
    ctx = ctypes.pointer(structs.Ctx(ctypes.addressof(workspace), structs.RandomFn(fill)))
    chosen = ctypes.c_void_p(library.ntru_set_by_name(name.encode()))
    key = ctypes.pointer(structs.PrivateKey())
    blob, out = ctypes.create_string_buffer(4096), ctypes.create_string_buffer(4096)
    blob_len = library.ntru_keygen_from_seed(ctx, chosen, seed, key, blob, size(4096))
    if name in cbuild.SNTRUP_SETS:
        secret = ctypes.create_string_buffer(32)
        out_len = library.ntru_kem_encapsulate(ctx, key, out, size(4096), secret)
    else:
        out_len = library.ntru_encrypt(ctx, key, seed, size(32), out, size(4096))
    assert blob_len > 0 and out_len > 0
    return [hashlib.sha256(x).hexdigest()[:8] for x in (blob.raw[:blob_len], out.raw[:out_len])]


@pytest.mark.parametrize("name", cbuild.ALL_SETS)
def test_the_table(name):
    row = re.search(rf"ANSWERS_{name.upper()} +0x(\w+), 0x(\w+)", HEADER.read_text())
    assert list(row.groups()) == answers(name)
