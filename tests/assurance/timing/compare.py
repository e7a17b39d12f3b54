# SPDX-License-Identifier: Apache-2.0
"""Runs one operation on different secrets, and compares what each run shows and leaves behind."""

from scripts.emulators.api import KEY_STRUCT, ROOM, Api
from tests.assurance.timing.probe import Logger, Probe


class Leak(AssertionError):
    """Something that must not depend on a secret does."""


class Driver(Api):
    """The API, with fewer calls around the one that is examined."""

    def __init__(self, target):
        super().__init__(target)
        self._imported = {}

    def keygen(self, name, random):
        """Asks for no key struct, whose public fingerprint would be hashed after the wipe."""
        return self._output("ntru_keygen", self._begin(random), self._set(name), 0)

    def import_private(self, private):
        super()._private(self._begin(), private)

    def decrypt_nowhere(self, private, ciphertext):
        """Decrypt with no room for the message, which stops just after the verdict."""
        context = self._begin()
        key = self._private(context, private)
        return self.target.call("ntru_decrypt", context, key, *self._bytes(ciphertext), 0, 0)

    def with_public(self, function, public, random, *arguments):
        """Call function(context, key, arguments..., out, its size). Bytes go as their address."""
        context = self._begin(random)
        return self._output(function, context, self._public(public), *self._placed(arguments))

    def with_private(self, function, private, *arguments):
        context = self._begin()
        key = self._private(context, private)
        return self._output(function, context, key, *self._placed(arguments))

    def plain(self, function, *arguments, size):
        """Call function(arguments..., out), and return the `size` bytes that it wrote."""
        self.target.release()
        out = self.target.put(bytes(ROOM))
        self._call(function, *self._placed(arguments), out)
        return self.target.get(out, size)

    def _placed(self, arguments):
        return [self.target.put(x) if isinstance(x, bytes) else x for x in arguments]

    def _private(self, context, data):
        """Imports each key once. A key is the only thing in flash, so it never moves."""
        if data not in self._imported:
            key = super()._private(context, data)
            self._imported[data] = self.target.get(key, KEY_STRUCT)
            return key
        self.target.put(data, constant=True)
        return self.target.put(self._imported[data], aligned=True)


class Subject:
    """An image under test. With `sram`, SRAM addresses must be public too.

    A run is a function of a Driver, and the last call that it makes is the one that counts.
    """

    def __init__(self, image, core, *, sram=False):
        self._setup = image, core, sram
        self.machine = Probe(*self._setup)
        self.driver = Driver(self.machine)

    def check(self, runs, *, stacks=True):
        """Raise Leak unless all runs have one trace, zero the workspace, and leave one stack."""
        (first, reference), *others = runs.items()
        assert others, "one run has nothing to differ from"
        trace, stack = self._observe(first, reference)
        for label, run in others:
            other_trace, other_stack = self._observe(label, run)
            if other_trace != trace:
                where = self._parting(reference, run)
                raise Leak(f"the traces of {first!r} and {label!r} diverge {where}")
            if stacks and other_stack != stack:
                pairs = zip(stack[::-1], other_stack[::-1], strict=False)
                depths = [depth for depth, (a, b) in enumerate(pairs, 1) if a != b] or [len(stack)]
                raise Leak(
                    f"{first!r} and {label!r} leave different stacks: {len(depths)} bytes, "
                    f"{depths[0]} to {depths[-1]} deep, of {len(stack)} used"
                )

    def _observe(self, label, run):
        machine = self.machine
        run(self.driver)
        seen = machine.trace(), machine.stack()
        if "workspace" in machine.symbols:
            size = machine.call_pointer("harness_workspace_size")
            if machine.get(machine.symbols["workspace"], size) != bytes(size):
                raise Leak(f"{label!r} leaves the workspace not zero")
        return seen

    def _parting(self, *runs):
        logger, logs = Logger(*self._setup), []
        for run in runs:
            run(Driver(logger))
            logs.append(logger.events())
        return logger.describe_parting(*logs)
