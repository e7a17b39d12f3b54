# SPDX-License-Identifier: Apache-2.0
"""NTRUEncrypt on the ATmega1284: known answers, and constant time."""

import pytest

from bench.avr import firmware
from bench.avr.machine import DoesNotFit, Machine
from ntru.native import cbuild
from scripts.emulators.api import Refused
from scripts.env import ROOT
from tests.assurance.timing import cases
from tests.core.avr import subject
from tests.core.avr.subject import build
from tests.support import vectors

#: Between them: both hashes, both forms of F, and both encodings of a private key.
QUICK_SETS = ("ees443ep1", "ees401ep1")
#: Its `fast` workspace leaves no room for a private key and an output.
TOO_LARGE = "ees1499ep1"

QUICK = [build(name, full=False) for name in QUICK_SETS]
OTHER_CHOICES = [
    build("ees443ep1", "small"),
    build("ees443ep1", optimise="-O2"),
    build("ees401ep2", assembly=False),
]
#: These share one image.
REST = tuple(name for name in cbuild.SETS if name not in (*QUICK_SETS, TOO_LARGE))
OTHER_SETS = [*(build(name, sets=REST) for name in REST), build(TOO_LARGE, "small")]


@pytest.mark.parametrize("folder", [vectors.OURS, vectors.REFERENCE], ids=["ours", "reference"])
@pytest.mark.parametrize(("name", "choices"), [*QUICK, *OTHER_CHOICES, *OTHER_SETS])
def test_known_answers(name, choices, folder):
    if not folder.is_relative_to(ROOT) and not folder.is_dir():
        pytest.skip(f"{folder} is not there")
    api = firmware.Api(subject.machine(*choices))
    assert vectors.failures(api, folder / f"{name}.json") == []


@pytest.mark.parametrize("operation", cases.OPERATIONS)
@pytest.mark.parametrize(("name", "choices"), [QUICK[0], build(QUICK_SETS[1]), *OTHER_CHOICES])
def test_secrets_do_not_show(name, choices, operation):
    # An import hashes the public key, which may stay on the stack.
    stacks = operation != "private_key_import"
    subject.check(subject.machine(*choices), cases.runs(name, operation), stacks=stacks)


@pytest.mark.full
def test_the_largest_set_needs_the_small_profile():
    api = firmware.Api(subject.machine((TOO_LARGE,)))
    with pytest.raises(DoesNotFit):
        vectors.failures(api, vectors.OURS / f"{TOO_LARGE}.json")


def test_errors_can_be_told_apart():
    """With avr-libc's own <errno.h> these would be one number."""
    api = firmware.Api(subject.machine(("ees443ep1",), "fast", "-Os", True))
    ours, foreign = (
        vectors.field(vectors.load(vectors.OURS / f"{name}.json")["key"], "public_blob")
        for name in QUICK_SETS
    )
    for number, arguments in {
        122: (ours, bytes(50), bytes(32)),  # EMSGSIZE
        61: (ours, b"", bytes(31)),  # ENODATA, from the random source
        77: (ours[:-1], b"", bytes(32)),  # EBADMSG
        134: (foreign, b"", bytes(32)),  # ENOTSUP
    }.items():
        with pytest.raises(Refused) as refusal:
            api.encrypt(*arguments)
        assert refusal.value.result == -number


@pytest.mark.full
@pytest.mark.parametrize(("name", "profile"), [("ees443ep1", "fast"), ("ees401ep1", "small")])
def test_public_addresses_where_int_has_16_bits(name, profile):
    machine = Machine(firmware.build(cbuild.Options((name,), profile=profile)))
    assert vectors.failures(firmware.Api(machine), vectors.OURS / f"{name}.json") == []
    subject.check(machine, cases.runs(name, "encrypt"), stacks=True)
