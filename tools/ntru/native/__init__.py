# SPDX-License-Identifier: Apache-2.0
"""The C core, built as a shared library and called from Python."""
