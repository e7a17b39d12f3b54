# SPDX-License-Identifier: Apache-2.0
"""System packages: installed with apt where there is one, and otherwise named for the user."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from contextlib import suppress

from scripts.env import Unavailable, cache, say


def _compiles(header: str, compiler: str = "cc") -> str:
    return f"echo '#include <{header}>' | {compiler} -E -x c -"


#: For each package, a shell command that succeeds if it is there, however it was installed.
PROBES = {
    "avr-libc": _compiles("avr/io.h", "avr-gcc -mmcu=atmega1284"),
    "binutils-aarch64-linux-gnu": "command -v aarch64-linux-gnu-ld",
    "cargo-web": "command -v cargo",  # Debian 12's plain cargo is too old for `cargo info`.
    "ccache": "command -v ccache",
    "chromium": "command -v chromium || command -v chromium-browser",
    "clang": "command -v clang",
    "clang-19": "command -v clang-19",
    "clang-format": "command -v clang-format",
    "clang-tidy": "command -v clang-tidy",
    "cmake": "command -v cmake",
    "device-tree-compiler": "command -v dtc",
    "doxygen": "command -v doxygen",
    "g++": "command -v c++",
    "gcc": "command -v cc",
    "gcc-arm-none-eabi": "command -v arm-none-eabi-gcc",
    "gcc-avr": "command -v avr-gcc",
    "gcc-multilib": _compiles("errno.h", "cc -m32"),
    "gcc-riscv64-unknown-elf": "command -v riscv64-unknown-elf-gcc",
    "git": "command -v git",
    "gperf": "command -v gperf",
    "libc6-dev": _compiles("stdio.h"),
    "libc6-dev-arm64-cross": "test -f /usr/aarch64-linux-gnu/include/stdio.h",
    "libclang-rt-dev": 'ls "$(clang -print-runtime-dir)"/libclang_rt.fuzzer*',
    "libcmocka-dev": _compiles("cmocka.h"),
    "libelf-dev": _compiles("libelf.h"),
    "libgcc-12-dev-arm64-cross": "ls /usr/lib/gcc-cross/aarch64-linux-gnu/*/libgcc.a",
    "libmbedtls-dev": _compiles("mbedtls/chachapoly.h"),
    "libnewlib-arm-none-eabi": _compiles("string.h", "arm-none-eabi-gcc"),
    "libsimavr-dev": _compiles("simavr/sim_avr.h"),
    "lld-19": "command -v ld.lld-19",
    "llvm": "command -v llvm-symbolizer",
    "make": "command -v make",
    "mosquitto": "command -v mosquitto || test -x /usr/sbin/mosquitto",
    "nextpnr-ice40": "command -v nextpnr-ice40",
    "ninja-build": "command -v ninja",
    "nodejs": "command -v node",
    "npm": "command -v npm",
    "openfpgaloader": "command -v openFPGALoader",
    "python3-dev": f"test -f {shlex.quote(sysconfig.get_path('include'))}/Python.h",
    "prometheus": "command -v promtool",
    "python3-venv": "python3 -c 'import ensurepip'",
    "qemu-user": "command -v qemu-aarch64",
    "shellcheck": "command -v shellcheck",
    "systemd": "command -v systemd-analyze",
    "valgrind": "command -v valgrind",
    "verilator": "command -v verilator",
    "yosys": "command -v yosys",
}

ARM = ("gcc-arm-none-eabi", "libnewlib-arm-none-eabi")
AVR = ("gcc-avr", "avr-libc", "libsimavr-dev", "libelf-dev")
#: For Clang. Installing Debian's GCC for this target would remove gcc-multilib.
AARCH64 = ("binutils-aarch64-linux-gnu", "libc6-dev-arm64-cross", "libgcc-12-dev-arm64-cross")
VERILATOR = ("verilator", "g++", "make")
ARM_CLANG = ("clang-19", "lld-19")
FUZZ = ("clang", "libclang-rt-dev", "libcmocka-dev", "libmbedtls-dev")
TEST_TOOLS = ("chromium", "doxygen", "git", "libcmocka-dev", "mosquitto", "valgrind")

GROUPS = {
    "host": ("gcc", "libc6-dev", "python3-dev"),
    "model": ARM,
    "test": (*TEST_TOOLS, *ARM_CLANG, *AVR, *VERILATOR, *FUZZ),
    "lint": ("clang-format", "clang-tidy", "libmbedtls-dev", "libsimavr-dev", "shellcheck"),
    "zephyr": ("ccache", "cmake", "device-tree-compiler", "gcc", "gperf", "make", "ninja-build"),
}


def require(*packages: str) -> None:
    """Install those of `packages` that are missing."""
    unfinished = _unfinished()
    missing = sorted({name for name in packages if name in unfinished or not _present(name)})
    if not missing:
        return
    names = " ".join(missing)
    root = _as_root()
    if root is None or not shutil.which("apt-get"):
        raise Unavailable(f"install these packages (Debian's names), then run again: {names}")

    say(f"Installing with apt: {names}")
    root += ["env", "DEBIAN_FRONTEND=noninteractive"]
    apt = [*root, "apt-get", "-y", "-o", "DPkg::Lock::Timeout=300"]
    with cache.locked("apt"):
        # Neither need succeed: one dead source fails an update, and the install may not mind.
        for preparation in ([*root, "dpkg", "--configure", "-a"], [*apt, "update"]):
            with suppress(Unavailable):
                cache.step("prepare apt", preparation)
        cache.step(f"install {names}", [*apt, "install", "--no-install-recommends", *missing])


def _present(name: str) -> bool:
    return subprocess.run(["/bin/sh", "-c", PROBES[name]], capture_output=True).returncode == 0


def _unfinished() -> set[str]:
    """Packages whose installation was interrupted: some of their files would pass a probe."""
    if not shutil.which("dpkg-query"):
        return set()
    query = ["dpkg-query", "--show", "--showformat=${Package} ${db:Status-Status}\n", *PROBES]
    rows = map(str.split, subprocess.run(query, capture_output=True, text=True).stdout.splitlines())
    return {row[0] for row in rows if row[-1] in ("half-installed", "unpacked", "half-configured")}


def _as_root() -> list[str] | None:
    """The words that make a command run as root, or None if there are none."""
    if os.geteuid() == 0:
        return []
    if not (shutil.which("sudo") and shutil.which("apt-get")):
        return None
    if subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0:
        return ["sudo"]
    ask = ["sudo", "-v", "-p", "To install packages with apt, sudo needs the password of %p: "]
    return ["sudo"] if sys.stdin.isatty() and subprocess.run(ask).returncode == 0 else None
