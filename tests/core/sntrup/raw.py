# SPDX-License-Identifier: Apache-2.0
"""sntrup/sntrup.h and its polynomials from Python, on every path of the core."""

import functools
import struct
from pathlib import Path

import pytest

from bench.sntrup.plain import SETS
from ntru.native import cbuild
from scripts.emulators import firmware
from scripts.emulators.api import Refused
from scripts.emulators.machine import Machine
from scripts.emulators.native import Library
from tests.core.sntrup.builds import TOOM

GUARD = b"\xa5" * 32
FUNCTIONS = (
    *("raw_set", "raw_work_size", "raw_player", "raw_tape", "raw_tape_left"),
    *(f"ntru_sntrup_{name}" for name in ("keygen", "encapsulate", "decapsulate", "check_private")),
)

#: The core, or None for the host; then the Kconfig choices.
BUILDS = {
    "host": (None, {}),
    "host-sparse": (None, {"extra": ("SECRET_ADDRESSES",)}),
    "host-toom": (None, {}),
    "host-psa": (None, {"hash": "psa"}),
    "m0": ("cortex-m0", {"extra": firmware.CORTEX_M}),
    "m0-small": ("cortex-m0", {"extra": firmware.CORTEX_M, "profile": "small"}),
    "m0-c": ("cortex-m0", {"extra": ("SECRET_ADDRESSES",)}),
    "m0-karatsuba": ("cortex-m0", {"extra": ("ASM",)}),
    "m4": ("cortex-m4", {"extra": firmware.CORTEX_M}),
    "m4-small": ("cortex-m4", {"extra": firmware.CORTEX_M, "profile": "small"}),
    "m4-c": ("cortex-m4", {}),
    "m4-public-small": ("cortex-m4", {"extra": ("ASM",), "profile": "small"}),
}
#: Between them the quick ones have every C file and all the assembly.
QUICK = ("host", "host-sparse", "host-toom", "m0", "m4")
EVERY_BUILD = [pytest.param(b, marks=() if b in QUICK else pytest.mark.full) for b in BUILDS]


@functools.cache
def target(build):
    core, choices = BUILDS[build]
    options = cbuild.Options(tuple(SETS), **choices)
    files = [Path(__file__).with_name("raw.c"), *cbuild.sources()]
    if core is None:
        return Library(files, options, ("-O2", *(TOOM if build == "host-toom" else ())))
    return Machine(firmware.link(core, files, FUNCTIONS, options), core, strict=False)


class Raw:
    """Buffers have exactly their size, at odd addresses, and what lies around them is checked."""

    def __init__(self, build, name):
        self.target = target(build)
        self.set = SETS[name]
        self._set = self.target.call_pointer("raw_set", self.set.p)
        self._work_size = self.target.call_pointer("raw_work_size", self.set.p)

    def keygen(self, random):
        work = self._begin()
        sizes = self.set.public_size, 2 * self.set.small_size, self.set.small_size + 32
        parts = [self._room(size) for size in sizes]
        self._call("keygen", work, *self._tape(random), *parts)
        public, smalls, tail = map(self.target.get, parts, sizes)
        return public, smalls + public + tail

    def encapsulate(self, public, random):
        work = self._begin()
        out, secret = self._room(self.set.ciphertext_size), self._room(32)
        key = self._constant(public), 0
        self._call("encapsulate", work, *self._tape(random), *key, out, secret)
        return self.target.get(out, self.set.ciphertext_size), self.target.get(secret, 32)

    def decapsulate(self, private, ciphertext):
        work, secret = self._begin(), self._room(32)
        self._call("decapsulate", work, *self._parts(private), self.target.put(ciphertext), secret)
        return self.target.get(secret, 32)

    def check_private(self, private):
        self._call("check_private", self._begin(), *self._parts(private))

    def random_left(self):
        return self.target.call_pointer("raw_tape_left")

    def multiply(self, a, small, function="multiply"):
        area = self._area(a)
        self._call(function, area, self._constant(small), returns=False)
        return self._coefficients(area)

    def invert_mod3(self, small):
        """The inverse, or None."""
        area, out = self._area([]), self._room(len(small))
        found = self._call("invert_mod3", area, out, self._constant(small), returns=False)
        return self.target.get(out, len(small)) if found else None

    def divide(self, g, f):
        work = self._begin()
        lent = self._room(self.set.public_size), self._room(self.set.small_size + 32)
        arguments = self._set, work, self._constant(g), self._constant(f), *lent
        at = self.target.call_pointer("ntru_sntrup_divide", *arguments)
        self._check_guards()
        return self._coefficients(at)

    def decode(self, kind, data):
        area = self._area([])
        self._call(f"decode_{kind}", area, self._constant(data), returns=False)
        return self._coefficients(area)

    def encode(self, kind, a, size):
        area, out = self._area(a), self._room(size)
        self._call(f"encode_{kind}", out, area, returns=False)
        return self.target.get(out, size)

    def sort(self, words):
        """The low two bits of each word, once they are in order."""
        self._begin()
        at = self._room(6 * len(words), struct.pack(f"<{len(words)}I", *words), aligned=True)
        size = len(words) // 4 + 1
        out = self._room(size)
        self.target.call("ntru_sntrup_sort_small", out, at, len(words))
        self._check_guards()
        return self.target.get(out, size)

    def _begin(self):
        self.target.release()
        self._guards = []
        return self._room(self._work_size, aligned=True)

    def _area(self, a):
        self._begin()
        return self._room(self._work_size - 256, struct.pack(f"<{len(a)}h", *a), aligned=True)

    def _coefficients(self, area):
        return list(struct.unpack(f"<{self.set.p}h", self.target.get(area, 2 * self.set.p)))

    def _room(self, size, start=b"", aligned=False):
        at = self.target.put(GUARD + start.ljust(size, b"\xcd") + GUARD, aligned=aligned)
        self._guards += [at, at + len(GUARD) + size]
        return at + len(GUARD)

    def _constant(self, data):
        return self.target.put(data, constant=True)

    def _parts(self, private):
        start, end = 2 * self.set.small_size, -self.set.small_size - 32
        return map(self._constant, (private[start:end], private[:start], private[end:]))

    def _tape(self, random):
        tape = self.target.call_pointer("raw_tape", self.target.put(random), len(random))
        return self.target.call_pointer("raw_player"), tape

    def _check_guards(self):
        assert all(self.target.get(at, len(GUARD)) == GUARD for at in self._guards), "overrun"

    def _call(self, function, *arguments, returns=True):
        result = self.target.call(f"ntru_sntrup_{function}", self._set, *arguments)
        self._check_guards()
        if returns and result != 0:
            raise Refused(function, result)
        return result
