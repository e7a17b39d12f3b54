# SPDX-License-Identifier: Apache-2.0
"""A LiteX system with a VexRiscv and the accelerator, for the ULX3S. See docs/reference/fpga.md."""
