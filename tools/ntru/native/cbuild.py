# SPDX-License-Identifier: Apache-2.0
"""Compiles the freestanding core outside Zephyr: for the host, or bare-metal for a Cortex-M.

The core reads the same CONFIG_NTRU_* macros here that Kconfig sets under Zephyr. Each source file
that is one of several alternatives tests those macros itself, so a build takes whole folders.
"""

import fcntl
import hashlib
import itertools
import os
import re
import subprocess
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from ntru.native import BuildError as BuildError

ROOT = Path(__file__).resolve().parents[3]
CORE = ROOT / "subsys" / "ntru"
BUILD = ROOT / "build" / "c"

_SETS_H = (ROOT / "include/ntru/sets.h").read_text()

#: The sets of each scheme but NTRUEncrypt, by its folder.
KEMS = {
    scheme.lower(): tuple(re.findall(r"test\((\w+)", members.lower()))
    for scheme, members in re.findall(r"#define NTRU_(\w+)_SETS_.*((?:\n\ttest.*)+)", _SETS_H)
}
#: NTRUEncrypt's sets.
SETS = KEMS.pop("sves")
SNTRUP_SETS = KEMS["sntrup"]
#: Every scheme's sets, with the default first.
ALL_SETS = tuple(dict.fromkeys(itertools.chain(["ees743ep1"], SETS, *KEMS.values())))

#: The folders behind <ntru/ntru.h>. They need no other library with the built-in hash.
KEM_FOLDERS = ("base", "ring", "symmetric", "sves", *KEMS, "kem")

WARNINGS = ("-Wall", "-Wextra", "-Wshadow", "-Wvla", "-Wstrict-prototypes")


@dataclass(frozen=True)
class Options:
    """The Kconfig choices of one build. The first set is the default."""

    sets: tuple[str, ...] = tuple(name for name in ALL_SETS if name in SETS)
    variant: str = "constant-time"
    profile: str = "fast"
    hash: str = "builtin"
    operations: tuple[str, ...] = ("keygen", "encrypt", "decrypt")
    #: Further symbols to set, without CONFIG_NTRU_: "ASM", "SECRET_ADDRESSES".
    extra: tuple[str, ...] = ()

    def defines(self) -> list[str]:
        symbols = [
            f"SET_{self.sets[0]}",
            *(f"WITH_{name}" for name in self.sets),
            *(f"NEEDS_{scheme}" for scheme, sets in KEMS.items() if set(self.sets) & set(sets)),
            f"VARIANT_{self.variant}",
            f"PROFILE_{self.profile}",
            f"HASH_{self.hash}",
            *self.operations,
            *self.extra,
        ]
        return [f"-DCONFIG_NTRU_{symbol.upper().replace('-', '_')}=1" for symbol in symbols]


def sources(folders: Iterable[str] = KEM_FOLDERS) -> list[Path]:
    """Every C and assembly file in these folders of subsys/ntru."""
    return sorted(path for folder in folders for path in (CORE / folder).rglob("*.[cS]"))


def _command(options: Options, flags: Sequence[str], compiler: str = "cc") -> list[str]:
    command = [compiler, "-std=c11", *WARNINGS, f"-I{ROOT / 'include'}", f"-I{CORE}"]
    return [*command, *options.defines(), *flags]


def generated(
    name: str,
    write: Callable[[Sequence[str], Path], str],
    inputs: Sequence[Path],
    options: Options,
    flags: Sequence[str],
) -> Path:
    """A source file for a build, made anew if `inputs` or the headers behind it have changed.

    `write` is given the compiler's command, and a file for the make rule that lists those headers.
    """
    command = _command(options, flags)
    output = BUILD / _digest(command) / name
    rule = output.with_suffix(".d")
    output.parent.mkdir(parents=True, exist_ok=True)
    with open(output.with_name("lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not rule.exists() or _stale(output, [*inputs, *_prerequisites(rule)]):
            output.unlink(missing_ok=True)
            partial = output.with_suffix(".partial")
            partial.write_text(write(command, rule))
            partial.replace(output)
    return output


def build(
    name: str,
    files: Sequence[Path],
    options: Options,
    flags: Sequence[str] = ("-O2",),
    link_flags: Sequence[str] = (),
    compiler: str = "cc",
) -> Path:
    """Compile and link `files`, and return the result. Unchanged objects are reused."""
    command = _command(options, flags, compiler)
    if not {"ASM", "ASM_AVR"} & set(options.extra):
        files = [file for file in files if file.suffix != ".S" or CORE not in file.parents]
    for scheme in KEMS:
        if not any(f"NEEDS_{scheme.upper()}" in word for word in command):  # Nothing would call it.
            files = [file for file in files if CORE / scheme not in file.parents]
    folder = BUILD / _digest(command)
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = list(pool.map(lambda file: _compile(command, file, folder), files))
        output = folder / f"{_digest([*map(str, objects), *link_flags])}-{name}"
        if _stale(output, objects):
            _make([compiler, *flags, *map(str, objects), *link_flags], output)
    return output


def _digest(words: Sequence[str]) -> str:
    return hashlib.sha256("\0".join(words).encode()).hexdigest()[:12]


def _stale(output: Path, inputs: Iterable[Path]) -> bool:
    try:
        made = output.stat().st_mtime_ns
        return any(path.stat().st_mtime_ns > made for path in inputs)
    except FileNotFoundError:
        return True


def _compile(command: list[str], source: Path, folder: Path) -> Path:
    output = folder / f"{source.stem}-{_digest([str(source)])}.o"
    rule = output.with_suffix(".d")
    if not rule.exists() or _stale(output, _prerequisites(rule)):
        _make([*command, "-MMD", "-MF", str(rule), "-MT", "object", "-c", str(source)], output)
    return output


def _prerequisites(rule: Path) -> list[Path]:
    words = re.findall(r"(?:\\ |[^\s\\])+", rule.read_text())[1:]
    return [Path(word.replace("\\ ", " ")) for word in words]


def _make(command: list[str], output: Path) -> None:
    """Run a compiler, so that `output` appears whole or not at all."""
    partial = output.with_name(f"{output.name}.partial")
    try:
        done = subprocess.run([*command, "-o", str(partial)], capture_output=True, text=True)
    except FileNotFoundError as error:
        raise BuildError(f"{command[0]} is not installed") from error
    if done.returncode != 0:
        raise BuildError(f"{' '.join(command)}\n{done.stderr}")
    partial.replace(output)
