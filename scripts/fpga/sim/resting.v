// SPDX-License-Identifier: Apache-2.0

// The accelerator, without the clocks that its `busy` output says it can do without. No cycle of
// the system changes, and the simulator is spared most of its work.

`default_nettype none

module resting #(
    parameter integer M      = 8,
    parameter integer N_MAX  = 1499,
    parameter integer ENGINE = 0
) (
    input  wire        clk,
    input  wire        rst_n,
    output wire        irq,
    input  wire [12:0] s_axil_awaddr,
    input  wire        s_axil_awvalid,
    output wire        s_axil_awready,
    input  wire [31:0] s_axil_wdata,
    input  wire [ 3:0] s_axil_wstrb,
    input  wire        s_axil_wvalid,
    output wire        s_axil_wready,
    output wire [ 1:0] s_axil_bresp,
    output wire        s_axil_bvalid,
    input  wire        s_axil_bready,
    input  wire [12:0] s_axil_araddr,
    input  wire        s_axil_arvalid,
    output wire        s_axil_arready,
    output wire [31:0] s_axil_rdata,
    output wire [ 1:0] s_axil_rresp,
    output wire        s_axil_rvalid,
    input  wire        s_axil_rready,
    input  wire [31:0] s_axis_tdata,
    input  wire        s_axis_tvalid,
    output wire        s_axis_tready,
    input  wire        s_axis_tlast,
    output wire [31:0] m_axis_tdata,
    output wire        m_axis_tvalid,
    input  wire        m_axis_tready,
    output wire        m_axis_tlast
);
  wire busy;
  wire wanted = !rst_n || busy || s_axil_awvalid || s_axil_arvalid || s_axil_bvalid || s_axil_rvalid;

  reg [7:0] lately;
  reg       running;

  always @(negedge clk) begin
    lately  <= {lately[6:0], wanted};
    running <= wanted || lately != 0;
  end

  wire gated = clk && running;

  ntru_accel_plus #(
      .M     (M),
      .N_MAX (N_MAX),
      .ENGINE(ENGINE)
  ) accelerator (
      .busy(busy),
      .clk(gated),
      .rst_n(rst_n),
      .irq(irq),
      .s_axil_awaddr(s_axil_awaddr),
      .s_axil_awvalid(s_axil_awvalid),
      .s_axil_awready(s_axil_awready),
      .s_axil_wdata(s_axil_wdata),
      .s_axil_wstrb(s_axil_wstrb),
      .s_axil_wvalid(s_axil_wvalid),
      .s_axil_wready(s_axil_wready),
      .s_axil_bresp(s_axil_bresp),
      .s_axil_bvalid(s_axil_bvalid),
      .s_axil_bready(s_axil_bready),
      .s_axil_araddr(s_axil_araddr),
      .s_axil_arvalid(s_axil_arvalid),
      .s_axil_arready(s_axil_arready),
      .s_axil_rdata(s_axil_rdata),
      .s_axil_rresp(s_axil_rresp),
      .s_axil_rvalid(s_axil_rvalid),
      .s_axil_rready(s_axil_rready),
      .s_axis_tdata(s_axis_tdata),
      .s_axis_tvalid(s_axis_tvalid),
      .s_axis_tready(s_axis_tready),
      .s_axis_tlast(s_axis_tlast),
      .m_axis_tdata(m_axis_tdata),
      .m_axis_tvalid(m_axis_tvalid),
      .m_axis_tready(m_axis_tready),
      .m_axis_tlast(m_axis_tlast)
  );
endmodule

`default_nettype wire
