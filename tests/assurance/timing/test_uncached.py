# SPDX-License-Identifier: Apache-2.0
"""Secret addresses are on only for memory that is known to be uncached."""

import functools
import random
from pathlib import Path

import pytest
import unicorn

from ntru.native import cbuild
from scripts.emulators import api, firmware
from scripts.emulators.machine import Machine
from tests.assurance.timing import cases
from tests.zephyr.application import EMPTY, Application

TARGET_EFAULT = 14
EXTERNAL, ALIAS, CCM, SECURE = 0x6000_0000, 0x0A00_0000, 0x1000_0000, 0x3000_0000
SETS = ("ees401ep2", "sntrup653")
full = pytest.mark.full


@functools.cache
def image():
    """As Kconfig has it for an STM32F4."""
    flags = ["-Os", "-DCONFIG_NTRU_UNCACHED_CCM=1"]
    flags += [f"-DCONFIG_NTRU_UNCACHED_{name}=0x20000000" for name in ("START", "SIZE")]
    files = [api.HARNESS, Path(__file__).with_name("elsewhere.S"), *cbuild.sources()]
    functions = (*api.FUNCTIONS, "call_on_stack")
    return firmware.link("cortex-m4", files, functions, firmware.options(*SETS), flags)


class Elsewhere(Machine):
    """Has the workspace or the stack at another address, once `moved` names one."""

    def __init__(self, address):
        super().__init__(image(), "cortex-m4", strict=False)
        self._uc.mem_map(address, 0x10000, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
        self.address, self.moved = address, None

    def call_pointer(self, function, *arguments):
        if self.moved == "stack" and function.startswith("ntru_"):
            padded = (*arguments, 0, 0, 0, 0, 0, 0)[:6]
            top = self.address + 0x10000
            return super().call_pointer("call_on_stack", *padded, self.symbols[function], top)
        result = super().call_pointer(function, *arguments)
        if self.moved == "workspace" and function == "harness_context":
            rest = self.get(result + 4, 12)
            return self.put(self.address.to_bytes(4, "little") + rest, aligned=True)
        return result


@full
@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("moved", ["workspace", "stack"])
@pytest.mark.parametrize("address", [EXTERNAL, ALIAS, CCM, SECURE], ids=hex)
def test_operations_run_only_in_uncached_memory(name, moved, address):
    drawn, host = random.Random(name).randbytes(40000), cases.host()
    private = host.keygen(name, drawn)
    public = host.export(private, private=True)
    ciphertext, secret = host.encapsulate(public, drawn)
    machine = Elsewhere(address)
    machine.moved, target = moved, api.Api(machine)
    if address in (CCM, SECURE):
        assert target.decapsulate(private, ciphertext) == secret
        return
    for function, call in {
        "ntru_keygen": lambda: target.keygen(name, drawn),
        "ntru_kem_encapsulate": lambda: target.encapsulate(public, drawn),
        "ntru_private_key_import": lambda: target.decapsulate(private, ciphertext),
    }.items():
        with pytest.raises(api.Refused) as refusal:
            call()
        assert (refusal.value.function, refusal.value.result) == (function, -TARGET_EFAULT)
    assert moved == "stack" or not any(machine.get(address, 0x10000))


SRAM = "0x20000000", "0x20000000"
IN_EXTERNAL_RAM = """/ {
    chosen { zephyr,sram = &outside; };
    outside: memory@60000000 { compatible = "mmio-sram"; reg = <0x60000000 0x100000>; };
};"""


@full
@pytest.mark.zephyr
@pytest.mark.parametrize(
    ("board", "asked", "overlay", "on", "memory"),
    [
        ("nrf52840dk/nrf52840", False, "", True, SRAM),
        ("nrf5340dk/nrf5340/cpuapp", False, "", True, SRAM),
        ("nrf54l15dk/nrf54l15/cpuapp", False, "", True, SRAM),
        ("nucleo_u575zi_q", False, "", True, SRAM),
        ("nucleo_u575zi_q", False, IN_EXTERNAL_RAM, False, None),
        ("nucleo_h743zi", False, "", False, None),
        ("nucleo_h743zi", True, "", True, ("0x20000000", "0x20000")),
        ("mps2/an385", False, "", False, None),
        ("mps2/an385", True, "", True, None),
    ],
    ids=lambda value: "external" if value == IN_EXTERNAL_RAM else None,
)
def test_what_a_board_gets(board, asked, overlay, on, memory, tmp_path):
    settings = ["NTRU=y", *["NTRU_SECRET_ADDRESSES=y"] * asked]
    application = Application.write(tmp_path, EMPTY, *settings)
    (tmp_path / "app.overlay").write_text(overlay)
    application.build(board, "--cmake-only")
    lines = application.output("zephyr/.config").read_text().splitlines()
    config = dict(line.split("=", 1) for line in lines if line.startswith("CONFIG_NTRU_"))
    assert ("CONFIG_NTRU_SECRET_ADDRESSES" in config) == on
    found = tuple(config.get(f"CONFIG_NTRU_UNCACHED_{name}") for name in ("START", "SIZE"))
    assert found == (memory or (None, None))
