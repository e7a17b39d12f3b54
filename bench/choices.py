# SPDX-License-Identifier: Apache-2.0
"""The builds that docs/guide/choosing.md compares, each with its strength."""

from typing import NamedTuple

from bench.rows import CONSTANT_TIME, KEM, PEER


class Choice(NamedTuple):
    label: str
    strength: str
    set: str
    variant: str
    profile: str = "fast"


CHOICES = (
    Choice("EES443EP1", "Core-SVP 94", "ees443ep1", KEM),
    Choice("EES587EP1", "Core-SVP 133", "ees587ep1", KEM),
    Choice("**EES743EP1**", "Core-SVP 176", "ees743ep1", KEM),
    Choice("EES743EP1, `small`", "the same", "ees743ep1", KEM, "small"),
    Choice("EES743EP1, product-form variant †", "leaks by timing", "ees743ep1", "product-form"),
    Choice("sntrup653", "category 1", "sntrup653", CONSTANT_TIME),
    Choice("**sntrup761**", "category 2", "sntrup761", CONSTANT_TIME),
    Choice(
        "sntrup761, public addresses", "the same", "sntrup761", f"{CONSTANT_TIME}-public-addresses"
    ),
    Choice("ML-KEM-512", "category 1; Core-SVP 118", "ml-kem-512", PEER),
    Choice("ML-KEM-768", "category 3", "mlkem-native-768", PEER),
    Choice("X25519", "none against a quantum computer", "x25519", PEER),
)
