# SPDX-License-Identifier: Apache-2.0
"""Images of the core for the ATmega1284, and its API in one of them."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from bench.avr.machine import Machine
from ntru.native import cbuild
from scripts.emulators import api
from scripts.env import debian

HARNESS = Path(__file__).with_name("harness.c")
FUNCTIONS = ("harness_room", *(name for name in api.FUNCTIONS if name != "harness_random_left"))
MESSAGE_ROOM = 255  # a message has a length byte

FLAGS = ("-mmcu=atmega1284", f"-I{cbuild.CORE / 'base/arch/avr'}")
FLAGS_FOR_SIZE = ("-ffunction-sections", "-fdata-sections")


def options(*sets: str, profile: str = "fast", assembly: bool = True) -> cbuild.Options:
    """The build that docs/reference/avr.md describes; without `assembly`, the portable C."""
    extra = ("SECRET_ADDRESSES", "ASM_AVR") if assembly else ("SECRET_ADDRESSES",)
    return cbuild.Options(sets=sets, profile=profile, extra=extra)


def sources() -> list[Path]:
    return [file for file in cbuild.sources() if file.suffix == ".c" or "avr" in file.stem]


def link(
    files: Sequence[Path], functions: Iterable[str], choices: cbuild.Options, optimise: str = "-Os"
) -> Path:
    """An image that holds the start-up code, `functions` and what they need, and nothing else."""
    debian.require(*debian.AVR)
    link_flags = ["-Wl,--gc-sections,--defsym=main=exit"]
    link_flags += [f"-Wl,--require-defined={name}" for name in functions]
    flags = (*FLAGS, *FLAGS_FOR_SIZE, optimise)
    return cbuild.build("image.elf", files, choices, flags, link_flags, "avr-gcc")


def build(
    choices: cbuild.Options, optimise: str = "-Os", functions: Iterable[str] = FUNCTIONS
) -> Path:
    """The core with the harness."""
    return link([HARNESS, *sources()], functions, choices, optimise)


class Api(api.Api):
    """With outputs no larger than they must be, and random bytes that take no RAM."""

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self.machine = machine
        self._room = machine.call("harness_room")

    def random_left(self) -> int:
        return self.machine.random_left()

    def encapsulate(self, public: bytes, random: bytes) -> tuple[bytes, bytes]:
        context = self._begin(random)
        out, secret = self.target.put(bytes(self._room)), self.target.put(bytes(api.SECRET))
        key = self._public(public)
        length = self._call("ntru_kem_encapsulate", context, key, out, self._room, secret)
        return self.target.get(out, length), self.target.get(secret, api.SECRET)

    def _output(self, function: str, *arguments: int) -> bytes:
        room = MESSAGE_ROOM if function == "ntru_decrypt" else self._room
        out = self.target.put(bytes(room))
        return self.target.get(out, self._call(function, *arguments, out, room))

    def _begin(self, random: bytes = b"") -> int:
        self.machine.release()
        self.machine.feed(random)
        return self.machine.call_pointer("harness_context")
