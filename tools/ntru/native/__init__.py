# SPDX-License-Identifier: Apache-2.0
"""The C core, built as an extension module and called from Python."""


class BuildError(Exception):
    """The compiler, linker or loader failed; the message holds its output."""
