# SPDX-License-Identifier: Apache-2.0
"""Finds arithmetic whose time depends on its operands, which no trace of addresses would show."""

import re
import subprocess

#: Division, by instruction or by libgcc; and long multiplication, which ends early on a Cortex-M3.
#: UMAAL is allowed: that core does not have it.
DIVISION = r"[us]div\w*|__\w*(?:div|mod)\w*"
LONG_MULTIPLICATION = r"[us]m(?:ul|la)l(?:[a-z]{2})?|__aeabi_lmul|__muldi3"


def users(image, pattern):
    """The functions of an image that have such an instruction, or are such a routine."""
    command = ["arm-none-eabi-objdump", "--disassemble", "--no-show-raw-insn", image]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    parts = re.split(r"^[0-9a-f]+ <(.+)>:$", listing, flags=re.MULTILINE)[1:]
    assert parts, "nothing was disassembled"
    return {
        name
        for name, body in zip(parts[::2], parts[1::2], strict=True)
        if re.fullmatch(pattern, name) or re.search(rf":\t(?:{pattern})\t", body)
    }
