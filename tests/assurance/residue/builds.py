# SPDX-License-Identifier: Apache-2.0

import dataclasses
from pathlib import Path

from tests.link.protocol import builds as link

FILES = tuple(
    Path(__file__).with_name(f"{name}.c") for name in ("tour", "steps", "frames", "faults")
)
#: frames.c stands between the core and these.
FRAMES = tuple(f"__asan_stack_malloc_{size}" for size in range(11))
#: And faults.c between it and these.
FAULTS = {
    "direct": ("ntru_hash_final",),
    "psa": ("psa_hash_finish", "psa_aead_encrypt", "psa_aead_decrypt"),
}

#: They share the objects of the link's tests.
BUILDS = {
    name: dataclasses.replace(
        link.BUILDS[name],
        files=FILES,
        libraries=("-lmbedcrypto", *(f"-Wl,--wrap={each}" for each in (*FRAMES, *wrapped))),
    )
    for name, wrapped in FAULTS.items()
}
