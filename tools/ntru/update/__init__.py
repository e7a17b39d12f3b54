# SPDX-License-Identifier: Apache-2.0
"""Signing keys, first flashing, and updates by mcumgr."""
