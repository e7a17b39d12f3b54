# SPDX-License-Identifier: Apache-2.0
"""Runs one proof through CBMC, as it is or with its planted fault."""

import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from ntru.native import cbuild
from scripts import process
from scripts.env import cbmc

HERE = Path(__file__).parent
TIMEOUT = 1800
#: A proof that has gone wrong eats all the memory and time that it is given.
CONFINED = ("/bin/sh", "-c", 'ulimit -v 5000000 && ulimit -t 600 && exec "$@"', "sh")
REACH = "reach: "

#: Besides CBMC's standard ones: bounds, pointers, signed overflow, shifts, division, loop bounds.
CHECKS = ("--pointer-overflow-check", "--unwinding-assertions", "--no-malloc-may-fail")


class Unproved(Exception):
    """The message says which claims fail, or why CBMC gave no answer."""


@dataclass(frozen=True)
class Fault:
    """An edit of a file of the core, and a pattern for the complaint that it must cause."""

    file: str
    right: str
    wrong: str
    complaint: str


@dataclass(frozen=True)
class Loop:
    """A loop that is proved by induction, not unrolled. CBMC checks both of the clauses."""

    file: str
    #: The end of its head, up to the brace.
    head: str
    assigns: str
    invariant: str


@dataclass(frozen=True)
class Proof:
    #: The entry point without its prove_, then perhaps a slash and a variant.
    name: str
    #: Those of this folder, and with a slash those of the core.
    files: tuple[str, ...]
    options: cbuild.Options
    fault: Fault | None = None
    #: Loops whose count depends on the input, and one more than the most that they may run.
    unwind: dict[str, int] = field(default_factory=dict)
    loops: tuple[Loop, ...] = ()
    #: Functions, and the contracts that are called in their place.
    replace: dict[str, str] = field(default_factory=dict)
    defines: tuple[str, ...] = ()
    bits: int = 32


def prove(proof: Proof) -> int:
    """Returns how many checks hold."""
    results = _results(proof, None)
    marks = [(text, status) for text, status in results if REACH in text]
    wrong = [text for text, status in results if REACH not in text and status == "FAILURE"]
    wrong = wrong or [f"undecided: {text}" for text, status in results if status == "UNKNOWN"]
    wrong += [f"cannot {text}" for text, status in marks if status == "SUCCESS"]
    if wrong or not marks:
        raise Unproved("\n".join(wrong) or "the harness has no REACH")
    return len(results) - len(marks)


def catch(proof: Proof) -> str:
    """Returns the complaint about the planted fault."""
    assert proof.fault
    for text, status in _results(proof, proof.fault):
        if status == "FAILURE" and REACH not in text and re.search(proof.fault.complaint, text):
            return text
    raise Unproved(f"the fault planted in {proof.fault.file} was not caught")


def _results(proof: Proof, fault: Fault | None) -> list[tuple[str, str]]:
    tools = cbmc.require()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if fault:
            _edit(fault.file, fault.right, fault.wrong, folder)
        for loop in proof.loops:
            clauses = (
                f"__CPROVER_assigns({loop.assigns}) __CPROVER_loop_invariant({loop.invariant})"
            )
            _edit(loop.file, loop.head, f"{loop.head} {clauses}", folder)
        # An edited copy hides the real file, from #include and from this search.
        places = (folder, cbuild.CORE, HERE, cbuild.ROOT / "include")
        files = [next(p / file for p in places if (p / file).exists()) for file in proof.files]
        model = folder / "model"
        flags = [f"-m{proof.bits}", "-DPROVING", *proof.options.defines(), *proof.defines]
        flags += [f"-I{place}" for place in places]
        entry = f"prove_{proof.name.partition('/')[0]}"
        _run([tools / "goto-cc", *flags, "--function", entry, *files, "-o", model])
        if proof.replace:
            calls = [
                w for pair in proof.replace.items() for w in ("--replace-calls", ":".join(pair))
            ]
            _run([tools / "goto-instrument", *calls, model, model])
        if proof.loops:
            _run([tools / "goto-instrument", "--drop-unused-functions", model, model])
            _run([tools / "goto-instrument", "--apply-loop-contracts", model, model])

        command = [tools / "cbmc", model, *CHECKS, "--drop-unused-functions", "--slice-formula"]
        # This leaves 21 bits for an offset, so 1 MiB either way.
        command += ["--object-bits", "11"]
        if proof.unwind:
            command += ["--unwindset", ",".join(f"{a}:{b}" for a, b in proof.unwind.items())]
        output = _run([*command, "--verbosity", "4"], fine=(0, 10))
    results = re.findall(r"^(\[\S+\] .*): (SUCCESS|FAILURE|UNKNOWN)$", output, re.MULTILINE)
    if not results or re.search(r": ERROR$|ignoring", output, re.MULTILINE):
        raise Unproved(output[-1500:])
    return results


def _edit(file: str, old: str, new: str, folder: Path) -> None:
    copy = folder / file
    text = (copy if copy.exists() else cbuild.CORE / file).read_text()
    if text.count(old) != 1:
        raise Unproved(f"{file} does not have `{old}` exactly once")
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_text(text.replace(old, new))


def _run(command: list[str | Path], fine: tuple[int, ...] = (0,)) -> str:
    result = process.run([*CONFINED, *command], TIMEOUT, capture=True)
    if result.status is None:
        raise Unproved(f"no answer in {TIMEOUT} s")
    if result.status not in fine:
        raise Unproved(result.output[-1500:] or "out of time or memory")
    return result.output
