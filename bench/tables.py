# SPDX-License-Identifier: Apache-2.0
"""The Markdown tables of the docs and of `--table`, each a function of the rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from bench import measure, patterns, published, rows, targets
from bench.avr.measure import SETS as AVR_SETS
from bench.choices import CHOICES
from bench.peers.recipes import LIBRARIES, cores
from bench.rows import CONSTANT_TIME, KEM, OPERATIONS, PEER, Key, Row
from bench.sntrup import measure as sntrup
from bench.sntrup.products import DENSE
from scripts.emulators import power_model
from scripts.emulators.machine import OTHER

Rows = Mapping[Key, Row]

M0, M4 = "cortex-m0", "cortex-m4"
STAGES = (*measure.STAGES, OTHER)
_WORDS = {
    "cycles": "cycles",
    "ram_bytes": "RAM",
    "encrypt_decrypt_flash_bytes": "flash with encrypt",
    "all_flash_bytes": "flash with the other two",
}


def short(cycles: int | None) -> str:
    """To three figures."""
    if cycles is None:
        return "-"
    rounded = float(f"{cycles:.3g}")
    scale, unit = (1e6, "M") if rounded >= 1e6 else (1e3, "k")
    return f"{rounded / scale:#.3g}".rstrip(".") + f" {unit}"


def pick(
    found: Rows, name: str, variant: str = CONSTANT_TIME, profile: str = "fast", core: str = M0
) -> list[Row]:
    """The operations of one build."""
    keys = (Key(core, name, variant, profile, operation) for operation in OPERATIONS)
    return [found[key] for key in keys if key in found]


def _markdown(heading: str, lines: Iterable[Sequence[object]], text_columns: int = 1) -> str:
    titles = heading.split("|")
    rule = ["---" if column < text_columns else "--:" for column in range(len(titles))]
    cells = ([f"{c:,}" if isinstance(c, int) else str(c) for c in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in (titles, rule, *cells))


def _cycles(build: Sequence[Row]) -> list[str]:
    measured = {row.operation: row.cycles for row in build}
    return [short(measured.get(operation)) for operation in OPERATIONS]


def _memory(build: Sequence[Row]) -> list[int | None]:
    """RAM and flash to encrypt and decrypt."""
    return [max(row.ram_bytes for row in build[-2:]), build[-1].encrypt_decrypt_flash_bytes]


def _published(figures: published.Published | None) -> str:
    return " / ".join(map(short, figures.cycles)) + f" ({figures.source})" if figures else ""


def platform(found: Rows) -> str:
    return f"The Cortex-M figures on this page are from {pick(found, 'ees743ep1')[0].platform}.\n"


def target_table(found: Rows) -> str:
    lines = []
    for key, field, limit in targets.targets(found):
        value = getattr(found[key], field)
        verdict = f"{1 - value / limit:.1%}" if value <= limit else "**missed**"
        what = f"{key.operation}, {_WORDS[field]}"
        profile = f"{key.profile}, public addresses" if key.variant == rows.PUBLIC else key.profile
        lines.append([key.core, key.set, profile, what, value, limit, verdict])
    return _markdown("Core|Set|Profile|What|Measured|Target|To spare", lines, 4)


def _matrix(core: str, chosen: Callable[[str], bool]) -> Callable[[Rows], str]:
    def table(found: Rows) -> str:
        lines = [
            [name, variant, profile, *_cycles(build), build[0].ram_bytes, *_memory(build)]
            for name in measure.SETS
            for variant in filter(chosen, measure.variants(name))
            for profile in measure.PROFILES
            if (build := pick(found, name, variant, profile, core))
        ]
        heading = "Set|Variant|Profile|Keygen|Encrypt|Decrypt|RAM, keygen|RAM|Flash"
        return _markdown(heading, lines, 3)

    return table


def addresses(found: Rows) -> str:
    builds = [measure.PUBLIC_ADDRESSES._replace(set=name) for name in measure.SETS]
    lines = [
        [name, core, profile, *_cycles(build), build[0].ram_bytes, *_memory(build)]
        for core, name, variant, profile in (*builds, *measure.OTHER_PUBLIC)
        if (build := pick(found, name, variant, profile, core))
    ]
    return _markdown("Set|Core|Profile|Keygen|Encrypt|Decrypt|RAM, keygen|RAM|Flash", lines, 3)


def kem(found: Rows) -> str:
    lines = []
    for name in measure.SETS:
        m0, m4 = pick(found, name, KEM), pick(found, name, KEM, core=M4)
        cycles = [short(row.cycles) for row in (*m0, *m4)]
        lines.append([name, *cycles, *_memory(m0), m0[0].public_key_bytes, m0[0].ciphertext_bytes])
    heading = "Set|Encapsulate|Decapsulate|Encapsulate, M4|Decapsulate, M4|RAM|Flash"
    return _markdown(f"{heading}|Public key|Ciphertext", lines)


def stages(found: Rows) -> str:
    lines = [
        [name, variant, row.operation, *(short((row.stages or {}).get(s)) for s in STAGES)]
        for name in targets.SETS
        for variant in measure.variants(name)
        for row in pick(found, name, variant)
    ]
    return _markdown(f"Set|Variant|Operation|{'|'.join(map(str.capitalize, STAGES))}", lines, 3)


def paper(found: Rows) -> str:
    lines = []
    for name, figures in published.NTRU.items():
        variant = "product-form" if name in patterns.PRODUCT_FORM_SETS else "standard"
        builds = pick(found, name, variant), pick(found, name)
        for theirs, plain, ours in zip(figures.cycles, *builds, strict=True):
            assert theirs
            near = [
                f"{short(cycles)} ({cycles / theirs:.0%})"
                for cycles in (*map(plain.cycles_with, (0, 1, 2)), *map(ours.cycles_with, (0, 1)))
            ]
            lines.append([name, variant, plain.operation, short(theirs), *near])
    heading = "Set|Variant|Operation|Published|Model|1 wait state|2 wait states"
    heading += "|Constant time|1 wait state"
    return _markdown(heading, lines, 3)


def secret_product(found: Rows) -> str:
    def share(cycles: int | None, plain: int) -> str:
        return f"{short(cycles)} ({cycles / plain:.0%})" if cycles else "-"

    lines = []
    plain = pick(found, measure.PATTERN_SET, "standard")[-1].secret_product or {}
    for variant, kind in measure.PATTERN_KINDS.items():
        _, encrypt, decrypt = pick(found, measure.PATTERN_SET, variant)
        product = decrypt.secret_product or {}
        waiting = product["cycles"] + product["flash_accesses"]
        ours = [share(product.get(field), plain["cycles"]) for field in ("cycles", "kept_cycles")]
        theirs = share(patterns.PUBLISHED.get(variant), patterns.PUBLISHED["standard"])
        lines.append([kind, *ours, short(waiting), theirs, *_cycles([encrypt, decrypt])[1:]])
    heading = "Multiplier|F·e|F·e, patterns kept|F·e, 1 wait state|F·e, published|Encrypt|Decrypt"
    return _markdown(heading, lines)


def _peers(core: str) -> Callable[[Rows], str]:
    def table(found: Rows) -> str:
        lines = []
        for name in (*targets.CHECKED, *(peer for peer in LIBRARIES if core in cores(peer))):
            ours = name not in LIBRARIES
            build = pick(found, name, CONSTANT_TIME if ours else PEER, core=core)
            sizes = build[-1].public_key_bytes, build[-1].ciphertext_bytes
            label = f"**{name}**" if ours else name
            lines.append([label, *_cycles(build), *_memory(build), *sizes])
        return _markdown("Scheme|Keygen|Encrypt|Decrypt|RAM|Flash|Public key|Ciphertext", lines)

    return table


def sntrup_builds(found: Rows) -> str:
    lines = []
    for name in sntrup.SETS:
        for core, _, variant, profile in sorted(sntrup.builds(name)):
            build = pick(found, name, variant, profile, core)
            secret = variant == CONSTANT_TIME
            dense = not secret or (core, profile) == (M4, "fast")
            multiplier = DENSE[core].capitalize() if dense else "sparse"
            words = [name, core, profile, multiplier, "radix" if secret else "network"]
            ram = max(row.ram_bytes for row in build)
            flash = build[1].flash_bytes, build[0].all_flash_bytes
            lines.append([*words, *_cycles(build), ram, *flash])
    heading = "Set|Core|Profile|Multiplier|Sort|Keygen|Encapsulate|Decapsulate|RAM"
    return _markdown(f"{heading}|Flash, encapsulate|Flash, all three", lines, 5)


def sntrup_stages(found: Rows) -> str:
    names = (*sntrup.STAGES, OTHER)
    lines = [
        [core, row.operation, *(short((row.stages or {}).get(stage)) for stage in names)]
        for core in (M0, M4)
        for row in pick(found, "sntrup761", core=core)
    ]
    return _markdown(f"Core|Operation|{'|'.join(map(str.capitalize, names))}", lines, 2)


def sntrup_multipliers(found: Rows) -> str:
    lines = []
    for name in sntrup.SETS:
        for core in (M0, M4):
            _, encrypt, decrypt = pick(found, name, core=core)
            cycles = encrypt.multipliers or {}
            saved = cycles[DENSE[core] if core == M4 else "sparse"] - cycles["product_form"]
            shares = f"{saved / encrypt.cycles:.0%}", f"{2 * saved / decrypt.cycles:.0%}"
            each = (short(cycles[label]) for label in (DENSE[core], "sparse", "product_form"))
            lines.append([name, core, *each, *shares])
    heading = "Set|Core|Karatsuba or Toom|Sparse|Product form|Saved, encapsulate|Saved, decapsulate"
    return _markdown(heading, lines, 2)


def host(found: Rows) -> str:
    lines = [
        [row.set, row.platform, row.cycles, row.ram_bytes]
        for row in (found[targets.HOST], found[targets.HOST_PEER])
    ]
    return _markdown("Decryption|Machine|Ticks|RAM", lines, 2)


def energy(found: Rows) -> str:
    lines = []
    for core, board in rows.BOARDS.items():
        power = power_model.load(board)
        for name in targets.SETS:
            build = pick(found, name, core=core)
            times = " / ".join(f"{1e3 * r.cycles / power.clock_frequency:.1f}" for r in build)
            sending = round(1e6 * power.send_joules(build[0].ciphertext_bytes))
            lines.append([board, name, times, *(round(r.microjoules or 0) for r in build), sending])
    heading = "Board|Set|Milliseconds|Keygen, µJ|Encrypt, µJ|Decrypt, µJ|Sending the ciphertext, µJ"
    currents = [f"- `{b}`: {power_model.load(b).describe()}.\n" for b in rows.BOARDS.values()]
    return "".join((_markdown(heading, lines, 2), "\n", *currents))


def choices(found: Rows) -> str:
    power, lines = power_model.load(rows.BOARDS[M0]), []
    for choice in CHOICES:
        build = pick(found, choice.set, choice.variant, choice.profile)
        if choice.variant == KEM:  # Its keys are the raw scheme's.
            build = [pick(found, choice.set, profile=choice.profile)[0], *build]
        sent = build[1]
        times = (f"{1e3 * row.cycles / power.clock_frequency:.1f}" for row in build)
        sizes = sent.public_key_bytes, sent.ciphertext_bytes, max(row.ram_bytes for row in build)
        energies = sent.microjoules or 0, 1e6 * power.send_joules(sent.ciphertext_bytes)
        lines.append([choice.label, choice.strength, *sizes, *times, *map(round, energies)])
    heading = "Scheme|Strength|Public key|Ciphertext|RAM|Keygen, ms|Encapsulate, ms|Decapsulate, ms"
    return _markdown(f"{heading}|Encapsulate, µJ|Send, µJ", lines, 2)


def avr(found: Rows) -> str:
    lines = []
    for name in AVR_SETS:
        build = pick(found, name, core="avr")
        memory = max(row.ram_bytes for row in build), build[-1].encrypt_decrypt_flash_bytes
        lines.append([name.upper(), *_cycles(build), *memory, _published(published.AVR.get(name))])
    return _markdown("Set|Keygen cycles|Encrypt|Decrypt|RAM bytes|Flash bytes|Published", lines)


TABLES: dict[str, Callable[[Rows], str]] = {
    "platform": platform,
    "targets": target_table,
    "m0": _matrix(M0, lambda variant: variant == CONSTANT_TIME),
    "m4": _matrix(M4, lambda variant: variant == CONSTANT_TIME),
    "m0-variable-time": _matrix(M0, lambda variant: variant != CONSTANT_TIME),
    "m4-variable-time": _matrix(M4, lambda variant: variant != CONSTANT_TIME),
    "addresses": addresses,
    "kem": kem,
    "stages": stages,
    "paper": paper,
    "patterns": secret_product,
    "peers-m0": _peers(M0),
    "peers-m4": _peers(M4),
    "sntrup": sntrup_builds,
    "sntrup-stages": sntrup_stages,
    "sntrup-multipliers": sntrup_multipliers,
    "host": host,
    "avr": avr,
    "choices": choices,
    "energy": energy,
}
