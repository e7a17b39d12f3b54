# SPDX-License-Identifier: Apache-2.0
"""The checks and wipes of the accelerator's two units, as rows like those of mutants.CHECKS."""

RTL = "../../drivers/ntru_accel/rtl"
UNITS = ("tests/hardware/rtl/test_units.py",)

#: Name, module, the check or wipe, and what takes its place.
_ROWS = (
    ("stray-write", "plus_turn", "(push && !taking)", "1'b0"),
    ("stray-read", "plus_turn", "(pop && !giving)", "1'b0"),
    ("verdict", "plus_turn", "complete <= rst_n && ends;", "complete <= complete || ends;"),
    ("hash/command", "plus_hash", "in_word == 1", "in_word != 0"),
    ("hash/hidden", "plus_hash", "= giving ? chain", "= busy ? chain"),
    ("hash/chain", "plus_hash", "{chain, load} <= 0", "load <= 0"),
    ("hash/rounds", "plus_hash", ".wipe(wipe),\n      .sha256", ".wipe(!rst_n), .sha256"),
    ("binary/command", "plus_binary", " && in_word <= 64", ""),
    ("binary/memories", "plus_binary", "LAST_ADDRESS(63)", "LAST_ADDRESS(62)"),
    ("binary/first", "plus_binary", "(wipe),\n      .read_data(a)", "(1'b0), .read_data(a)"),
    ("binary/second", "plus_binary", "(wipe),\n      .read_data(b)", "(1'b0), .read_data(b)"),
    ("binary/sum", "plus_binary", "in_range, sum} <= 0", "in_range} <= 0"),
    ("response", "accel_plus", "{rdata, shows_id} <= 0;", "shows_id <= 0;"),
)

CHECKS = tuple(
    (f"rtl/{name}", f"{RTL}/ntru_{module}.v", check, instead, UNITS)
    for name, module, check, instead in _ROWS
)
