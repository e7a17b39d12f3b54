# SPDX-License-Identifier: Apache-2.0
"""The tour on emulated Cortex-Ms. After each step, no byte of RAM depends on a secret.

Two machines take it with different secrets. Their variables and stacks are compared, less what the
caller owns and what the step says it holds. Bytes that both have published may lie anywhere.
"""

import re
from pathlib import Path

import pytest

from ntru.native import cbuild, recipe
from scripts.emulators.machine import BUFFERS, RAM
from tests.assurance.timing.images import Image
from tests.assurance.timing.linked import link
from tests.assurance.timing.probe import Hooked

HERE = Path(__file__).parent
FILES = (HERE / "tour.c", HERE / "steps.c")
FUNCTIONS = [
    f"tour_{name}" for name in ["start", "next", "call", "finish", "hide", "known", "known_size"]
]
NAME, FLAGS = 0, 12  # In struct tour_step.
MAIL = 32000  # The size of the first member of tour.known.
HASHES_PUBLIC_KEY = 1 << 12

QUICK = Image("cortex-m0", "-Os", "small", sets=("ees401ep2",))
OTHERS = (
    Image("cortex-m0", "-O2", "fast", sets=("ees401ep2",)),
    Image("cortex-m0", "-Os", "fast", "c", sets=("ees401ep2",)),
    Image("cortex-m4", "-Os", "fast", sets=("ees401ep2",)),
    Image("cortex-m4", "-Os", "fast", "c", sets=("sntrup653",)),
)


class World:
    def __init__(self, elf, image, seed):
        self.machine = machine = Hooked(elf, image.core, trace=False, every_access=False)
        machine.call("tour_start", machine.put(f"{image.sets[0]}\0".encode()), seed)

    def take(self, step, flags):
        """What is left in the variables and on the stack, and what is public by now."""
        machine = self.machine
        result = machine.call("tour_call", step)
        stack = machine.stack()
        assert machine.call("tour_finish", step, result & 0xFFFFFFFF), result
        whole = machine.get(RAM, BUFFERS - RAM)
        known = machine.get(machine.call_pointer("tour_known"), machine.call("tour_known_size"))
        machine.call("tour_hide", flags)
        variables = machine.get(RAM, BUFFERS - RAM)
        machine.write(RAM, whole)
        return variables, stack, known


def is_public_half(one, other, at, known):
    """Two bytes could be among the public ones by chance, but hardly at one place in both."""
    mine, theirs = (memory[at & ~1 :][:2] for memory in (one, other))
    places = (match.start() for match in re.finditer(re.escape(mine), known[0]))
    return any(known[1].startswith(theirs, place) for place in places)


def is_of_last_tags(one, other, at, known):
    """Single bytes of the last letter's tag give a node its jitter.

    A gateway reads those of a request to resume, which lie before its answer of 30 bytes.
    """
    end = max(len(each[:MAIL].rstrip(b"\0")) for each in known)
    return (one[at], other[at]) in zip(*(each[:end][-(16 + 30) :] for each in known), strict=True)


def secret_places(one, other, known):
    """Where they differ, and no bytes around the place are public in both."""
    if one == other:
        return []
    assert len(one) == len(other)
    return [
        at
        for at in range(len(one))
        if one[at] != other[at]
        and not is_public_half(one, other, at, known)
        and not is_of_last_tags(one, other, at, known)
        and not any(
            one[start : start + 4] in known[0] and other[start : start + 4] in known[1]
            for start in range(max(at - 3, 0), min(at, len(one) - 4) + 1)
        )
    ]


@pytest.mark.parametrize(
    "image",
    [QUICK, *(pytest.param(image, marks=pytest.mark.full) for image in OTHERS)],
    ids=lambda image: f"{image}-{image.sets[0]}",
)
def test_no_step_leaves_a_secret_in_ram(image):
    files = [*FILES, *cbuild.sources(recipe.LINK_FOLDERS)]
    check(link(image, files, FUNCTIONS, ("SESSION",)), image)


def check(elf, image):
    """Take the tour with the image's first set. Returns the most stack that a step used."""
    worlds = [World(elf, image, seed) for seed in (1, 2)]
    machine, step, found, steps = worlds[0].machine, 0, [], 0
    deepest = 0
    while step := machine.call_pointer("tour_next", step):
        name_at, flags = (
            int.from_bytes(machine.get(step + at, 4), "little") for at in (NAME, FLAGS)
        )
        name = machine.get(name_at, 64).partition(b"\0")[0].decode()
        variables, stacks, known = zip(*(world.take(step, flags) for world in worlds), strict=True)
        if places := secret_places(*variables, known):
            found.append(f"{steps} {name}: {len(places)} bytes from {RAM + places[0]:#x}")
        if not flags & HASHES_PUBLIC_KEY and (places := secret_places(*stacks, known)):
            depths = len(stacks[0]) - places[-1], len(stacks[0]) - places[0]
            found.append(f"{steps} {name}: {len(places)} bytes of the stack, {depths} deep")
        deepest = max(deepest, len(stacks[0]))
        steps += 1
    assert steps > 55
    assert found == [], "\n".join(found)
    return deepest
