# SPDX-License-Identifier: Apache-2.0
"""Every proof: what it is built from, its bounds, and the fault that it must catch."""

from dataclasses import replace

from ntru.native import cbuild
from tests.assurance.proofs.checker import Fault, Loop, Proof

LINK = cbuild.Options(("ees443ep1",), extra=("LINK", "SESSION"))
OUTSIDE = "outside object bounds|upper bound|region|readable|writable"
SCHEME = ("kem/blob.c", "kem/registry.c")
OFFSET = {"piece_offset": "any_offset"}

COUNTING = Loop(
    "link/channel/fragment_tag.c",
    "transfer->count++)",
    "transfer->count, covered",
    "transfer->count <= 512 && covered == transfer->count * transfer->name[NAME_PIECE]"
    " && (watched >= transfer->count || watched * transfer->name[NAME_PIECE] < length)",
)
FIRST_MISSING = Loop(
    "link/channel/fragment_receive.c",
    "bitmap_get(slot->have, first))",
    "first",
    "first <= transfer->count",
)


def alone(name):
    """Only one set is linked, and the profile is small, so the workspace is at its tightest."""
    return cbuild.Options((name,), profile="small", extra=("SECRET_ADDRESSES",))


def for_sets(proof, names):
    """The first set stands for all in catching the fault."""
    return [
        replace(
            proof,
            name=f"{proof.name}/{name}",
            options=alone(name),
            fault=proof.fault if name == names[0] else None,
        )
        for name in names
    ]


def link():
    yield Proof(
        "window",
        ("window.c",),
        LINK,
        Fault(
            "link/common/window.h",
            "window->seen |= (uint64_t)1 << behind;",
            "",
            "invariant is kept",
        ),
    )
    yield Proof(
        "record",
        ("window.c", "primitives.c"),
        LINK,
        Fault(
            "link/session/session.c", "if (err != 0) {\n\t\treturn err;", "if (0) {", "authentic"
        ),
    )
    yield Proof(
        "frame",
        ("frame.c", "store/crc32.c"),
        LINK,
        Fault(
            "link/channel/frame.c",
            "position < reader->state.length",
            "position <= reader->size",
            OUTSIDE,
        ),
    )
    yield Proof(
        "transfer",
        ("transfer.c", "primitives.c"),
        LINK,
        Fault(
            "link/channel/fragment_tag.c",
            "uint8_t secret[NTRU_LINK_SECRET_SIZE];",
            "uint8_t secret[31];",
            OUTSIDE,
        ),
        loops=(replace(COUNTING, invariant="transfer->count <= 512"),),
    )
    fault = Fault(
        "link/channel/fragment_tag.c",
        "= 0; covered < length",
        "= 0; covered <= length",
        "invariant",
    )
    for first in range(0, 256, 16):
        yield Proof(
            f"pieces/{first}",
            ("transfer.c", "primitives.c"),
            LINK,
            None if first else fault,
            loops=(COUNTING,),
            replace={"derive": "any_key"},
            defines=(f"-DFIRST_PIECE={first}",),
        )
    yield Proof(
        "tag",
        ("transfer.c", "primitives.c"),
        LINK,
        Fault(
            "link/channel/fragment_tag.c",
            "uint8_t tag[CONTROL_TAG_SIZE]",
            "uint8_t tag[4]",
            OUTSIDE,
        ),
        unwind={"ct_differ.0": 9},
    )
    yield Proof(
        "request",
        ("reassembly.c", "primitives.c"),
        LINK,
        Fault(
            "link/channel/fragment_receive.c",
            "i < REQUEST_SPAN && first + i < transfer->count",
            "i < REQUEST_SPAN",
            OUTSIDE,
        ),
        unwind={"request.0": 65, "request.1": 65},
        loops=(FIRST_MISSING,),
    )
    yield Proof(
        "reassembly",
        ("reassembly.c", "primitives.c"),
        LINK,
        Fault(
            "link/channel/fragment_receive.c",
            "index >= transfer->count",
            "index > transfer->count",
            OUTSIDE,
        ),
        unwind={"ntru_channel_receive.0": 1},
        replace={"request": "request_contract", **OFFSET},
    )
    sender = ("dispatch.c", "primitives.c")
    yield Proof(
        "dispatch",
        sender,
        LINK,
        Fault(
            "link/channel/fragment_send.c",
            "first + i < transfer->count",
            "first + i <= transfer->count",
            "only fragments",
        ),
        unwind={"serve.0": 65},
        replace={"send_fragment": "fragment_contract", **OFFSET},
    )
    yield Proof(
        "fragment",
        sender,
        LINK,
        Fault(
            "link/channel/fragment_send.c",
            "= piece_length(transfer, index)",
            "= transfer->name[NAME_PIECE]",
            OUTSIDE,
        ),
        replace=OFFSET,
    )


def unpacking():
    files = ("unpack.c", "sves/public_key.c", "sves/sets.c", "primitives.c", *SCHEME)
    fault = Fault("ring/pack.c", "ring_packed_size(n) - whole", "GROUP_BYTES", OUTSIDE)
    yield from for_sets(Proof("unpack", files, LINK, fault), cbuild.SETS)

    for code, right, wrong, more in (
        ("m0", "field(bits, 4)", "field(bits, 5)", {}),
        ("m4", "middle >> 9", "middle >> 8", {"defines": ("-D__ARM_FEATURE_UNALIGNED",)}),
        ("x86-64", "(first) >> 20", "(first) >> 21", {"bits": 64}),
    ):
        fault = Fault("ring/pack.c", right, wrong, "11 bits")
        yield Proof(f"unpack_values/{code}", ("unpack.c",), LINK, fault, **more)

    files = ("decode.c", "sntrup/sets.c")
    fault = Fault(
        "sntrup/encode.c", "ciphertext_size - SNTRUP_HASH_SIZE", "ciphertext_size - 31", OUTSIDE
    )
    split = {"split": "split_contract"}
    yield from for_sets(
        Proof("decode_ciphertext", files, LINK, fault, replace=split), cbuild.SNTRUP_SETS
    )
    fault = Fault("sntrup/encode.c", "end -= top_bytes;", "end -= top_bytes + 1;", OUTSIDE)
    yield from for_sets(Proof("decode_key", files, LINK, fault, replace=split), cbuild.SNTRUP_SETS)
    fault = Fault(
        "sntrup/encode.c", "value >> first->shift", "value >> (first->shift + 1)", "shift"
    )
    yield Proof("split", files, alone("sntrup653"), fault)


def keys():
    files = ("import.c", "primitives.c", "kem/dispatch.c", "sntrup/keys.c", "sntrup/sets.c")
    files += ("sves/public_key.c", "sves/secret.c", "sves/sets.c", *SCHEME)
    both = cbuild.Options(cbuild.ALL_SETS)
    contracts = {"ntru_sves_element_check": "element_contract", "check_pair": "pair_contract"}
    fault = Fault("sves/public_key.c", "len < DER_PREFIX_SIZE", "len < DER_SET_AT", OUTSIDE)
    yield Proof("public_key", files, both, fault, replace=contracts)
    fault = Fault(
        "sves/private_key.c",
        "len - set->info.public_key_size",
        "len + 1 - set->info.public_key_size",
        OUTSIDE,
    )
    yield Proof("private_key", files, both, fault, replace=contracts)


def aead():
    options = cbuild.Options(("ees443ep1",), extra=("AEAD_DIRECT",))
    fault = Fault("symmetric/poly1305.c", "(top & LIMB_MASK) + carry", "top + carry", "bound")
    yield Proof("poly1305", ("poly1305.c",), options, fault)
    fault = Fault(
        "symmetric/aead_direct.c", "len, NTRU_AEAD_TAG_SIZE)", "len, 15)", "only the right tag"
    )
    loops = {"add_bytes.0": 65, "add_stream.0": 3, "absorb_padded.0": 5, "absorb_padded.1": 16}
    yield Proof("aead", ("aead.c",), options, fault, unwind=loops)


PROOFS = {proof.name: proof for group in (link, unpacking, keys, aead) for proof in group()}
