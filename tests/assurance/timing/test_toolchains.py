# SPDX-License-Identifier: Apache-2.0
"""The trace and residue checks with GCC and Clang, at each of Zephyr's levels, and with LTO.

Compiling costs more than running, so one image has both schemes and the link, and the ways through
the core take turns.
"""

import functools
import itertools

import pytest

from ntru.native import cbuild, recipe
from scripts.emulators import api, firmware, model
from tests.assurance.residue import test_ram as tour
from tests.assurance.timing import cases, instructions, linked, sntrup_cases
from tests.assurance.timing import test_symmetric as symmetric
from tests.assurance.timing.compare import Subject
from tests.assurance.timing.images import Image

#: Between them: both hashes, both forms of F, and both encodings of a private key.
SETS = ("ees443ep1", "ees401ep1", "sntrup653")
COLUMNS = tuple(itertools.product((firmware.CLANG, firmware.GCC), model.CORES))
#: A level, and the profile and path of each column. Each column has every path.
MATRIX = {
    "-Os": ("fast assembly", "small c", "small public", "fast public-c"),
    "-O2": ("small public-c", "fast assembly", "fast c", "small public"),
    "-Oz": ("small c", "fast public-c", "fast assembly", "small assembly"),
    "-Os -flto": ("small assembly", "fast public", "fast assembly", "small assembly"),
    "-O2 -flto": ("fast c", "small assembly", "fast public-c", "fast c"),
    "-Og": ("fast public", "fast c", "small assembly", "fast assembly"),
    "-O0": ("fast assembly", "small public", "fast c", "small assembly"),
}
IMAGES = tuple(
    Image(chip, level, *cell.split(), SETS, compiler)
    for level, cells in MATRIX.items()
    for (compiler, chip), cell in zip(COLUMNS, cells, strict=True)
)
QUICK = IMAGES[0]


@pytest.fixture(
    scope="module",
    params=[pytest.param(i, marks=[pytest.mark.full] * (i != QUICK)) for i in IMAGES],
    ids=str,
)
def image(request):
    return request.param


@functools.cache
def elf(image):
    files = [api.HARNESS, symmetric.HERE / "ends.c", *tour.FILES]
    files += cbuild.sources(recipe.LINK_FOLDERS)
    functions = (*api.FUNCTIONS, *symmetric.FUNCTIONS, *tour.FUNCTIONS)
    return linked.link(image, files, functions, ("SESSION",))


@pytest.fixture(scope="module")
def subject(image):
    return Subject(elf(image), image.core, sram=image.public)


def first(runs, count):
    return dict(itertools.islice(runs.items(), count))


def test_ntruencrypt(subject):
    for operation in ("keygen_from_seed", "encrypt", "decrypt_any_length", "decapsulate"):
        subject.check(first(cases.runs("ees443ep1", operation), 2))
    for operation in ("keygen", "private_key_mismatch", "decrypt_failure"):
        subject.check(first(cases.runs("ees401ep1", operation), 4))


def test_sntrup(subject):
    for operation in ("private_key_mismatch", "encapsulate", "decapsulate"):
        subject.check(first(sntrup_cases.runs("sntrup653", operation), 3))


@pytest.mark.full
def test_sntrup_keygen(image):
    """Watching its SRAM addresses takes long, so that is left to test_sntrup.py."""
    Subject(elf(image), image.core).check(sntrup_cases.runs("sntrup653", "keygen"))


def test_link_traces(image):
    """Of the SRAM addresses only the AEAD's are new, and those are public in every image."""
    Subject(elf(image), image.core, sram=True).check(symmetric.aead_encryptions(), stacks=False)
    subject = Subject(elf(image), image.core)
    symmetric.test_seal_and_open(subject)
    symmetric.test_send_and_receive(subject)


def test_link_residue(image):
    """Which must also fit in CONFIG_NTRU_STACK_SIZE, less what that leaves to the caller."""
    assert tour.check(elf(image), image) <= (6144 if image.optimise == "-O0" else 4096) - 500


def test_nothing_divides(image):
    assert not instructions.users(elf(image), instructions.DIVISION)
