# SPDX-License-Identifier: Apache-2.0
"""The accelerator as a part of any LiteX system. It needs nothing else from this folder."""

from typing import Any

from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect.axi import AXILiteInterface
from migen import ClockSignal, Constant, Instance, ResetSignal, Signal

SIZE = 0x2000


def add_accelerator(soc: Any, address: int, interrupt: int, lanes: int, n_max: int) -> None:
    """With the engine and both units, but no DMA. The build needs drivers/ntru_accel/rtl/*.v."""
    bus = AXILiteInterface(data_width=32, address_width=32)
    soc.bus.add_slave("accel", bus, SoCRegion(address, SIZE, cached=False))
    soc.irq.add("accel", interrupt)
    irq = Signal()
    soc.comb += soc.cpu.interrupt[interrupt].eq(irq)
    settings = {"M": lanes, "N_MAX": n_max, "ENGINE": 1}
    soc.specials += Instance(
        "ntru_accel_plus",
        **{f"p_{key}": Instance.PreformattedParam(str(each)) for key, each in settings.items()},
        i_clk=ClockSignal(),
        i_rst_n=~ResetSignal(),
        o_irq=irq,
        i_s_axil_awaddr=bus.aw.addr[:13],
        i_s_axil_awvalid=bus.aw.valid,
        o_s_axil_awready=bus.aw.ready,
        i_s_axil_wdata=bus.w.data,
        i_s_axil_wstrb=bus.w.strb,
        i_s_axil_wvalid=bus.w.valid,
        o_s_axil_wready=bus.w.ready,
        o_s_axil_bresp=bus.b.resp,
        o_s_axil_bvalid=bus.b.valid,
        i_s_axil_bready=bus.b.ready,
        i_s_axil_araddr=bus.ar.addr[:13],
        i_s_axil_arvalid=bus.ar.valid,
        o_s_axil_arready=bus.ar.ready,
        o_s_axil_rdata=bus.r.data,
        o_s_axil_rresp=bus.r.resp,
        o_s_axil_rvalid=bus.r.valid,
        i_s_axil_rready=bus.r.ready,
        i_s_axis_tdata=Constant(0, 32),
        i_s_axis_tvalid=0,
        i_s_axis_tlast=0,
        i_m_axis_tready=0,
    )
