# SPDX-License-Identifier: Apache-2.0
"""Simulated nodes, to try a gateway with."""
