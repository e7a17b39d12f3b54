# SPDX-License-Identifier: Apache-2.0
"""What `./run fpga` and its benchmark decide, without their tools."""

import os
import struct
import sys
import zlib
from collections import Counter
from pathlib import Path

import pytest
from intelhex import IntelHex

from bench import system
from bench.system.measure import STEPS, Step
from scripts.emulators.rtl_design import ToolFailed
from scripts.emulators.sample_build import Failed
from scripts.fpga import __main__ as command
from scripts.fpga import bitstream, layout

PARTITION = slice(layout.PARTITION_OFFSET, layout.PARTITION_OFFSET + layout.PARTITION_SIZE)


@pytest.fixture
def fpga(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["fpga", *map(str, words)])
        command.main()

    return run


def make_build(board="NTRU_ULX3S", code=b"12345"):
    (folder := Path("build/zephyr")).mkdir(parents=True)
    (folder / "zephyr.dts").touch()
    (folder / ".config").write_text(f"CONFIG_BOARD_{board}=y\n")
    (folder / "zephyr.bin").write_bytes(code)
    return folder.parent


def make_hex(data, *addresses):
    image = IntelHex()
    for address in addresses or [layout.PARTITION_OFFSET]:
        image.frombytes(data, address)
    image.write_hex_file("node.hex")
    return "node.hex"


def test_a_new_image_keeps_the_partition_and_new_records_clear_it(fpga):
    fpga("flash", "--file", "chip", make_hex(b"an earlier node"))
    fpga("flash", "--file", "chip", make_build())
    chip = Path("chip").read_bytes()
    code = b"12345\0\0\0"
    assert chip[layout.IMAGE_OFFSET :].startswith(struct.pack("<II", 8, zlib.crc32(code)) + code)
    assert chip[PARTITION].rstrip(b"\xff") == b"an earlier node"
    assert Path("chip").stat().st_mode & 0o077 == 0

    fpga("flash", "--file", "chip", make_hex(b"new"))
    assert Path("chip").read_bytes()[PARTITION].rstrip(b"\xff") == b"new"


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: make_build(board="LITEX_VEXRISCV"), "was not built for ntru_ulx3s"),
        (lambda: make_build(code=bytes(layout.RAM_SIZE + 1)), "zephyr.bin"),
        (lambda: make_hex(b"x", 0xFC0000), "not just a node's records"),
        (lambda: make_hex(b"x", layout.PARTITION_OFFSET, 0x40000000), "no --firmware"),
        (lambda: Path("a.bit").write_text("text") and "a.bit", "not a bitstream"),
        (lambda: "absent.hex", "No such file"),
    ],
)
def test_one_wrong_item_writes_nothing(fpga, make, reason):
    Path(make_hex(b"good")).rename("good.hex")
    with pytest.raises(SystemExit, match=reason):
        fpga("flash", "--file", "chip", "good.hex", make())
    assert not Path("chip").exists()


def test_another_file_is_not_taken_for_a_flash(fpga):
    Path("notes").write_text("mine")
    for words in (["flash", "--file", "notes", make_build()], ["simulate", "notes"]):
        with pytest.raises(SystemExit, match="notes is not a flash"):
            fpga(*words)
    assert Path("notes").read_text() == "mine"


def test_the_loader_gets_the_whole_partition_and_its_failure_counts(fpga, tmp_path, monkeypatch):
    loader = tmp_path / "openFPGALoader"
    loader.write_text('#!/bin/sh\necho "$@" > words; for last; do :; done; cp "$last" got; exit 3')
    loader.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(SystemExit, match="openFPGALoader ended with 3"):
        fpga("flash", make_hex(b"seed"))
    *options, file = Path("words").read_text().split()
    assert options[options.index("--offset") + 1] == str(layout.PARTITION_OFFSET)
    assert Path("got").read_bytes() == b"seed".ljust(layout.PARTITION_SIZE, b"\xff")
    assert not Path(file).exists()


def test_timing_is_met_only_by_the_system_s_own_clock():
    def verdict(*clocks):
        fmax = {at: {"achieved": each[0], "constraint": each[1]} for at, each in enumerate(clocks)}
        return bitstream.achieved_mhz({"fmax": fmax})

    assert verdict((50.0, 50)) == 50
    with pytest.raises(ToolFailed, match=r"not met: 49\.99 MHz"):
        verdict((49.99, 50))
    for clocks in ([], [(60, 12)], [(60, 50), (10, 50)]):
        with pytest.raises(ToolFailed, match="did not time one clock"):
            verdict(*clocks)


def test_the_benchmark_takes_the_best_software_for_each_row():
    def steps(*cycles, checksum=1):
        pairs = zip(STEPS, cycles, strict=True)
        return {name: Step((1, checksum), each, 1, Counter()) for name, each in pairs}

    results = {
        "accelerator": steps(10, 10, 10, 5, 5),
        "-Os": steps(29, 200, 100, 20, 10),
        "-O2": steps(40, 99, 200, 10, 30),
    }
    lines = {line.operation: (line.software, line.met) for line in system.compare(results)}
    assert lines == {
        "keygen": (29, False),
        "encrypt": (99, False),
        "decrypt": (100, True),
        "handshake": (30, True),
    }
    with pytest.raises(Failed, match="disagree"):
        system.compare(results | {"-O2": steps(1, 1, 1, 1, 1, checksum=2)})
