# SPDX-License-Identifier: Apache-2.0
"""Known answers on every path of the core: our own, and PQClean's where ../shared has them."""

import json

import pytest

from bench.sntrup.plain import SETS
from tests.core.sntrup import make_known_answers
from tests.core.sntrup.raw import EVERY_BUILD, Raw
from tests.support.sntrup_vectors import OURS, REFERENCE


def load(path):
    def unhex(fields):
        words = ("name", "set")
        return {
            k: bytes.fromhex(v) if isinstance(v, str) and k not in words else v
            for k, v in fields.items()
        }

    return json.loads(path.read_text(), object_hook=unhex)


def run(core, answers):
    def encapsulate(key, case):
        expected = case["ciphertext"], case["shared_secret"]
        assert core.encapsulate(key["public_key"], case["random"]) == expected
        assert core.random_left() == 0

    for key in answers["keys"]:
        assert core.keygen(key["random"]) == (key["public_key"], key["private_key"])
        assert core.random_left() == 0
        core.check_private(key["private_key"])
        for case in key["cases"]:
            encapsulate(key, case)
        for case in (*key["cases"], *key["reject"]):
            assert core.decapsulate(key["private_key"], case["ciphertext"]) == case["shared_secret"]
    encapsulate(answers["arbitrary_public_key"], answers["arbitrary_public_key"])


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("build", EVERY_BUILD)
def test_our_own(build, name):
    run(Raw(build, name), load(OURS / f"{name}.json"))


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize(
    "build",
    ["host", "host-sparse", *(pytest.param(b, marks=pytest.mark.full) for b in ("m0", "m4"))],
)
def test_pqclean(build, name):
    if not REFERENCE.is_dir():
        pytest.skip(f"there is no {REFERENCE}")
    run(Raw(build, name), load(REFERENCE / f"{name}.json"))


@pytest.mark.parametrize("name", SETS)
def test_the_files_are_what_their_script_writes(name):
    assert (OURS / f"{name}.json").read_text() == make_known_answers.text(name)
