# SPDX-License-Identifier: Apache-2.0
"""The system: processor, memories, peripherals and the accelerator."""

from typing import Any

from litespi.modules import IS25LP128
from litespi.opcodes import SpiNorFlashOpCodes
from litex.build.generic_platform import IOStandard, Misc, Pins, Subsignal
from litex.gen import LiteXModule
from litex.soc.cores.bitbang import I2CMaster
from litex.soc.cores.clock import ECP5PLL
from litex.soc.integration.soc_core import SoCCore
from litex_boards.platforms import radiona_ulx3s
from migen import ClockDomain, Signal
from migen.genlib.resetsync import AsyncResetSynchronizer

from scripts.fpga import layout
from scripts.fpga.gateware.accelerator import add_accelerator

ROM_SIZE = 2048
ACCEL_ADDRESS = 0x8000_0000
FLASH_ADDRESS = 0x2000_0000

_LEVELS = (IOStandard("LVCMOS33"), Misc("PULLMODE=UP"))
#: On the header J1: GP0 and GN0, then GP1 and GN1.
_HEADER = [
    ("link", 0, Subsignal("tx", Pins("B11")), Subsignal("rx", Pins("C11")), *_LEVELS),
    ("i2c", 0, Subsignal("scl", Pins("A10")), Subsignal("sda", Pins("A11")), *_LEVELS),
]


class Clock(LiteXModule):
    """LiteX drives `rst` for a reboot and for the watchdog."""

    def __init__(self, platform: Any) -> None:
        self.rst = Signal()
        self.cd_sys = ClockDomain("sys")
        self.pll = ECP5PLL()
        self.pll.register_clkin(platform.request("clk25"), 25e6)
        self.pll.create_clkout(self.cd_sys, layout.CLOCK_HZ, margin=0, with_reset=False)
        # A register, since an asynchronous reset would act on the glitches of logic. Only a clock
        # clears it, so the PLL is left running.
        asked = Signal()
        self.sync += asked.eq(self.rst)
        reset = ~self.pll.locked | platform.request("rst") | asked
        self.specials += AsyncResetSynchronizer(self.cd_sys, reset)


class System(SoCCore):
    def __init__(self) -> None:
        platform = radiona_ulx3s.Platform(device="LFE5U-85F")
        platform.add_extension(_HEADER)
        self.crg = Clock(platform)
        # The devicetree has these numbers, so LiteX must not choose them.
        blocks = ("ctrl", "uart", "link", "timer0", "watchdog0", "i2c", "spiflash_core")
        self.csr_map = {name: page for page, name in enumerate((*blocks, "spiflash_phy"))}
        self.interrupt_map = {"uart": 0, "link": 1, "timer0": 2, "watchdog0": 3}
        self.mem_map = {**SoCCore.mem_map, "spiflash": FLASH_ADDRESS}
        super().__init__(
            platform,
            layout.CLOCK_HZ,
            cpu_variant="full",
            bus_bursting=True,
            integrated_rom_size=ROM_SIZE,
            integrated_sram_size=0,
            with_uart=False,
            timer_uptime=True,
            with_watchdog=True,
            watchdog_reset_delay=1,
        )
        self.add_ram("main_ram", layout.RAM_ADDRESS, layout.RAM_SIZE)
        self._add_uart("uart", platform.request("serial"))
        self._add_uart("link", platform.request("link"))
        self.i2c = I2CMaster(platform.request("i2c"))
        self._add_flash()
        add_accelerator(self, ACCEL_ADDRESS, interrupt=4, lanes=layout.LANES, n_max=layout.N_MAX)
        # Or the ESP32 on the board may take over the FPGA's JTAG.
        self.comb += platform.request("wifi_gpio0").eq(1)

    def _add_uart(self, name: str, pads: Any) -> None:
        """As LiteX makes it, clearing the event drops a byte, and the event is an edge.

        Zephyr's driver clears it once more as its handler ends. That would lose a byte which came
        just then, and leave any behind it with no interrupt. Here only a read takes a byte, and the
        event comes again while one waits. So does the transmitter's while there is room: LiteX's
        needs the queue to have been full, and Zephyr's shell would wait for it for ever.

        Of two assignments, Migen keeps the later.
        """
        self.add_uart(name, uart_pads=pads, baudrate=layout.BAUD, fifo_depth=64)
        uart = getattr(self, name)
        waiting = uart.rx_fifo.source
        uart.comb += [
            waiting.ready.eq(uart._rxtx.we),
            uart.ev.rx.trigger.eq(waiting.valid & ~uart.ev.rx.clear),
            uart.ev.tx.trigger.eq(uart.tx_fifo.sink.ready & ~uart.ev.tx.clear),
        ]

    def _add_flash(self) -> None:
        """One data line and the plain READ command, which every chip has without being set up."""
        self.add_spi_flash(mode="1x", module=IS25LP128(SpiNorFlashOpCodes.READ_1_1_1))
        pads = self.platform.lookup_request("spiflash")
        self.comb += [pads.wp.eq(1), pads.hold.eq(1)]
        self.add_constant("IMAGE_OFFSET", layout.IMAGE_OFFSET)
