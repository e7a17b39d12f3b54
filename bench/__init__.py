# SPDX-License-Identifier: Apache-2.0
"""Cycle, stack and size measurements; docs/reference/performance.md gives the method."""
