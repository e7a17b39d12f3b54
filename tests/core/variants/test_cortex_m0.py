# SPDX-License-Identifier: Apache-2.0
"""The variants as compiled for a Cortex-M0: extreme products, stored patterns and the stack."""

import random
from pathlib import Path

import pytest

from bench import patterns
from scripts.emulators import api, firmware
from scripts.emulators.machine import Machine
from tests.core.variants.choices import VARIANTS, for_cortex_m
from tests.support import vectors

#: Version 1, for the key in our known answers. Every later release must accept them.
STORED = Path(__file__).with_name("ees761ep1_patterns_v1.hex")


def machine_with_patterns(options):
    functions = (*api.FUNCTIONS, "ntru_patterns_compute", "ntru_patterns_attach")
    return Machine(firmware.build("cortex-m0", options, functions=functions))


def imported(machine, blob):
    context = machine.call_pointer("harness_context", 0, 0)
    key = machine.put(b"\xa5" * api.KEY_STRUCT, aligned=True)
    assert machine.call("ntru_private_key_import", context, key, machine.put(blob), len(blob)) == 0
    return context, key


def plain_product(a, positions):
    signs = [1 if 2 * i < len(positions) else -1 for i in range(len(positions))]
    terms = list(zip(signs, positions, strict=True))
    return [sum(sign * a[k - at] for sign, at in terms) % 2048 for k in range(len(a))]


@pytest.mark.parametrize("name", VARIANTS)
def test_extreme_products(name):
    machine = patterns.multiplier(for_cortex_m(name))
    n, terms = patterns.SHAPES[VARIANTS[name].sets[0]]
    draw = random.Random(1)
    a = [draw.choice([0, 2047, draw.randrange(2048)]) for _ in range(n)]
    for positions in (
        [0, n - 1],
        [0, 1, n - 2, n - 1],
        [*range(terms)],
        [*range(n - terms, n, 2), *range(n - terms + 1, n, 2)],
        draw.sample(range(n), terms),
    ):
        expected = plain_product(a, positions)
        for kept in (False, True) if name in patterns.KINDS else (False,):
            assert patterns.multiply(machine, a, positions, kept) == expected


def test_stored_patterns_decrypt_from_flash():
    data = vectors.load(vectors.OURS / "ees761ep1.json")
    machine = machine_with_patterns(for_cortex_m("overlapping"))
    context, key = imported(machine, vectors.field(data["key"], "private_blob"))
    stored = bytes.fromhex(STORED.read_text())
    in_flash = machine.put(stored, constant=True)
    assert machine.call("ntru_patterns_attach", context, key, in_flash, len(stored)) == 0

    def decrypt(case):
        ciphertext, out = vectors.field(case, "ciphertext"), machine.put(bytes(256))
        arguments = (machine.put(ciphertext), len(ciphertext), out, 256)
        length = machine.call("ntru_decrypt", context, key, *arguments)
        return machine.get(out, length) if length >= 0 else None

    assert data["cases"] and data["reject"]
    assert [decrypt(case) for case in data["reject"]] == [None] * len(data["reject"])
    for case in data["cases"]:
        assert decrypt(case) == vectors.field(case, "message")


def assert_stack_wiped(machine):
    """The wipe is the deepest thing on the stack only if it covers all that came before it."""
    assert machine.stack()[32:288] == bytes(256)


@pytest.mark.full
@pytest.mark.parametrize("profile", ["fast", "small"])
@pytest.mark.parametrize("name", ["standard", "product-form", "overlapping"])
def test_the_stack_is_wiped(name, profile):
    set_name = VARIANTS[name].sets[0]
    options = for_cortex_m(name, sets=(set_name,), profile=profile)
    keeps = name in patterns.KINDS
    machine = (
        machine_with_patterns(options) if keeps else Machine(firmware.build("cortex-m0", options))
    )
    core, draw = api.Api(machine), random.Random(1)

    # With no key to fill in, since that hashes the public key after the wipe.
    context = machine.call_pointer("harness_context", machine.put(draw.randbytes(128)), 128)
    chosen, out = machine.symbols[f"ntru_set_{set_name.upper()}"], machine.put(bytes(1024))
    private = machine.get(out, machine.call("ntru_keygen", context, chosen, 0, out, 1024))
    assert_stack_wiped(machine)
    ciphertext = core.encrypt(core.export(private, private=True), b"x", draw.randbytes(640))
    assert_stack_wiped(machine)
    assert core.decrypt(private, ciphertext) == b"x"
    assert_stack_wiped(machine)
    if keeps:
        context, key = imported(machine, private)
        out = machine.put(bytes(1024))
        size = machine.call("ntru_patterns_compute", context, key, out, 1024)
        assert_stack_wiped(machine)
        assert machine.call("ntru_patterns_attach", context, key, out, size) == 0
        assert_stack_wiped(machine)
