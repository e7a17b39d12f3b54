# SPDX-License-Identifier: Apache-2.0
"""Nodes and gateways on the host's C core, with their state in memory, for demos and tests."""
