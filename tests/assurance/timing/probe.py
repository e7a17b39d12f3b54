# SPDX-License-Identifier: Apache-2.0
"""An emulated core that also digests SRAM addresses, or logs a call to find where two part."""

import ctypes
import functools
import mmap
from pathlib import Path

import unicorn
from unicorn import arm_const as arm
from unicorn.unicorn_py3.unicorn import uclib

from ntru.native import cbuild
from scripts.emulators.machine import RAM, Machine

ACCESS = 0x8000_0000  # marks an event as a data address, not an instruction's
LOG_EVENTS = 1 << 26

_DATA = unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE
_SCRATCH = tuple(getattr(arm, f"UC_ARM_REG_R{number}") for number in (0, 1, 2, 3, 12))


class _State(ctypes.Structure):
    _fields_ = (
        ("sram_digest", ctypes.c_uint64),
        ("log", ctypes.c_void_p),
        ("capacity", ctypes.c_uint32),
        ("count", ctypes.c_uint32),
    )


@functools.cache
def _hooks():
    source = Path(__file__).with_name("probe.c")
    flags = ("-O2", "-fPIC", "-shared")
    return ctypes.CDLL(str(cbuild.build("probe.so", [source], cbuild.Options(), flags)))


class Hooked(Machine):
    """A machine whose calls start with nothing in the scratch registers."""

    def __init__(self, image, core, *, trace, every_access):
        # A hook on an access in an IT block upsets Unicorn. Machine's own hook puts that right, so
        # it must see every access that ours do.
        super().__init__(image, core, trace=trace, strict=every_access)
        self._state = _State()

    def _attach(self, kind, name):
        callback = ctypes.cast(_hooks()[name], ctypes.c_void_p)
        everywhere = ctypes.c_uint64(1), ctypes.c_uint64(0)
        handle, state = ctypes.byref(ctypes.c_size_t()), ctypes.byref(self._state)
        assert uclib.uc_hook_add(self._uc._uch, handle, kind, callback, state, *everywhere) == 0

    def call_pointer(self, function, *arguments):
        self._state.sram_digest = self._state.count = 0
        # A prologue may push these for alignment, with whatever an earlier call left in them.
        for register in _SCRATCH:
            self._uc.reg_write(register, 0)
        return super().call_pointer(function, *arguments)


class Probe(Hooked):
    """A tracing machine. With `sram`, its trace covers the SRAM addresses too."""

    def __init__(self, image, core, sram):
        super().__init__(image, core, trace=True, every_access=sram)
        if sram:
            self._attach(_DATA, "digest_sram")

    def trace(self):
        return self.cost().trace, self._state.sram_digest


class Logger(Hooked):
    """A machine that keeps the events which a Probe digests."""

    def __init__(self, image, core, sram):
        super().__init__(image, core, trace=False, every_access=True)
        self._log = mmap.mmap(-1, 4 * LOG_EVENTS)
        self._state.log = ctypes.addressof(ctypes.c_char.from_buffer(self._log))
        self._state.capacity = LOG_EVENTS
        self._attach(unicorn.UC_HOOK_CODE, "log_instruction")
        self._attach(_DATA, "log_flash")
        if sram:
            self._attach(_DATA, "log_sram")

    def events(self):
        """Those of the last call."""
        return memoryview(self._log[: 4 * self._state.count]).cast("I")

    def describe_parting(self, one, other):
        """Where two calls' events first differ."""
        at = next((i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), None)
        if at is None:
            return f"after their first {min(len(one), len(other)):,} events"
        last = next(one[i] for i in reversed(range(at)) if not one[i] & ACCESS)
        if not (one[at] & other[at] & ACCESS):
            what = "a branch or a condition"
        else:
            what = "an SRAM address" if one[at] & ~ACCESS >= RAM else "a flash address"
        return f"in {self._function_at(last)}: {what}, at {last:#x}"
