# SPDX-License-Identifier: Apache-2.0
"""The fuzzers: what each is made of, and how it is built and started."""

from dataclasses import dataclass
from pathlib import Path

from ntru.native import cbuild, recipe
from tests.core.variants.choices import VARIANTS
from tests.link.protocol.builds import WRAPPED

HERE = Path(__file__).parent

_SUPPORT = HERE.parents[1] / "support"
_OPTIONS = cbuild.Options(cbuild.ALL_SETS, extra=(*recipe.LINK_SYMBOLS, "SESSION"))
_SANITIZE = ("-O1", "-gline-tables-only", "-Werror", "-fsanitize=fuzzer-no-link,address,undefined")
_FLAGS = (*_SANITIZE, "-fno-sanitize-recover=all", f"-I{_SUPPORT}")
_LIBRARIES = ("-fsanitize=fuzzer", "-lcmocka", "-lmbedcrypto")
_WORLD = ("link/world.c", "../../link/protocol/rig.c", "../../link/protocol/pair.c")

#: Every multiplier in C: its options, and its flags.
_MULTIPLIERS = (
    (cbuild.Options(cbuild.ALL_SETS), ()),
    (cbuild.Options(cbuild.ALL_SETS), ("-U__SSE2__",)),
    (cbuild.Options(cbuild.ALL_SETS), ("-DNTRU_SNTRUP_TOOM_",)),
    (cbuild.Options(profile="small"), ("-U__SSE2__",)),
    (cbuild.Options(cbuild.ALL_SETS, extra=("SECRET_ADDRESSES",)), ()),
    (cbuild.Options(profile="small", extra=("SECRET_ADDRESSES",)), ()),
    *((options, ()) for options in VARIANTS.values()),
)


@dataclass(frozen=True)
class Fuzzer:
    name: str
    #: Its targets, as patterns in this folder.
    files: tuple[str, ...]
    #: A regular expression for the files whose coverage is reported.
    subject: str
    longest_input: int
    #: How many inputs the test suite tries, seeds included.
    quick_runs: int


FUZZERS = {
    fuzzer.name: fuzzer
    for fuzzer in (
        Fuzzer(
            "stored",
            ("stored/*.c", "../../core/queue/nor.c"),
            r"sves/(public|private)_key|kem/blob|sntrup/(keys|check)|store/",
            4096,
            1000,
        ),
        Fuzzer(
            "ciphertexts",
            ("ciphertexts/*.c",),
            r"sves/(..crypt|message|blind|kem)|sntrup/(kem|encode)|seal/|symmetric/(aead|chacha|poly)",
            4096,
            300,
        ),
        Fuzzer(
            "packets",
            ("packets/*.c",),
            r"link/channel/|senml/|service/(gateway_batch|packing)",
            1024,
            3000,
        ),
        Fuzzer(
            "control",
            ("control/*.c", "../../link/control/device.c", "../../core/queue/nor.c"),
            r"service/control/",
            512,
            2000,
        ),
        Fuzzer(
            "messages",
            ("link/messages.c", *_WORLD),
            r"link/(common|sealed|session)/",
            256,
            1000,
        ),
        Fuzzer(
            "fleet",
            ("link/fleet.c", *_WORLD),
            r"link/(common|sealed|session)/",
            256,
            100,
        ),
        Fuzzer(
            "multipliers",
            ("multipliers/compare.c",),
            r"ring/(?!pack|trits)|sntrup/(hankel|multiply)|pattern",
            4096,
            100,
        ),
    )
}


def _swapped(files, stand_ins):
    return [stand_ins.get(file, file) for file in files]


def multipliers(stand_ins, extra):
    for options, flags in _MULTIPLIERS:
        files = [HERE / "multipliers/multiplier.c", *cbuild.sources(("base",))]
        for pattern in ("ring/**/*.c", "sntrup/[fhlmt]*.c"):
            files += sorted(cbuild.CORE.glob(pattern))
        flags = (*_FLAGS, *extra, *flags, "-fPIC", "-fvisibility=hidden", "-ffunction-sections")
        linking = ("-shared", "-Wl,--gc-sections")
        yield str(
            cbuild.build("mul.so", _swapped(files, stand_ins), options, flags, linking, "clang")
        )


def build(fuzzer, stand_ins=None, extra=()):
    """`stand_ins` maps source files of the product to others that take their place."""
    stand_ins = stand_ins or {}
    senml, senml_flags = recipe.senml()
    files = [HERE / "fuzz.c", HERE / "input.c", HERE / "keys.c", _SUPPORT / "prng.c"]
    files += [file.resolve() for each in fuzzer.files for file in sorted(HERE.glob(each))]
    files += cbuild.sources(recipe.LINK_FOLDERS)
    if fuzzer.name == "packets":
        files += [
            *senml,
            *(cbuild.CORE / "service" / it for it in ("gateway_batch.c", "packing.c")),
        ]
    if fuzzer.name == "control":
        files += [*cbuild.sources(["service/control"]), cbuild.CORE / "service/packing.c"]
    flags = (*_FLAGS, *extra, *senml_flags, "-Wno-unused-but-set-variable")  # zcbor has one.
    flags += (f"-fsanitize-coverage-ignorelist={HERE / 'unguided.txt'}",)
    libraries = _LIBRARIES
    if _WORLD[0] in fuzzer.files:
        libraries += tuple(f"-Wl,--wrap={name}" for name in WRAPPED)
    if fuzzer.name == "multipliers":
        libraries += tuple(multipliers(stand_ins, extra))
    return cbuild.build(
        fuzzer.name, _swapped(files, stand_ins), _OPTIONS, flags, libraries, "clang"
    )


def command(fuzzer, program, folder, *flags):
    """Fuzzes in `folder`: its corpus gets the seeds and grows, and a finding is written there."""
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    limits = [f"-max_len={fuzzer.longest_input}", "-timeout=60", "-detect_leaks=0"]
    return [program, f"--seeds={corpus}", f"-artifact_prefix={folder}/", *limits, *flags, corpus]
