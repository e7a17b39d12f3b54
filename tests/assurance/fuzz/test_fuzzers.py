# SPDX-License-Identifier: Apache-2.0
"""Each fuzzer, seeded and for a few seconds; and that each finds a fault put in its way."""

import re
import subprocess

import pytest

from ntru.native import cbuild
from tests.assurance.fuzz import fuzzers
from tests.assurance.fuzz.fuzzers import FUZZERS


def fuzz(fuzzer, folder, runs, stand_ins=None):
    program = fuzzers.build(fuzzer, stand_ins)
    command = fuzzers.command(fuzzer, program, folder, "-seed=1", f"-runs={runs}")
    return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=280)


@pytest.mark.parametrize("fuzzer", FUZZERS.values(), ids=list(FUZZERS))
def test_no_finding(fuzzer, tmp_path):
    done = fuzz(fuzzer, tmp_path, fuzzer.quick_runs)
    assert done.returncode == 0, done.stderr[-6000:]
    assert int(re.search(r"^Done (\d+) runs", done.stderr, re.MULTILINE)[1]) >= fuzzer.quick_runs


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "file", "right", "wrong"),
    [
        ("stored", "sves/private_key.c", "error = check_pair(ctx, key);", "(void)check_pair;"),
        ("ciphertexts", "sves/decrypt.c", "len > operation->out_size", "len > 255"),
        (
            "packets",
            "link/channel/frame.c",
            "length <= reader->size &&",
            "length <= reader->size + 1 &&",
        ),
        ("control", "service/control/items.c", "> rest->len - CONTROL_ITEM_HEAD", "> rest->len"),
        ("messages", "link/common/message.c", "ct_reveal(altered) != 0", "altered == 5"),
        (
            "fleet",
            "link/session/session.c",
            "if (!ntru_window_accept(",
            "if (0 && !ntru_window_accept(",
        ),
        ("multipliers", "ring/expand.c", "n - 1 - by[", "n - by["),
    ],
)
def test_a_planted_fault_is_found(name, file, right, wrong, tmp_path):
    source = cbuild.CORE / file
    assert source.read_text().count(right) == 1
    faulty = tmp_path / source.name
    faulty.write_text(source.read_text().replace(right, wrong))
    done = fuzz(FUZZERS[name], tmp_path, 30 * FUZZERS[name].quick_runs, {source: faulty})
    assert done.returncode != 0 and "Test unit written to" in done.stderr
