# SPDX-License-Identifier: Apache-2.0
"""What others measured on silicon, as keygen, encrypt and decrypt. None was rerun here."""

from typing import NamedTuple


class Published(NamedTuple):
    cycles: tuple[int | None, int | None, int | None]
    source: str


PAPER = "Guillen et al., DATE 2017, XMC1100"

#: Not constant time: the standard variant for ees761ep1, and product form for the others.
NTRU = {
    "ees443ep1": Published((26_100_000, 588_044, 950_371), PAPER),
    "ees587ep1": Published((45_700_000, 1_041_000, 1_635_000), PAPER),
    "ees743ep1": Published((71_200_000, 1_412_000, 2_377_000), PAPER),
    "ees761ep1": Published((74_600_000, 1_300_000, 2_400_000), PAPER),
}


def _ladder(cycles: int, source: str) -> Published:
    """X25519 as a KEM, from the cycles of one multiplication: to encapsulate takes two."""
    return Published((cycles, 2 * cycles, cycles), source)


#: In assembly, by core and scheme.
KEMS = {
    ("cortex-m0", "X25519"): _ladder(3_230_000, "Pornin on an M0+"),
    ("cortex-m4", "ML-KEM-768"): Published((642_000, 659_000, 708_000), "pqm4"),
    ("cortex-m4", "X25519"): _ladder(549_000, "Lenngren"),
    ("cortex-m4", "NTRU+768"): Published((346_000, 345_000, 411_000), ""),  # by its implementer
    ("cortex-m4", "sntrup761"): Published((7_950_000, 684_000, 538_000), "pqm4"),
}

#: Constant time, in assembly.
AVR = {
    "ees443ep1": Published((None, 848_000, 1_052_000), "AVRNTRU, ATmega1281"),
    "sntrup653": Published((None, 8_200_000, 15_600_000), "Cheng et al., ATmega1284"),
}

#: Milliseconds on a Pentium 4, from Mersin's thesis (2007). A curve has the best of its timings.
THESIS = {
    "binary-ntru-251": (75.65, 1.68, 8.22),
    "binary-ntru-347": (144.16, 3.11, 15.70),
    "binary-ntru-397": (188.92, 3.97, 20.26),
    "binary-ntru-587": (412.10, 8.42, 44.42),
    "binary-ntru-787": (738.75, 14.49, 79.48),
    "p-192": (57.87, 37.81, 19.15),
    "p-224": (234.11, 52.52, 26.35),
    "p-256": (478.22, 68.72, 35.00),
    "p-384": (947.43, 182.35, 90.61),
    "p-521": (2055.04, 423.25, 211.35),
}
