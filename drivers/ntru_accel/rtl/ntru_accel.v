// SPDX-License-Identifier: Apache-2.0

// The top level: the multiplier, and perhaps the engine, behind AXI4-Lite and AXI4-Stream. See
// docs/internals/accelerator.md.

`default_nettype none

module ntru_accel #(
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
  localparam integer AW = $clog2(N_MAX + 1);

  wire start, cancel, forget, stream_in, stream_out, lift, word_written, word_read;
  wire [2:0] operation;
  wire [7:0] set, length;
  wire [AW-1:0] n, weight1, weight2, weight3;

  wire mul_busy, mul_running, mul_loading, mul_wants_terms, mul_bad_value, bad_position;
  wire mul_out_valid, mul_out_last;
  wire [10:0] mul_out_data;

  wire pairs_accepts, pairs_in_valid, pairs_out_ready, pairs_valid, pairs_last;
  wire [15:0] pairs_in_data;
  wire [31:0] pairs_word;

  wire sves_busy, sves_running, sves_loading, sves_giving, sves_bad_value, sves_loaded;
  wire sves_accepts, sves_valid, sves_last, sves_start, sves_go, sves_lift, sves_in_valid;
  wire [7:0] key_set;
  wire [8:0] result;
  wire [10:0] sves_in_data;
  wire [31:0] sves_word;
  wire [AW-1:0] sves_n, sves_weight1, sves_weight2, sves_weight3;

  // The last START gave the buses and the multiplier to the engine.
  wire whole = ENGINE != 0 && operation != 0;

  wire        offered = word_written || (stream_in && s_axis_tvalid);
  wire [31:0] in_word = stream_in ? s_axis_tdata : s_axil_wdata;
  wire        word_valid = whole ? sves_valid : pairs_valid;
  wire        taken = word_read || (m_axis_tvalid && m_axis_tready);
  wire        unused = s_axis_tlast;

  assign s_axis_tready = stream_in && (whole ? sves_accepts : pairs_accepts);
  assign m_axis_tdata = whole ? sves_word : pairs_word;
  assign m_axis_tvalid = stream_out && word_valid;
  assign m_axis_tlast = whole ? sves_last : pairs_last;
  assign busy = mul_busy || pairs_valid || sves_busy;

  ntru_accel_regs #(
      .M     (M),
      .N_MAX (N_MAX),
      .ENGINE(ENGINE),
      .AW    (AW)
  ) registers (
      .clk(clk),
      .rst_n(rst_n),
      .irq(irq),
      .awaddr(s_axil_awaddr),
      .awvalid(s_axil_awvalid),
      .awready(s_axil_awready),
      .wdata(s_axil_wdata),
      .wstrb(s_axil_wstrb),
      .wvalid(s_axil_wvalid),
      .wready(s_axil_wready),
      .bresp(s_axil_bresp),
      .bvalid(s_axil_bvalid),
      .bready(s_axil_bready),
      .araddr(s_axil_araddr),
      .arvalid(s_axil_arvalid),
      .arready(s_axil_arready),
      .rdata(s_axil_rdata),
      .rresp(s_axil_rresp),
      .rvalid(s_axil_rvalid),
      .rready(s_axil_rready),
      .start(start),
      .cancel(cancel),
      .stream_in(stream_in),
      .stream_out(stream_out),
      .lift(lift),
      .n(n),
      .weight1(weight1),
      .weight2(weight2),
      .weight3(weight3),
      .forget(forget),
      .operation(operation),
      .set(set),
      .length(length),
      .busy(busy),
      .running(mul_running || sves_running),
      .loading(whole ? sves_loading : mul_loading),
      .bad_value(mul_bad_value || sves_bad_value),
      .bad_position(bad_position),
      .finished(word_valid || sves_loaded),
      .counts(whole || !mul_loading),
      .count_again(offered && sves_accepts),
      .write_waits(sves_loading && !sves_accepts && !stream_in),
      .read_waits(sves_giving && !sves_valid && !stream_out),
      .result(result),
      .key_set(key_set),
      .word_written(word_written),
      .word_valid(word_valid),
      .word(m_axis_tdata),
      .word_read(word_read)
  );

  ntru_accel_pairs pairs (
      .clk(clk),
      .rst_n(rst_n),
      .cancel(cancel),
      .offered(offered && mul_loading && !whole),
      .accepts(pairs_accepts),
      .in_word(in_word),
      .in_valid(pairs_in_valid),
      .in_data(pairs_in_data),
      .out_valid(mul_out_valid && !whole),
      .out_ready(pairs_out_ready),
      .out_data(mul_out_data),
      .out_last(mul_out_last),
      .word_valid(pairs_valid),
      .taken(taken),
      .word(pairs_word),
      .word_last(pairs_last)
  );

  ntru_mul #(
      .M    (M),
      .N_MAX(N_MAX)
  ) multiplier (
      .clk(clk),
      .rst_n(rst_n),
      .start(whole ? sves_start : start),
      .cancel(cancel),
      .busy(mul_busy),
      .running(mul_running),
      .bad_value(mul_bad_value),
      .bad_position(bad_position),
      .operand_first(whole),
      .lift(whole ? sves_lift : lift),
      .n(whole ? sves_n : n),
      .weight1(whole ? sves_weight1 : weight1),
      .weight2(whole ? sves_weight2 : weight2),
      .weight3(whole ? sves_weight3 : weight3),
      .in_valid(whole ? sves_in_valid : pairs_in_valid),
      .in_ready(mul_loading),
      .in_data(whole ? {5'b0, sves_in_data} : pairs_in_data),
      .wants_terms(mul_wants_terms),
      .go(sves_go),
      .out_valid(mul_out_valid),
      .out_ready(pairs_out_ready),
      .out_data(mul_out_data),
      .out_last(mul_out_last)
  );

  generate
    if (ENGINE == 0) begin : without_engine
      wire unused_commands = &{1'b0, forget, set, length, mul_wants_terms};

      assign {sves_busy, sves_running, sves_loading, sves_giving, sves_bad_value, sves_loaded} = 0;
      assign {sves_accepts, sves_valid, sves_word, sves_last, result, key_set} = 0;
      assign {sves_start, sves_go, sves_lift, sves_in_valid, sves_in_data} = 0;
      assign {sves_n, sves_weight1, sves_weight2, sves_weight3} = 0;
    end else if (N_MAX < 401 || HASHES < 1 || HASHES > 8) begin : parameters_out_of_range
      ntru_engine_needs_N_MAX_from_401_and_HASHES_from_1_to_8 error ();
    end else begin : with_engine
      wire [10:0] degree;
      wire unused_bits = &{1'b0, degree};

      assign sves_n = degree[AW-1:0];
      assign {sves_weight1[AW-1:8], sves_weight2[AW-1:8], sves_weight3[AW-1:8]} = 0;

      ntru_sves #(
          .N_MAX (N_MAX),
          .HASHES(HASHES)
      ) engine (
          .clk(clk),
          .rst_n(rst_n),
          .start(start),
          .cancel(cancel),
          .forget(forget),
          .operation(operation),
          .set(set),
          .length(length),
          .busy(sves_busy),
          .running(sves_running),
          .loading(sves_loading),
          .giving(sves_giving),
          .bad_value(sves_bad_value),
          .loaded(sves_loaded),
          .result(result),
          .key_set(key_set),
          .in_valid(offered),
          .in_ready(sves_accepts),
          .in_word(in_word),
          .out_valid(sves_valid),
          .out_taken(taken),
          .out_word(sves_word),
          .out_last(sves_last),
          .mul_start(sves_start),
          .mul_go(sves_go),
          .mul_lift(sves_lift),
          .n(degree),
          .weight1(sves_weight1[7:0]),
          .weight2(sves_weight2[7:0]),
          .weight3(sves_weight3[7:0]),
          .mul_in_valid(sves_in_valid),
          .mul_in_data(sves_in_data),
          .mul_busy(mul_busy),
          .mul_wants_terms(mul_wants_terms),
          .mul_out_valid(mul_out_valid),
          .mul_out_data(mul_out_data)
      );
    end
  endgenerate
endmodule

`default_nettype wire
