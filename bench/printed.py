# SPDX-License-Identifier: Apache-2.0
"""What `./run bench --table` prints: the baseline's tables, each with its caption."""

import textwrap
from collections.abc import Sequence

from bench import publish, tables

CAPTIONS = {
    "fastest": "This module's KEMs against the fastest others on each core",
    "losses": "Where this module is slower in that table, and how many times as long it takes",
    "by-core": "The default set against ML-KEM-768",
    "choices": "Times, sizes and energy of the KEMs to choose from, on the STM32F072",
    "peers-m0": "Every peer on the Cortex-M0; NTRUEncrypt's rows are raw encryption",
    "peers-m4": "Every peer on the Cortex-M4; NTRUEncrypt's rows are raw encryption",
    "host": "Decryption on a computer, in ticks of its time-stamp counter",
    "m0": "NTRUEncrypt in constant time on the Cortex-M0",
    "m4": "NTRUEncrypt in constant time on the Cortex-M4",
    "addresses": "NTRUEncrypt with public addresses, the default where SRAM may be cached",
    "kem": "NTRUEncrypt's KEM with the fast profile, on the Cortex-M0 unless marked",
    "stages": "NTRUEncrypt by stage, on the Cortex-M0 with the fast profile",
    "sntrup": "Streamlined NTRU Prime; the network sorts where addresses must be public",
    "sntrup-stages": "sntrup761 by stage, with the fast profile",
    "sntrup-multipliers": "One product of Streamlined NTRU Prime, by multiplier",
    "avr": "The ATmega1284, in simavr",
    "energy": "Estimated time and energy on each board, with the fast profile",
    "targets": "Each target and its margin",
    "m0-variable-time": "The variants that are not constant time, on the Cortex-M0",
    "m4-variable-time": "The variants that are not constant time, on the Cortex-M4",
    "patterns": "The pattern multipliers, with EES761EP1 on the Cortex-M0",
    "paper": "The Cortex-M0 model against Guillen et al., as a share of their figures",
    "thesis": "Binary NTRU, NIST's curves and this module's KEM, on the Cortex-M0",
    "thesis-ratios": "A curve's time over NTRU's, as keygen / encrypt / decrypt",
}
#: What the method in docs/reference/performance.md leaves to say of a table.
_NOTES = {
    "stages": 'Hashing counts for the stage that calls it. "Other" is mostly reduction mod 3, '
    "checks and wiping.",
    "sntrup": "Encapsulation copies 4p random bytes. The fast profile leaves out the hash of the "
    "public key, which its import works out once, in about 920 bytes of stack.",
    "sntrup-multipliers": "Cheng et al.'s product form talks to no other implementation, and "
    "exists only in this benchmark, with secret addresses and 12 KB of RAM. Its factors have 18, "
    '16 and 8 nonzero coefficients, and we have not assessed their security. "Saved" is its gain '
    "as a share of the operation, without any change to sampling or to decryption failures.",
    "targets": "A KB is 1,024 bytes.",
    "m0-variable-time": "These move by a few per cent with the key and the salt.",
    "m4-variable-time": "Misaligned accesses to the stack and variables are not charged here.",
    "patterns": "This is decryption's first product, as a mean over 16 keys. Like the published "
    "figure, it includes the search unless the patterns are kept. The other tables use overlapping "
    "patterns, and keep none.",
    "paper": "They measured an XMC1100, which has flash wait states. Our code shares their methods "
    "of multiplication and inversion, but not their hashes or packing.",
    "thesis": "This repeats the comparison in Mersin's thesis (2007), whose times are from a "
    "Pentium 4. Its NTRU is the textbook scheme with p = 2, on obsolete sets, with no padding or "
    "hashing, and not in constant time. It exists only in this benchmark.",
}


def _caption(name: str) -> str:
    return textwrap.fill(f"{CAPTIONS[name]}. {_NOTES.get(name, '')}", 100)


def text(names: Sequence[str], found: tables.Rows) -> str:
    """Those tables as Markdown, or all of them if none is named."""
    parts = [
        f"## {name}\n\n{_caption(name)}\n\n{publish.TABLES[name](found)}"
        for name in names or CAPTIONS
    ]
    method = "k and M are thousands and millions. docs/reference/performance.md has the method."
    return "\n".join([*parts, method])
