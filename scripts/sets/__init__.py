# SPDX-License-Identifier: Apache-2.0
"""Writes all that follows from the rows of subsys/ntru/*/sets.csv."""
