# SPDX-License-Identifier: Apache-2.0
"""On Cortex-M0 and M4, neither the trace nor what is left in memory depends on a secret."""

import itertools

import pytest

from ntru.native import cbuild
from scripts.emulators import firmware
from tests.assurance.timing import cases, images, instructions
from tests.assurance.timing.compare import Subject
from tests.assurance.timing.images import QUICK, Image

#: Between them: both hashes, both forms of F, both encodings of a private key, and the default.
QUICK_SETS = ("ees743ep1", "ees401ep1", "ees443ep1", "ees659ep1")
#: The KEM and the seed only wrap the other operations, and the same way in every set.
WRAPPERS = ("keygen_from_seed", "encapsulate", "decapsulate", "decapsulate_failure")
UNWRAPPED = tuple(name for name in cases.OPERATIONS if name not in WRAPPERS)


def cells():
    """Yield an image, a set, the operations, and whether that is slow."""
    for image, name in zip(QUICK, QUICK_SETS, strict=True):
        yield image, name, cases.OPERATIONS, False
    yield Image("cortex-m4", "-Os", "fast", "c"), "ees401ep2", cases.OPERATIONS, False
    yield Image("cortex-m4", "-O2", "small", "public"), "ees401ep1", ("encrypt", "decrypt"), False

    for image in images.every("assembly"):
        yield image, "ees443ep1", cases.OPERATIONS, True
    for image, name in zip(
        images.every("c"), itertools.cycle(("ees443ep1", "ees401ep2", "ees401ep2"))
    ):
        yield image, name, cases.OPERATIONS, True
    # tests/core/ring/test_traces.py has more of these.
    for image in images.every("public"):
        if image.profile == "small":
            yield image, "ees401ep1", UNWRAPPED, True
    others = [name for name in cbuild.SETS if name not in QUICK_SETS]
    for name, image in zip(others, itertools.cycle(images.every("assembly"))):
        yield image, name, UNWRAPPED, True


def parameters():
    slow_by_test = {}
    for image, name, operations, slow in cells():
        for operation in operations:
            slow_by_test.setdefault((image, name, operation), slow)
    for test in sorted(slow_by_test, key=lambda test: str(test[0])):
        marks = [pytest.mark.full] * slow_by_test[test]
        yield pytest.param(*test, marks=marks, id="-".join(map(str, test)))


def check(subject, name, operation):
    # An import hashes the public key, which may stay on the stack; private_key_mismatch runs the
    # same code with that half fixed.
    subject.check(cases.runs(name, operation), stacks=operation != "private_key_import")


@pytest.mark.parametrize(("image", "name", "operation"), list(parameters()))
def test_secrets_do_not_show(image, name, operation):
    check(images.subject(image), name, operation)


@pytest.mark.full
@pytest.mark.parametrize("profile", images.PROFILES)
def test_secrets_do_not_show_with_one_set_linked(profile):
    subject = Subject(
        firmware.build("cortex-m0", firmware.options("ees743ep1", profile=profile)), "cortex-m0"
    )
    for operation in UNWRAPPED:
        check(subject, "ees743ep1", operation)


@pytest.mark.parametrize("image", QUICK, ids=str)
def test_success_and_failure_differ_only_in_the_last_function(image):
    subject, cycles = images.subject(image), []
    maker = cases.Cases("ees443ep1")
    _, valid = maker.encryption(maker.key, b"message")
    for key, result in ((maker.key, cases.TARGET_ENOBUFS), (maker.other, cases.TARGET_EBADMSG)):
        assert subject.driver.decrypt_nowhere(key.private, valid) == -result
        cycles.append(subject.machine.cost().by_function)
    success, failure = cycles
    assert {name for name in success | failure if success[name] != failure[name]} == {"decrypt"}
    assert abs(success["decrypt"] - failure["decrypt"]) < 30


def test_a_retry_is_the_same_work_again():
    """Which is all that it may show: nothing of the salt that was refused."""
    maker, runs = cases.Cases("ees449ep1"), {}
    public, message = maker.key.public, bytes(32)
    good, ciphertext = maker.encryption(maker.key, message)
    for number in range(3):
        salts = maker.refused_salt(message) + good
        runs[f"refused salt {number}"] = cases.gives(ciphertext, "encrypt", public, message, salts)
    images.subject(QUICK[0]).check(runs)


@pytest.mark.parametrize(
    "image",
    [
        pytest.param(image, marks=[pytest.mark.full] * slow, id=str(image))
        for image, slow in {image: slow for image, _, _, slow in reversed(list(cells()))}.items()
    ],
)
def test_nothing_divides_or_multiplies_long(image):
    assert not instructions.users(image.elf(), instructions.DIVISION)
    if image.core == "cortex-m0":  # tests/core/ring/test_traces.py has the Cortex-M3.
        assert not instructions.users(image.elf(), instructions.LONG_MULTIPLICATION)
