# SPDX-License-Identifier: Apache-2.0
"""Each security check of the core and each of its wipes, as an edit that takes it out."""

import re
from collections import Counter
from dataclasses import dataclass

from ntru.native import cbuild
from tests.assurance.strength import hardware
from tests.assurance.strength.wipes import COVERED, LEFT_OUT


@dataclass(frozen=True)
class Edit:
    file: str  # In the core.
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Mutant:
    name: str
    edits: tuple[Edit, ...]
    #: Each is the arguments of a run of pytest. They are tried in turn, until one fails.
    suites: tuple[str, ...]


VECTORS = ("tests/core/sves/test_vectors.py",)
SEALED = (
    "tests/link/protocol/test_message.c -k direct",
    "tests/link/protocol/test_counters.c -k direct",
)
SESSION = (
    "tests/link/protocol/test_records.c -k direct",
    "tests/link/protocol/test_handshake.c -k direct",
)
DOWNLINK = ("tests/link/protocol/test_downlink.c -k direct",)
RESUME = ("tests/link/protocol/test_resume.c -k direct",)
CHANNEL = ("tests/link/channel/test_channel.c",)
CONTROL = ("tests/link/control",)
IMPORT = ("tests/core/sves/test_import.c",)
LOG = ("tests/core/store/test_faults.c", "tests/core/store/test_log.c")
SECRETS = ("tests/core/store/test_secrets.c",)

#: Name, file, the check, what takes its place, and where a test should notice.
CHECKS = (
    ("weight", "sves/decrypt.c", "bad |= ntru_sves_too_light(ws, set);", "", VECTORS),
    ("weight/encrypt", "sves/encrypt.c", "bad | ntru_sves_too_light(ws, set)", "bad", VECTORS),
    ("padding", "sves/decrypt.c", "wrong |= message[i] & ~ct_less((uint32_t)i, len);", "", VECTORS),
    ("length", "sves/decrypt.c", "\tdo {\n\t\ti--;", "wrong = 0; do { i--;", VECTORS),
    ("trit-pairs", "sves/decrypt.c", "bad |= ntru_sves_decode(", "ntru_sves_decode(", VECTORS),
    ("fill-bits", "sves/decrypt.c", "ring_fill_bits(operation->in, set->n)", "0", VECTORS),
    ("re-encryption", "sves/decrypt.c", "bad |= ntru_trits_differ(", "ntru_trits_differ(", VECTORS),
    (
        "re-encryption/sntrup",
        "sntrup/kem.c",
        "ct_nonzero(ciphertexts_differ(again, ciphertext, set->ciphertext_size))",
        "0 * ciphertexts_differ(again, ciphertext, 4)",
        ("tests/core/sntrup/test_rejection.py",),
    ),
    ("public-key", "sves/public_key.c", "(sum & RING_MASK) == 3 &&", "sum != 0 &&", IMPORT),
    (
        "key-pair",
        "sves/private_key.c",
        "ct_equal(plus + minus + zero, set->n))",
        "~0U) | 1",
        IMPORT,
    ),
    (
        "tag/aead",
        "symmetric/aead_direct.c",
        "len, NTRU_AEAD_TAG_SIZE)",
        "len, NTRU_AEAD_TAG_SIZE - 1)",
        ("tests/core/aead",),
    ),
    ("log/entry", "store/log_entry.c", "crc ^ NTRU_CRC32_RESIDUE", "0 * crc", LOG),
    ("log/image", "store/log_image.c", "crc ^ NTRU_CRC32_RESIDUE", "0 * crc", LOG),
    ("log/image-gone", "store/log_image.c", "left == -ENOENT ||", "left != 0 ||", LOG),
    ("log/overwrite", "store/log_secret.c", "at <= VALUE_DAMAGED", "at != 2", SECRETS),
    ("log/sweep", "store/log_secret.c", "\t\tsweep(log);", "(void)sweep;", SECRETS),
    ("log/erase", "store/log_vault.c", "err : destroy(log, own) != 0", "err : 0", SECRETS),
    ("poly1305/clamp", "symmetric/poly1305.c", "r[i + 1] &= 0xfc;", "", ("tests/core/aead",)),
    ("poly1305/reduce", "symmetric/poly1305.c", "5 * ct_opaque(bits)", "0", ("tests/core/aead",)),
    (
        "tag/aead-psa",
        "symmetric/aead_psa.c",
        "\tntru_wipe(plaintext, len);",
        "if (status == PSA_ERROR_INVALID_SIGNATURE) { return 0; }",
        ("tests/core/aead",),
    ),
    ("tag/gate", "link/common/message.c", "ct_reveal(altered) != 0", "altered == 1", SEALED),
    (
        "tag/notice",
        "link/session/downlink.c",
        "ntru_link_gate_check(node->sender->identity->secret, notice, len)",
        "0",
        SESSION,
    ),
    (
        "tag/welcome",
        "link/session/hello.c",
        "ntru_link_gate_check(node->sender->identity->secret, message, len)",
        "0",
        SESSION,
    ),
    (
        "tag/fragment",
        "link/channel/fragment_tag.c",
        "size, size))) == 0",
        "size, size))) != 1",
        CHANNEL,
    ),
    ("revocation", "link/common/admit.c", "if (peer->revoked)", "if (false)", DOWNLINK),
    ("replay/counter", "link/common/admit.c", "<= peer->counter", "< 1", SEALED),
    ("replay/window", "link/common/window.h", " || (window->seen >> behind & 1) != 0", "", SESSION),
    ("replay/late", "link/common/window.h", "window->seen |= (uint64_t)1 << behind;", "", SESSION),
    ("replay/shift", "link/common/window.h", "window->seen << shift | 1 : 1", "1 : 1", SESSION),
    (
        "replay/answer",
        "service/control/control.c",
        " || payload[0] != control->serial",
        "",
        CONTROL,
    ),
    (
        "replay/token",
        "service/control/command.c",
        "memcmp(item->value, node->control.result, CONTROL_TOKEN_SIZE) == 0",
        "false",
        CONTROL,
    ),
    (
        "time/delayed",
        "service/control/clock.c",
        "trip > TRIP_MAX_MS",
        "trip == UINT32_MAX",
        CONTROL,
    ),
    ("image/trial", "service/control/transfer.c", " || running.is_on_trial", "", CONTROL),
    ("image/bounds", "service/control/transfer.c", " || len > left", "", CONTROL),
    ("image/room", "service/control/transfer.c", "size <= room", "size <= 2 * room", CONTROL),
    (
        "replay/command",
        "link/session/downlink.c",
        "counter < node->state.downlink_next",
        "false",
        DOWNLINK,
    ),
    ("tag/binder", "link/session/resumed.c", "ct_reveal(wrong) != 0", "wrong == 1", RESUME),
    (
        "tag/resume",
        "link/session/resumed.c",
        "ntru_link_gate_check(peer.secret, request, RESUME_SIZE)",
        "0",
        RESUME,
    ),
    ("revocation/resume", "link/session/resumed.c", "if (peer.revoked)", "if (false)", RESUME),
    (
        "ticket/key",
        "link/session/resumed.c",
        "!has_key(link, ticket->key_id)",
        "(has_key(link, ticket->key_id) && false)",
        RESUME,
    ),
    (
        "ticket/stored",
        "link/session/resume.c",
        "err = ntru_node_store_ticket(",
        "ntru_node_store_ticket(",
        RESUME,
    ),
    ("replay/batch", "link/session/gateway.c", "counter < slot->batch_next", "false", RESUME),
    (
        "counter/node",
        "link/common/sender.c",
        "sender->reserve(sender->user, sender->reserved + block)",
        "0",
        SEALED,
    ),
    (
        "counter/gateway",
        "link/sealed/receive.c",
        "err = gateway->store(",
        "err = 0 && gateway->store(",
        SEALED,
    ),
    (
        "counter/hello",
        "link/session/welcome.c",
        "err = link->store(",
        "err = 0 && link->store(",
        SESSION,
    ),
)

BUFFERS = "tests/assurance/residue/test_buffers.c -k direct"
BUFFERS_WITH_PSA = "tests/assurance/residue/test_buffers.c -k psa"
HASHES = "tests/assurance/residue/test_hashes.c"
RAM = "tests/assurance/residue/test_ram.py -m 'not full'"
#: The hash in C leaves more on the stack than the one in assembly.
RAM_IN_C = "tests/assurance/residue/test_ram.py -k fast-c-ees"
RAM_OF_SNTRUP = "tests/assurance/residue/test_ram.py -k sntrup"
RAM_WITH_LTO = "tests/assurance/timing/test_toolchains.py -k 'residue and flto and small'"
STACK_OF_SESSION = "tests/link/protocol/test_cortex_m0.py -k session"
SEALING = ("tests/link/protocol/test_seal.c -k direct",)

#: For a wipe, by the start of its name: suites to try before those of its kind.
NEAR = {
    "store/": ("tests/core/store/test_residue.c",),
    "sves/kem.c:derive": (RAM_IN_C,),
    "link/channel/fragment_send.c:is_late": CHANNEL,
    "link/session/gateway.c:go_live": RESUME,
    "link/session/hello.c:write_noise:stack": (STACK_OF_SESSION,),
    "link/session/hello.c:read_noise:stack": (STACK_OF_SESSION,),
    "link/session/welcome.c:shake_hands:stack": ("tests/assurance/residue/test_ram.py",),
    "seal/seal.c:settle:stream": SEALING,
    "seal/seal.c:ntru_seal:": SEALING,
    "sntrup/scheme.c": ("tests/core/kem/test_dispatch.c",),
    "kem/seed.c:expand": (RAM_WITH_LTO,),
    "kem/seed.c:stream": (RAM_OF_SNTRUP,),
    "sntrup/": ("tests/core/sntrup/test_core.c -k karatsuba", RAM_OF_SNTRUP),
    "sves/baselines/patterns.c": (
        "tests/core/variants/patterns -k unmixed",
        "tests/core/variants/test_cortex_m0.py -k 'wiped and overlapping'",
    ),
    "symmetric/aead_psa.c": (BUFFERS_WITH_PSA,),
    "symmetric/aead_direct.c:ntru_aead_decrypt:plaintext": ("tests/core/aead/test_aead.c",),
    "symmetric/hmac.c:start:block": (BUFFERS_WITH_PSA,),
    "seal/scrub.c": ("tests/assurance/timing/test_wipe.py",),
    "symmetric/h": (HASHES,),
}

_WIPE = re.compile(r"(?<=\t)(ntru_wipe|ntru_\w+_stack)\((.*)\);")
_FUNCTION = re.compile(r"^\w[^;{}]*?\b(?!SVES_ENTRY)(\w+)\)?\([^;{}]*\)\n\{$", re.MULTILINE)


def checks():
    for name, file, check, instead, suites in (*CHECKS, *hardware.CHECKS):
        text = (cbuild.CORE / file).read_text()
        if text.count(check) != 1:
            raise LookupError(f"{name}: {file} does not have `{check}` exactly once")
        start = text.index(check)
        yield Mutant(f"check/{name}", (Edit(file, start, start + len(check), instead),), suites)


def wipe_calls():
    """By name: the file, the function, and what is wiped. Zephyr's files are left out."""
    edits, seen = {}, Counter()
    for path in sorted(cbuild.CORE.rglob("*.[ch]")):
        file, text = str(path.relative_to(cbuild.CORE)), path.read_text()
        for call in _WIPE.finditer(text) if not file.startswith("os/") else ():
            function = _FUNCTION.findall(text, 0, call.start())[-1]
            name = f"{file}:{function}:{call[2].partition(',')[0].lstrip('&') or 'stack'}"
            seen[name] += 1
            # The arguments stay, or the compiler would refuse an unused variable.
            instead = f"(void)sizeof(({call[1]}({call[2]}), 0));"
            edits[name + "'" * (seen[name] - 1)] = Edit(file, *call.span(), instead)
    return edits


def wipes():
    edits = wipe_calls()
    if stale := {*COVERED, *LEFT_OUT, *(n for each in COVERED.values() for n in each)} - set(edits):
        raise LookupError(f"wipes.py names wipes that are gone: {', '.join(sorted(stale))}")
    for name, edit in edits.items():
        if name not in LEFT_OUT:
            suites = (RAM,) if name.endswith("stack") else (BUFFERS, RAM)
            together = (edit, *(edits[other] for other in COVERED.get(name, ())))
            near = next((NEAR[start] for start in NEAR if name.startswith(start)), ())
            yield Mutant(f"wipe/{name}", together, (*near, *suites))


def every():
    return {mutant.name: mutant for mutant in (*checks(), *wipes())}
