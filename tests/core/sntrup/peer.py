# SPDX-License-Identifier: Apache-2.0
"""PyPI's pqcrypto, an implementation that shares no code with ours."""

import importlib


def peer(name):
    return importlib.import_module(f"pqcrypto.kem.{name.replace('sntrup', 'sntrup_')}")
