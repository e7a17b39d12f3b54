# SPDX-License-Identifier: Apache-2.0
"""One flipped bit in each byte of a ciphertext is refused, on every assembly path too."""

import pytest

from scripts.emulators.api import Refused
from tests.support import vectors
from tests.support.cores import EMULATED, api


@pytest.mark.parametrize(
    "build",
    [
        "public-addresses",
        "secret-addresses",
        *(pytest.param(build, marks=pytest.mark.full) for build in EMULATED if build != "m0-c"),
    ],
)
def test_a_flipped_bit_is_refused(build):
    data = vectors.load(vectors.OURS / "ees443ep1.json")
    private = vectors.field(data["key"], "private_blob")
    ciphertext = vectors.field(data["cases"][0], "ciphertext")
    for at, byte in enumerate(ciphertext):
        flipped = ciphertext[:at] + bytes([byte ^ 1 << at % 8]) + ciphertext[at + 1 :]
        with pytest.raises(Refused, match="ntru_decrypt"):
            api(build).decrypt(private, flipped)
