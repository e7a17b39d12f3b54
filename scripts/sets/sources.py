# SPDX-License-Identifier: Apache-2.0
"""The generated lines of each file, which lie between its two marks."""

import re
from collections.abc import Callable, Iterable, Iterator

from scripts.env import ROOT
from scripts.sets import answers, budgets, toom
from scripts.sets.table import HEADER_SIZE, Set, Sntrup, Sves, of_sntrup, of_sves, schemes

_MARKED = re.compile(r"(BEGIN \./run sets.*\n)(?:.*\n)*?(.*END \./run sets)")


def _if_linked(each: Set, *lines: str) -> tuple[str, ...]:
    return f"#ifdef CONFIG_NTRU_WITH_{each.name.upper()}", *lines, "#endif"


def _row(each: Set, *values: object) -> tuple[str, ...]:
    words = (each.name.upper(), each.name, f"{each.id:#04x}", *map(str, values))
    return _if_linked(each, f"SET({', '.join(words)});")


def _header(sets: list[Set]) -> Iterator[str]:
    for it in of_sves(sets):
        shape = f"{it.n}, {it.message_size}, {it.secret_size}, {it.terms}"
        yield f"#define NTRU_SHAPE_{it.name.upper()} {shape}"
        if it.product_form:
            yield f"#define NTRU_IS_PRODUCT_FORM_{it.name.upper()} 1"
    for kem in (each for each in sets if not isinstance(each, Sves)):
        name = kem.name.upper()
        degree, weight = (kem.p, kem.w) if isinstance(kem, Sntrup) else (0, 0)
        yield f"#define NTRU_SHAPE_{name} {degree}, 0, {kem.secret_size}, {weight}"
        yield f"#define NTRU_CIPHERTEXT_OF_{name} ~, {kem.ciphertext_size}"
        yield f"#define NTRU_ELEMENT_OF_{name} ~, {kem.element_size}"
        yield f"#define NTRU_WORK_OF_{name} {kem.work_size}"
    for scheme in schemes(sets):
        tests = [f"\ttest({each.name.upper()}, x)" for each in sets if each.scheme == scheme]
        yield " \\\n".join([f"\n#define NTRU_{scheme.upper()}_SETS_(test, x)", *tests])
    kems = [scheme.upper() for scheme in schemes(sets)[1:]]
    yield "\n#define NTRU_KEM_SETS_(test, x)" + "".join(f" NTRU_{it}_SETS_(test, x)" for it in kems)
    yield "#if " + " || ".join(f"defined(CONFIG_NTRU_NEEDS_{it})" for it in kems)
    yield "#define NTRU_LINKS_A_KEM_\n#endif"


def _schemes(sets: list[Set]) -> Iterator[str]:
    yield from (f"\tSCHEME_{scheme.upper()}," for scheme in schemes(sets))


def _dispatch(sets: list[Set]) -> Iterator[str]:
    """UP_TO_NAME() chooses among that scheme and those before it, of which some may be linked."""
    before = ""
    for scheme in schemes(sets)[1:]:
        name, table = scheme.upper(), f"{scheme}_scheme.member"
        define = f"#define UP_TO_{name}(set, member)"
        yield f'#ifdef CONFIG_NTRU_NEEDS_{name}\n#include "{scheme}/scheme.h"'
        if before:
            either = f"(IS(set, {name}) ? {table} : {before}(set, member))"
            yield f"#ifdef {before}\n{define} {either}\n#else\n{define} {table}\n#endif"
            yield f"#elif defined({before})\n{define} {before}(set, member)\n#endif"
        else:
            yield f"{define} {table}\n#endif"
        before = f"UP_TO_{name}"
    yield f"#define OF_A_KEM {before}"


def _sves(sets: list[Set]) -> Iterator[str]:
    for it in of_sves(sets):
        oid = (f"{byte:#04x}" for byte in it.oid.to_bytes(2))
        numbers = (*it.weights, it.dg, it.dm0, it.b_len, it.pk_len, it.c, *budgets.digests(it))
        yield from _row(it, *oid, it.hash, *numbers)


def _sntrup(sets: list[Set]) -> Iterator[str]:
    for it in of_sntrup(sets):
        yield from _row(it, it.p, it.q, it.w, it.element_size, it.rounded_size)


def _toom(sets: list[Set]) -> Iterator[str]:
    for it in of_sntrup(sets):
        start = f"const struct toom_tables ntru_toom_{it.name.upper()} = {{"
        yield from _if_linked(it, start, *toom.members(it.q), "};")


def _verilog(sets: list[Set]) -> Iterator[str]:
    for it in of_sves(sets):
        for_r, _, for_mask = budgets.digests(it)
        yield (
            f"      8'h{it.id:02x}: row <= of({it.n:4}, {it.d1:3}, {it.d2:2}, {it.d3:2},"
            f" {it.dm0:3}, {it.b_len:2}, {it.pk_len:2}, {it.c:2}, {for_r:2}, {for_mask:2},"
            f" {it.hash == 'sha256':d}, 'h{it.oid:04x});"
        )


def _described(each: Set) -> tuple[str, str, list[str]]:
    """Its name as people write it, the rest of its prompt, and what it needs."""
    if not isinstance(each, Sves):
        return each.name, each.prompt, [each.scheme.upper()]
    facts = f"nominally {8 * each.pk_len} bits, SHA-{each.hash.removeprefix('sha')}"
    needs = ["SHA1"] if each.hash == "sha1" else []
    if each.product_form:
        return each.name.upper(), f"{facts}, product form", [*needs, "PRODUCT_FORM"]
    return each.name.upper(), facts, [*needs, "ORDINARY_FORM"]


def _kconfig(sets: list[Set]) -> Iterator[str]:
    def linked(each: Set) -> str:
        return f"NTRU_WITH_{each.name.upper()}"

    def key_size(each: Set) -> int:
        return HEADER_SIZE + each.element_size + each.secret_size

    for each in sets:
        name, facts, _ = _described(each)
        yield f'config NTRU_SET_{name.upper()}\n\tbool "{name}: {facts}"\n\tselect {linked(each)}\n'
    yield 'endchoice\n\nmenu "Further sets to link"\n'
    yield f'config NTRU_WITH_ALL_SETS\n\tbool "All {len(of_sves(sets))} of NTRUEncrypt"'
    yield from (f"\tselect {linked(each)}" for each in of_sves(sets))
    yield "\thelp\n\t  Keys of any linked set can be imported and used. The workspace and the"
    yield "\t  NTRU_*_SIZE_MAX macros grow to fit the largest."
    for each in sets:
        name, _, needs = _described(each)
        yield f'\nconfig {linked(each)}\n\tbool "{name}"'
        yield from (f"\tselect NTRU_NEEDS_{need}" for need in needs)
    yield "\nendmenu\n\n# NTRU_PRIVATE_KEY_SIZE_MAX, for the defaults of other symbols."
    yield "config NTRU_PRIVATE_KEY_BYTES\n\tint"
    for each in sorted(sets, key=key_size, reverse=True):
        yield f"\tdefault {key_size(each)} if {linked(each)}"
    yield from (f"\nconfig NTRU_NEEDS_{it.upper()}\n\tbool" for it in schemes(sets)[1:])


def _answers(sets: list[Set]) -> Iterator[str]:
    for each in sets:
        key, ciphertext = answers.of(each)
        yield f"#define ANSWERS_{each.name.upper():10} 0x{key}, 0x{ciphertext}"


#: The last runs the core, so the others must be written first.
FILES: dict[str, Callable[[list[Set]], Iterable[str]]] = {
    "include/ntru/sets.h": _header,
    "subsys/ntru/scheme/Kconfig": _kconfig,
    "subsys/ntru/scheme/set.h": _schemes,
    "subsys/ntru/kem/dispatch.c": _dispatch,
    "subsys/ntru/sves/sets.c": _sves,
    "subsys/ntru/sntrup/sets.c": _sntrup,
    "subsys/ntru/sntrup/toom_tables.c": _toom,
    "drivers/ntru_accel/rtl/ntru_sves_sets.v": _verilog,
    "subsys/ntru/os/selftest/answers.h": _answers,
}


def text(file: str, sets: list[Set]) -> str:
    """The whole file, as it should be."""
    before, begin, end, after = _MARKED.split((ROOT / file).read_text())
    return "".join([before, begin, *(f"{line}\n" for line in FILES[file](sets)), end, after])
