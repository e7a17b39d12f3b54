# SPDX-License-Identifier: Apache-2.0
"""A backup as a terminal saved it from a gateway that printed one in the clear."""

import base64

PAGE_SIZE = 4096


def plain_backup(keys):
    """Of the gateway that `./run provision` made in the folder `keys`."""
    image = (keys / "gateway.keys.bin").read_bytes()
    pages = [image[at : at + PAGE_SIZE] for at in range(0, len(image), PAGE_SIZE)]
    held = [page[: 16 + int.from_bytes(page[8:12], "big")] for page in pages if page[0] != 0xFF]
    lines = [f"ntru restore {base64.b64encode(record).decode()}" for record in held]
    return "\r\n".join([*lines, f"end of backup: keys=1 nodes={len(held) - 1} damaged=0", ""])
