# SPDX-License-Identifier: Apache-2.0
"""What the self-test expects of a chip: the results of the host's core, which the vectors check."""

import hashlib
import itertools

from ntru.native import core
from scripts.sets.table import Set, Sves

_ROOM = 8192


def of(chosen: Set) -> list[str]:
    """How the SHA-256 of the private key begins, and that of the ciphertext."""
    counting = itertools.cycle(range(256))
    seed = bytes(itertools.islice(counting, 32))
    context = core.Context(lambda length: bytes(itertools.islice(counting, length)))
    ctx, key = context.pointer, core.struct("ntru_private_key")
    public = core.ffi.addressof(key, "public_key")
    linked = core.lib.ntru_set_by_name(chosen.name.encode())
    blob, out = core.buffer(_ROOM), core.buffer(_ROOM)

    blob_len = core.lib.ntru_keygen_from_seed(ctx, linked, seed, key, blob, _ROOM)
    core.check(blob_len, f"make a key of {chosen.name}")
    if isinstance(chosen, Sves):
        out_len = core.lib.ntru_encrypt(ctx, public, seed, len(seed), out, _ROOM)
    else:
        out_len = core.lib.ntru_kem_encapsulate(ctx, public, out, _ROOM, core.buffer(32))
    core.check(out_len, f"encrypt with {chosen.name}")
    made = core.read(blob, blob_len), core.read(out, out_len)
    return [hashlib.sha256(each).hexdigest()[:8] for each in made]
