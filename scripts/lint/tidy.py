# SPDX-License-Identifier: Apache-2.0
"""clang-tidy: on freestanding files with the host's flags, and on the rest with Zephyr's."""

import importlib.util
import json
import os
import re
import shlex
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from ntru.native import cbuild
from scripts import process
from scripts.env import ROOT, Unavailable, cache, riscv, zephyr

TIMEOUT = 600
BUILD = ROOT / "build" / "lint"

#: Between them, these builds compile every file that needs Zephyr: application, board, options.
ZEPHYR_BUILDS = (
    ("samples/sensor_node", "ntru_stm32f072b_disco", ()),
    ("samples/gateway", "ntru_nrf52840dk", ()),
    ("samples/sensor_node", "ntru_stm32f072b_disco", ("-DCONFIG_SAMPLE_MODE_SEALED=y",)),
    ("samples/gateway", "ntru_nrf52840dk", ("-DCONFIG_SAMPLE_MODE_SEALED=y",)),
    (
        "samples/sensor_node",
        "ntru_nrf52840dk",
        ("-DCONFIG_BOOTLOADER_MCUBOOT=y", "-DCONFIG_NTRU_UPDATE=y", "-DCONFIG_NTRU_UPDATE_BLE=y"),
    ),
    ("samples/minimal_node", "native_sim", ("-DCONFIG_NTRU_NODE_THREAD=y",)),
    ("samples/minimal_node", "nucleo_u575zi_q", ("-DCONFIG_NTRU_RANDOM_SEED=y",)),
    (
        "samples/minimal_node",
        "nucleo_f429zi",
        (
            "-DEXTRA_DTC_OVERLAY_FILE=../../tests/zephyr/stock/awkward.overlay",
            "-DCONFIG_MAIN_STACK_SIZE=1024",
        ),
    ),
    ("tests/zephyr/update/courier", "ntru_nrf52840dk", ()),
    ("samples/battery_node", "nucleo_l073rz", ("-DFILE_SUFFIX=off",)),
    ("samples/factory", "ntru_stm32f072b_disco", ()),
    ("tests/zephyr/energy/totals", "native_sim", ("-DEXTRA_CONF_FILE=shell.conf",)),
    (
        "tests/zephyr/core",
        "native_sim",
        ("-DCONFIG_NTRU_HASH_TINYCRYPT=y", "-DCONFIG_NTRU_SEAL=y"),
    ),
    ("tests/zephyr/sntrup", "native_sim", ("-DCONFIG_NTRU_SET_SNTRUP761=y",)),
    ("tests/zephyr/os/generator", "native_sim", ()),
    ("tests/zephyr/os/probe", "ntru_nrf52840dk", ()),
    ("tests/zephyr/os/services", "native_sim", ()),
    ("tests/zephyr/os/keys", "native_sim", ()),
    ("tests/zephyr/os/user", "ntru_nrf52840dk", ()),
    ("tests/zephyr/transport/wired", "native_sim", ()),
    (
        "tests/hardware/driver",
        "ntru_arty_a7",
        ("-DCONFIG_NTRU_ENERGY=y", "-DCONFIG_PM_DEVICE=y", "-DCONFIG_PM_DEVICE_RUNTIME=y"),
    ),
    ("bench/driver/firmware", "ntru_arty_a7", ()),
    ("bench/system/firmware", "ntru_ulx3s", ()),
    ("tests/zephyr/transport/ble", "native_sim", ()),
    ("tests/zephyr/transport/lora", "native_sim", ()),
    ("samples/gateway", "ntru_nrf52840dk", ("-DCONFIG_SAMPLE_BLE=y",)),
    ("samples/sensor_node", "ntru_nrf52840dk", ()),
)

#: These need the headers of the benchmark's peers, which lint does not download, or newlib.
LEFT_OUT = {
    ROOT / "bench/peers" / f"{name}.c"
    for name in ["libntru", "mlkem_native", "pqclean", "support", "wolfssl_mlkem", "wolfssl_x25519"]
}


class _Toom(cbuild.Options):
    """With the C of sntrup's multipliers for DSP instructions, which no Kconfig symbol selects."""

    def defines(self) -> list[str]:
        return [*super().defines(), "-DNTRU_SNTRUP_TOOM_"]


#: The core's alternatives exclude each other, so a file that names one is checked again.
HOST_BUILDS = (
    (cbuild.Options(extra=("LINK", "SESSION", "SEAL", "AEAD_DIRECT")), re.compile("")),
    (
        cbuild.Options(
            profile="small", hash="psa", extra=("LINK", "SEAL", "AEAD_PSA", "SECRET_ADDRESSES")
        ),
        re.compile("PROFILE_SMALL|HASH_PSA|AEAD_PSA|SECRET_ADDRESSES"),
    ),
    (
        cbuild.Options(sets=("ees761ep1",), variant="pattern"),
        re.compile(r"VARIANT_PATTERN|rotation\.h"),
    ),
    (cbuild.Options(sets=("ees761ep1",), variant="standard"), re.compile("VARIANT_STANDARD")),
    (cbuild.Options(cbuild.ALL_SETS), re.compile("(?i)sntrup")),
    (cbuild.Options(("sntrup761",), extra=("SECRET_ADDRESSES",)), re.compile('"sntrup/')),
    (_Toom(cbuild.SNTRUP_SETS), re.compile("SNTRUP_TOOM_|DIVSTEPS_JUMP")),
)

#: These files and folders name their sets, and have one build.
_EVERY_SET = replace(HOST_BUILDS[0][0], sets=cbuild.ALL_SETS)
OWN_BUILDS = {
    ROOT / "tests/assurance/fuzz": _EVERY_SET,
    ROOT / "tests/assurance/proofs/import.c": _EVERY_SET,
    ROOT / "tests/assurance/proofs/decode.c": cbuild.Options(("sntrup761",)),
    ROOT / "tests/core/sntrup": _Toom(cbuild.SNTRUP_SETS),
}

NEEDS_ZEPHYR = re.compile(
    r'#\s*include [<"](zephyr/|ntru_compat/|ntru/(zephyr|keys|accel|node)\.h|tinycrypt/)'
)

Check = tuple[Path, list[str]]


def check(files: Sequence[Path]) -> bool:
    files = [file for file in files if file not in LEFT_OUT]
    on_zephyr = [file for file in files if _needs_zephyr(file)]
    checks = [
        (file, _host_flags(options))
        for file in files
        if file not in on_zephyr
        for options in _host_builds(file)
    ]
    ok = True
    try:
        with cache.exclusive(BUILD / "lock", f"using {BUILD}"):
            flags = _zephyr_flags(on_zephyr, zephyr.require(emulator=False)) if on_zephyr else {}
    except Unavailable as error:
        print(f"clang-tidy leaves out the {len(on_zephyr)} files that need Zephyr: {error}")
    else:
        checks += flags.items()
        for file in sorted(set(on_zephyr) - set(flags)):
            print(f"{file}: no build in {Path(__file__).relative_to(ROOT)} compiles it")
            ok = False

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for result in pool.map(_tidy, checks):
            if not result.ok:
                print(result.output or "clang-tidy timed out")
                ok = False
    return ok


def _host_builds(file: Path) -> list[cbuild.Options]:
    own = [options for place, options in OWN_BUILDS.items() if file.is_relative_to(place)]
    return own or [options for options, mention in HOST_BUILDS if mention.search(file.read_text())]


def _needs_zephyr(file: Path) -> bool:
    text = file.read_text()
    names = re.findall(r'#include "([\w./]+)"', text)
    headers = [folder / name for name in names for folder in (file.parent, cbuild.CORE)]
    return bool(NEEDS_ZEPHYR.search(text)) or any(map(_needs_zephyr, filter(Path.exists, headers)))


def _tidy(check: Check) -> process.Result:
    file, flags = check
    folders = "bench|drivers|include|samples|subsys|tests|tools"
    own_headers = f"--header-filter=^{re.escape(str(ROOT))}/({folders})/"
    command = ["clang-tidy", "--quiet", own_headers, str(file), "--", *flags]
    return process.run(command, TIMEOUT, cwd=ROOT, capture=True)


def _host_flags(options: cbuild.Options) -> list[str]:
    zcbor = importlib.util.find_spec("zcbor")
    assert zcbor and zcbor.origin
    folders = [ROOT / "include", cbuild.CORE, ROOT / "samples/common", ROOT / "tests/support"]
    return [
        "-std=c11",
        "-D_POSIX_C_SOURCE=200809L",
        "-DZCBOR_CANONICAL",
        *options.defines(),
        *(f"-I{folder}" for folder in folders),
        f"-isystem{Path(zcbor.origin).parent / 'include'}",
    ]


def _zephyr_flags(files: Sequence[Path], found: zephyr.Zephyr) -> dict[Path, list[str]]:
    """Configure each build that may compile a file that has no flags yet."""
    flags: dict[Path, list[str]] = {}
    for application, board, options in ZEPHYR_BUILDS:
        places = [ROOT / application, cbuild.CORE]
        places += [ROOT / "drivers"] if application == "tests/hardware/driver" else []
        if not any(f.is_relative_to(place) for f in set(files) - set(flags) for place in places):
            continue
        # CMake keeps an option until it is given anew, so each list of them has its own folder.
        label = zlib.crc32(" ".join(options).encode())
        folder = BUILD / f"{application.replace('/', '-')}-{board}-{label:08x}"
        # Generated headers are all that is needed, so nothing but offsets.c is compiled.
        command = ["west", "build", "--pristine=auto", f"--board={board}", f"--build-dir={folder}"]
        command += ["--target=zephyr_generated_headers", application]
        command += ["--", *options] if options else []
        env = found.env | (riscv.require() if riscv.is_needed(board, found.base) else {})
        result = process.run(command, TIMEOUT, env, ROOT, capture=True)
        if not result.ok:
            print(result.output)
            continue
        for entry in json.loads((folder / "compile_commands.json").read_text()):
            if (file := Path(entry["file"]).resolve()) in files:
                flags.setdefault(file, _for_clang(shlex.split(entry["command"])))
    return flags


def _for_clang(command: list[str]) -> list[str]:
    """Of a GCC command, the flags that decide what the source means."""
    flags = ["--target=arm-none-eabi"] if "-mthumb" in command else []
    flags += ["--target=riscv32"] if "-mabi=ilp32" in command else []
    words = iter(command)
    for word in words:
        if word in ("-imacros", "-include", "-isystem"):
            flags += [word, next(words)]
        elif word.startswith("-I") and not Path(word[2:]).is_relative_to(ROOT):
            flags += ["-isystem", word[2:]]  # Zephyr's headers and macros are not ours to mend.
        elif word.startswith(
            ("-I", "-D", "-std=", "-mcpu=", "-m32", "-ffreestanding", "--sysroot")
        ):
            flags.append(word)
    return flags
