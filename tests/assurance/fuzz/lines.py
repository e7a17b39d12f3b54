# SPDX-License-Identifier: Apache-2.0
"""Which lines a corpus runs. libFuzzer's own count takes each check of a sanitizer for a branch."""

import os
import re
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from scripts.env import ROOT
from tests.assurance.fuzz import fuzzers

_COUNTING = ("-fprofile-instr-generate", "-fcoverage-mapping")


def _output(*command, env=None):
    return subprocess.run(command, env=env, capture_output=True, check=True).stdout


def reached(fuzzer, corpus):
    """By file and number, for each line of the fuzzer's subject: whether any input ran it."""
    program = fuzzers.build(fuzzer, extra=_COUNTING)
    libraries = fuzzers.multipliers({}, _COUNTING) if fuzzer.name == "multipliers" else ()
    lines = defaultdict(bool)
    with tempfile.TemporaryDirectory() as name:
        folder, merged = Path(name), Path(name, "merged")
        env = os.environ | {"LLVM_PROFILE_FILE": f"{folder}/%m.raw"}
        _output(program, "-runs=0", "-detect_leaks=0", corpus, env=env)
        _output("llvm-profdata", "merge", "-o", merged, *folder.glob("*.raw"))
        for binary in (program, *libraries):
            report = _output("llvm-cov", "export", "-format=lcov", "-instr-profile", merged, binary)
            for record in report.decode().split("SF:")[1:]:
                file = os.path.relpath(record.partition("\n")[0], ROOT)
                if re.search(fuzzer.subject, file):
                    for number, count in re.findall(r"^DA:(\d+),(\d+)", record, re.MULTILINE):
                        lines[file, int(number)] |= count != "0"
    return dict(lines)
