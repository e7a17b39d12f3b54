// SPDX-License-Identifier: Apache-2.0

// The other top level: ntru_accel, and beside it a unit for SHA-256 and one for products over
// GF(2). The three share only the bus, so each can work while the others do. ../registers.h has the
// map.
//
// An access to a unit takes three cycles, after it has waited for a wipe or for its word.

`default_nettype none

module ntru_accel_plus #(
    parameter integer M      = 8,                  // Lanes, from 1 to N_MAX.
    parameter integer N_MAX  = 1499,               // The largest N, from 8 to 2047.
    parameter integer ENGINE = 0,                  // 1 adds whole operations, for N_MAX from 401.
    parameter integer HASHES = M == N_MAX ? 4 : 1  // The engine's hash cores, from 1 to 8.
) (
    (* X_INTERFACE_INFO = "xilinx.com:signal:clock:1.0 clk CLK" *)
    (* X_INTERFACE_PARAMETER = "ASSOCIATED_BUSIF s_axil:s_axis:m_axis, ASSOCIATED_RESET rst_n" *)
    input  wire clk,
    (* X_INTERFACE_INFO = "xilinx.com:signal:reset:1.0 rst_n RST" *)
    (* X_INTERFACE_PARAMETER = "POLARITY ACTIVE_LOW" *)
    input  wire rst_n,  // Synchronous; one cycle is enough.
    (* X_INTERFACE_INFO = "xilinx.com:signal:interrupt:1.0 irq INTERRUPT" *)
    (* X_INTERFACE_PARAMETER = "SENSITIVITY LEVEL_HIGH" *)
    output wire irq,
    output wire busy,   // While this is low and AXI4-Lite is quiet, the clock may stop.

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
    input  wire        s_axis_tlast,   // Ignored: the input may come as any number of packets.

    output wire [31:0] m_axis_tdata,
    output wire        m_axis_tvalid,
    input  wire        m_axis_tready,
    output wire        m_axis_tlast
);
  localparam [12:0] ID = 13'h004, UNITS = 13'h040;
  localparam [31:0] FEATURES = 32'h06000000;

  // Bit 3 of an address picks the unit, and bit 2 its data or its command.
  reg [1:0] command, push, pop, judge;
  reg wready, bvalid, arready, rvalid, shows_id;
  reg [31:0] rdata;

  wire [1:0] working, wipe, complete, computing;
  wire [31:0] hash_word, binary_word, core_rdata;
  wire core_busy, core_awready, core_wready, core_bvalid, core_arready, core_rvalid;
  wire [1:0] core_bresp, core_rresp;

  // ntru_accel refuses a write of less than a word.
  wire to_unit = s_axil_awaddr[12:4] == UNITS[12:4] && &s_axil_wstrb;
  wire from_unit = s_axil_araddr[12:4] == UNITS[12:4];
  wire [1:0] target = {s_axil_awaddr[3], !s_axil_awaddr[3]};
  wire [1:0] source = {s_axil_araddr[3], !s_axil_araddr[3]};
  wire [1:0] read_waits = wipe | (s_axil_araddr[2] ? computing : 2'b0);

  wire acts = wready || arready;
  wire write = s_axil_awvalid && s_axil_wvalid && to_unit && !acts && !s_axil_bvalid &&
               (target & wipe) == 0;
  wire read = s_axil_arvalid && from_unit && !acts && !write && !s_axil_rvalid &&
              (source & read_waits) == 0;
  wire answered = s_axil_rvalid && s_axil_rready;

  always @(posedge clk) begin
    wready <= write;
    bvalid <= wready || (bvalid && !s_axil_bready);
    {push, command} <= !write ? 4'b0 : s_axil_awaddr[2] ? {target, 2'b0} : {2'b0, target};

    arready <= read;
    rvalid <= arready || (rvalid && !s_axil_rready);
    {pop, judge} <= !read ? 4'b0 : s_axil_araddr[2] ? {source, 2'b0} : {2'b0, source};

    if (pop != 0) rdata <= pop[1] ? binary_word : hash_word;
    if ((judge & complete) != 0) rdata <= "DONE";
    if (core_arready) shows_id <= s_axil_araddr[12:2] == ID[12:2];
    // A word of a result does not stay here once the master has it.
    if (!rst_n || answered) {rdata, shows_id} <= 0;
    if (!rst_n) {wready, bvalid, push, command, arready, rvalid, pop, judge} <= 0;
  end

  assign busy = core_busy || working != 0;
  assign s_axil_awready = core_awready || wready;
  assign s_axil_wready = core_wready || wready;
  assign s_axil_bvalid = core_bvalid || bvalid;
  assign s_axil_bresp = bvalid ? 2'b0 : core_bresp;
  assign s_axil_arready = core_arready || arready;
  assign s_axil_rvalid = core_rvalid || rvalid;
  assign s_axil_rresp = rvalid ? 2'b0 : core_rresp;
  assign s_axil_rdata = core_rdata | rdata | (shows_id ? FEATURES : 32'b0);

  ntru_plus_hash hash (
      .clk(clk),
      .rst_n(rst_n),
      .command(command[0]),
      .push(push[0]),
      .pop(pop[0]),
      .in_word(s_axil_wdata),
      .busy(working[0]),
      .wipe(wipe[0]),
      .complete(complete[0]),
      .computing(computing[0]),
      .out_word(hash_word)
  );

  ntru_plus_binary binary (
      .clk(clk),
      .rst_n(rst_n),
      .command(command[1]),
      .push(push[1]),
      .pop(pop[1]),
      .in_word(s_axil_wdata),
      .busy(working[1]),
      .wipe(wipe[1]),
      .complete(complete[1]),
      .computing(computing[1]),
      .out_word(binary_word)
  );

  ntru_accel #(
      .M     (M),
      .N_MAX (N_MAX),
      .ENGINE(ENGINE),
      .HASHES(HASHES)
  ) core (
      .clk(clk),
      .rst_n(rst_n),
      .irq(irq),
      .busy(core_busy),
      .s_axil_awaddr(s_axil_awaddr),
      .s_axil_awvalid(s_axil_awvalid && !to_unit && !bvalid),
      .s_axil_awready(core_awready),
      .s_axil_wdata(s_axil_wdata),
      .s_axil_wstrb(s_axil_wstrb),
      .s_axil_wvalid(s_axil_wvalid),
      .s_axil_wready(core_wready),
      .s_axil_bresp(core_bresp),
      .s_axil_bvalid(core_bvalid),
      .s_axil_bready(s_axil_bready),
      .s_axil_araddr(s_axil_araddr),
      .s_axil_arvalid(s_axil_arvalid && !from_unit && !rvalid),
      .s_axil_arready(core_arready),
      .s_axil_rdata(core_rdata),
      .s_axil_rresp(core_rresp),
      .s_axil_rvalid(core_rvalid),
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
