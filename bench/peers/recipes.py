# SPDX-License-Identifier: Apache-2.0
"""How each peer is built."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench import targets, thesis
from bench.peers import crates
from scripts.emulators import model

HERE = Path(__file__).parent
M0, M4 = model.CORES
MLKEM_NATIVE = "mlkem-native-768"
WOLFSSL_MLKEM, WOLFSSL_X25519 = "wolfssl-ml-kem-768", "wolfssl-x25519"


@dataclass(frozen=True)
class Recipe:
    files: list[Path]
    flags: list[str]
    #: Its first call computes tables or blinding values that later calls reuse.
    warms_up: bool = False
    #: It makes misaligned accesses, on which a real Cortex-M0 would fault.
    misaligned: bool = False
    #: Makes the keys of a peer that has no peer_keygen().
    keys: Callable[[], bytes] | None = None


def libntru_folder() -> Path:
    return crates.require(crates.LIBNTRU) / "src/c/src"


def libntru(name: str, *, bare_metal: bool = True) -> Recipe:
    folder = libntru_folder()
    parts = "arith bitstring encparams hash idxgen key mgf ntru poly sha1 sha2"
    flags = [f"-I{folder}", f"-DPEER_SET={name.upper()}"]
    if bare_metal:
        flags += [f"-I{HERE / 'include'}", *(f"-Dhtole{bits}(x)=(x)" for bits in (16, 32, 64))]
    return Recipe(_files("libntru", folder, parts), flags, misaligned=True)


def _mlkem(size: int) -> Recipe:
    root = crates.require(crates.MLKEM) / "pqclean"
    folder = root / f"crypto_kem/ml-kem-{size}/clean"
    parts = "cbd indcpa kem ntt poly polyvec reduce symmetric-shake verify ../../../common/fips202"
    flags = [f"-I{folder}", f"-I{root / 'common'}", f"-DPEER_PREFIX=PQCLEAN_MLKEM{size}_CLEAN_"]
    return Recipe(_files("pqclean", folder, parts), [*flags, f"-I{HERE / 'include'}"])


def _sntrup761() -> Recipe:
    root = crates.require(crates.NTRU_PRIME) / "pqclean"
    folder = root / "crypto_kem/sntrup761/clean"
    parts = " ".join([*sorted(path.stem for path in folder.glob("*.c")), "../../../common/sha2"])
    flags = [f"-I{folder}", f"-I{root / 'common'}", "-DPEER_PREFIX=PQCLEAN_SNTRUP761_CLEAN_"]
    return Recipe(_files("pqclean", folder, parts), [*flags, f"-I{HERE / 'include'}"])


def _mlkem_native() -> Recipe:
    folder = crates.require(crates.AWS_LC) / "aws-lc/crypto/fipsmodule/ml_kem/mlkem"
    keccak = crates.require(crates.MLKEM) / "pqclean/common"
    flags = [f"-I{path}" for path in (HERE / "include/mlkem", folder, keccak)]
    flags += [f"-idirafter{HERE / 'include/rv32'}"]
    parts = "compress indcpa kem poly poly_k sampling verify"
    return Recipe(_files("mlkem_native", folder, parts), flags)


def _wolfssl(adapter: str, parts: str, assembly: str) -> Recipe:
    root = crates.require(crates.WOLFSSL) / "wolfssl-src"
    folder = root / "wolfcrypt/src"
    files = _files(adapter, folder, parts)
    files += [folder / f"port/arm/thumb2-{part}.S" for part in assembly.split()]
    return Recipe(files, [f"-I{root}", f"-I{HERE / 'include/wolfssl'}", "-DWOLFSSL_USER_SETTINGS"])


def _binary(level: thesis.Level) -> Recipe:
    flags = [f"-DN={level.n}", f"-DQ={level.q}", f"-DD={level.d}"]
    return Recipe([thesis.SOURCE, HERE / "support.c"], flags)


def _mbedtls(adapter: str, parts: str, defines: str, keys: Callable[[], bytes] | None) -> Recipe:
    root = crates.require(crates.MBEDTLS) / "vendor"
    flags = [f"-I{root / 'include'}", f"-I{HERE / 'include'}"]
    flags += [f"-D{define}" for define in defines.split()]
    flags += ["-DMBEDTLS_CONFIG_FILE=<peer_mbedtls_config.h>"]
    parts += " bignum constant_time platform_util"
    return Recipe(_files(adapter, root / "library", parts), flags, warms_up=True, keys=keys)


def _ecdh(bits: int) -> Recipe:
    curve = "MBEDTLS_ECP_DP_" + ("CURVE25519" if bits == 255 else f"SECP{bits}R1")
    defines = f"{curve}_ENABLED PEER_CURVE={curve} PEER_BITS={bits}"
    return _mbedtls("ecdh", "ecdh ecp ecp_curves", defines, None)


def _rsa(bits: int) -> Recipe:
    parts = "md rsa rsa_internal sha256"
    return _mbedtls("rsa", parts, f"PEER_RSA_BITS={bits}", partial(_rsa_keys, bits))


def _rsa_keys(bits: int) -> bytes:
    """Fermat's test is enough: with a composite, the measured round trip would fail."""
    generator = random.Random(bits)
    small = math.factorial(2000)
    primes: list[int] = []
    while len(primes) < 2:
        x = generator.getrandbits(bits // 2) | 3 << (bits // 2 - 2) | 1
        if math.gcd(x, small) == 1 and x % 65537 != 1 and pow(2, x - 1, x) == 1:
            primes.append(x)
    return math.prod(primes).to_bytes(bits // 8) + b"".join(x.to_bytes(bits // 16) for x in primes)


def _files(adapter: str, folder: Path, parts: str) -> list[Path]:
    theirs = [folder / f"{part}.c" for part in parts.split()]
    return [HERE / f"{adapter}.c", HERE / "support.c", *theirs]


#: Each may raise Unavailable.
PEERS: dict[str, Callable[[], Recipe]] = {
    **{f"libntru-{name}": partial(libntru, name) for name in targets.SETS},
    "pqclean-sntrup761": _sntrup761,
    "ml-kem-512": partial(_mlkem, 512),
    "ml-kem-768": partial(_mlkem, 768),
    MLKEM_NATIVE: _mlkem_native,
    WOLFSSL_MLKEM: partial(
        _wolfssl, "wolfssl_mlkem", "memory sha3 wc_mlkem wc_mlkem_poly", "mlkem-asm sha3-asm"
    ),
    "x25519": partial(_ecdh, 255),
    WOLFSSL_X25519: partial(_wolfssl, "wolfssl_x25519", "", "curve25519"),
    "p-256": partial(_ecdh, 256),
    "rsa-2048": partial(_rsa, 2048),
    "rsa-3072": partial(_rsa, 3072),
}
#: Those that stand in the tables of peers. The rest are there for the thesis's comparison.
LIBRARIES = tuple(PEERS)

PEERS |= {level.binary: partial(_binary, level) for level in thesis.LEVELS}
PEERS |= {level.curve: partial(_ecdh, level.field) for level in thesis.LEVELS if level.field}


def cores(name: str) -> tuple[str, ...]:
    """Those on which a peer is measured."""
    if name == MLKEM_NATIVE:
        return M0, M4, model.RV32
    if name in (WOLFSSL_MLKEM, WOLFSSL_X25519):
        return (M4,)
    return model.CORES if name in LIBRARIES else (M0,)
