# SPDX-License-Identifier: Apache-2.0
"""The core in simavr, and the check that secrets show neither in its time nor in its memory."""

import functools

import pytest

from bench.avr import firmware
from bench.avr.machine import Machine
from scripts.emulators.api import Api
from tests.assurance.timing import compare


class Driver(firmware.Api, compare.Driver):
    def _private(self, context, data):
        """Imports each time, because keys are in RAM here and move about."""
        return Api._private(self, context, data)


def build(name, profile="fast", optimise="-Os", assembly=True, *, sets=(), full=True):
    """The test parameters `name` and `choices`, the latter being the arguments of machine()."""
    label = f"{name}-{profile}{optimise}{'' if assembly else '-c'}"
    choices = sets or (name,), profile, optimise, assembly
    return pytest.param(name, choices, id=label, marks=[pytest.mark.full] * full)


@functools.cache
def machine(sets, profile="fast", optimise="-Os", assembly=True):
    options = firmware.options(*sets, profile=profile, assembly=assembly)
    return Machine(firmware.build(options, optimise))


def check(machine, runs, *, stacks=True):
    """Raise Leak unless all runs take the same cycles and branches, and leave nothing behind.

    Cycles alone would miss a branch on each coefficient of a polynomial of fixed weight.
    """
    driver, seen = Driver(machine), {}
    size = machine.call("harness_workspace_size")
    for label, run in runs.items():
        run(driver)
        seen[label] = machine.cost(), machine.stack()
        if any(machine.get(machine.symbols["workspace"], size)):
            raise compare.Leak(f"{label!r} leaves the workspace not zero")
    (first, (cost, stack)), *others = seen.items()
    assert others, "one run has nothing to differ from"
    for label, (other, other_stack) in others:
        cycles, other_cycles = cost.by_function, other.by_function
        if differ := (cycles - other_cycles) + (other_cycles - cycles):
            raise compare.Leak(f"{first!r} and {label!r} differ by these cycles: {dict(differ)}")
        if other.trace != cost.trace:
            raise compare.Leak(f"{first!r} and {label!r} take different branches")
        if stacks and other_stack != stack:
            pairs = enumerate(zip(stack[::-1], other_stack[::-1], strict=False), 1)
            depths = [depth for depth, (a, b) in pairs if a != b]
            raise compare.Leak(f"{first!r} and {label!r} leave different stacks at {depths}")
