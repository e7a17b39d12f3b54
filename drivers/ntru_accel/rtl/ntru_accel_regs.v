// SPDX-License-Identifier: Apache-2.0

// The AXI4-Lite slave and its registers. docs/internals/accelerator.md has the map.
//
// An access takes three cycles: one to decode, one to act and accept, one to respond. It never
// waits for the multiplier, and no output depends on an input within a cycle. One to DATA may wait
// a few cycles for the engine to move the word before.

`default_nettype none

module ntru_accel_regs #(
    parameter integer M      = 8,
    parameter integer N_MAX  = 1499,
    parameter integer ENGINE = 0,
    parameter integer AW     = 11
) (
    input  wire clk,
    input  wire rst_n,
    output reg  irq,

    input  wire [12:0] awaddr,
    input  wire        awvalid,
    output wire        awready,
    input  wire [31:0] wdata,
    input  wire [ 3:0] wstrb,
    input  wire        wvalid,
    output reg         wready,
    output wire [ 1:0] bresp,
    output reg         bvalid,
    input  wire        bready,
    input  wire [12:0] araddr,
    input  wire        arvalid,
    output reg         arready,
    output reg  [31:0] rdata,
    output wire [ 1:0] rresp,
    output reg         rvalid,
    input  wire        rready,

    output reg          start,
    output reg          cancel,
    output reg          stream_in,
    output reg          stream_out,
    output reg          lift,
    output reg [AW-1:0] n,
    output reg [AW-1:0] weight1,
    output reg [AW-1:0] weight2,
    output reg [AW-1:0] weight3,
    output reg          forget,
    output reg [   2:0] operation,
    output reg [   7:0] set,
    output reg [   7:0] length,

    input wire busy,
    input wire running,
    input wire loading,
    input wire bad_value,
    input wire bad_position,
    input wire finished,
    input wire counts,        // This cycle belongs in CYCLES,
    input wire count_again,   // and those so far do not.
    input wire write_waits,
    input wire read_waits,

    input wire [8:0] result,
    input wire [7:0] key_set,

    output wire        word_written,  // wdata is input, in this cycle and the next.
    input  wire        word_valid,
    input  wire [31:0] word,
    output wire        word_read
);
  localparam [3:0] VERSION = 1;
  localparam HAS_ENGINE = ENGINE != 0;
  localparam [3:0] FEATURES = {3'b0, HAS_ENGINE};

  // Byte offsets, divided by four.
  localparam [3:0] MAGIC = 0, ID = 1, CTRL = 2, STATUS = 3, IRQ_ENABLE = 4, CYCLES = 5;
  localparam [3:0] RESULT = 6, KEY = 7;
  localparam [3:0] N = 8, WEIGHT1 = 9, WEIGHT2 = 10, WEIGHT3 = 11;

  localparam integer START = 0, ABORT = 1, STREAM_IN = 2, STREAM_OUT = 3, LIFT = 4;  // In CTRL.
  localparam integer OPERATION = 5, SET = 8, LENGTH = 16;
  localparam integer DONE = 1, ERROR = 2;  // In STATUS and IRQ_ENABLE.

  localparam integer CW = 2 * AW + 1;  // One lane takes a little over N_MAX^2 cycles at most.

  reg          was_reset;
  reg          done;
  reg          error;
  reg [   2:0] causes;  // Of the first error.
  reg [   1:0] irq_enable;
  reg          awaited;  // An operation has started, and its result has not yet appeared.
  reg [CW-1:0] cycles;

  wire unused = &{1'b0, awaddr[1:0], araddr[1:0]};

  // Writes

  reg write_failed, to_ctrl, to_status, to_irq_enable, to_setting, to_key, to_data, stray_write;

  wire       write = awvalid && wvalid && !wready && !bvalid && !(awaddr[12] && write_waits);
  wire       whole = &wstrb;
  wire       write_data = write && whole && awaddr[12];
  wire       write_register = write && whole && awaddr[12:6] == 0;
  wire [3:0] target = awaddr[5:2];

  assign awready = wready;
  assign bresp = {write_failed, 1'b0};
  assign word_written = write_data && loading && !stream_in;

  always @(posedge clk) begin
    wready <= write;
    bvalid <= wready || (bvalid && !bready);
    to_data <= write_data;
    stray_write <= write_data && !word_written;
    to_ctrl <= write_register && target == CTRL;
    to_status <= write_register && target == STATUS;
    to_irq_enable <= write_register && target == IRQ_ENABLE;
    to_setting <= write_register && target[3:2] == N[3:2];
    to_key <= write_register && target == KEY && HAS_ENGINE;
    if (wready) write_failed <= {to_data, to_ctrl, to_status, to_irq_enable, to_setting, to_key} == 0;
    if (!rst_n) begin
      {wready, bvalid, write_failed} <= 0;
      {to_data, stray_write, to_ctrl, to_status, to_irq_enable, to_setting, to_key} <= 0;
    end
  end

  // Reads

  reg        read_failed;
  reg        from_data;
  reg        from_register;
  reg [31:0] register;

  wire       read = arvalid && !arready && !rvalid && !(araddr[12] && read_waits);
  wire [3:0] source = araddr[5:2];
  wire       exists = source <= (HAS_ENGINE ? KEY : CYCLES) || source[3:2] == N[3:2];

  assign rresp = {read_failed, 1'b0};
  assign word_read = from_data && word_valid && !stream_out;

  always @* begin
    register = 0;
    case (source)
      MAGIC: register = "NTRU";
      ID: register = {VERSION, FEATURES, M[11:0], N_MAX[11:0]};
      STATUS: register[10:0] = {causes, 5'b0, error, done, busy};
      IRQ_ENABLE: register[ERROR:DONE] = irq_enable;
      CYCLES: register[CW-1:0] = cycles;
      RESULT: register[8:0] = result;
      KEY: register[7:0] = key_set;
      N: register[AW-1:0] = n;
      WEIGHT1: register[AW-1:0] = weight1;
      WEIGHT2: register[AW-1:0] = weight2;
      WEIGHT3: register[AW-1:0] = weight3;
      default: ;
    endcase
  end

  always @(posedge clk) begin
    arready <= read;
    rvalid <= arready || (rvalid && !rready);
    from_data <= read && araddr[12];
    from_register <= read && araddr[12:6] == 0 && exists;
    if (arready) read_failed <= !(from_data || from_register);
    // A word of the result does not stay here once the master has it.
    if (!rst_n || (rvalid && rready)) rdata <= 0;
    else if (from_register || word_read) rdata <= from_register ? register : word;
    if (!rst_n) {arready, rvalid, read_failed, from_data, from_register} <= 0;
  end

  // Commands and errors

  wire aborts = (to_ctrl && wdata[ABORT]) || to_key;
  wire command = to_ctrl && !wdata[ABORT];
  wire for_engine = HAS_ENGINE && wdata[OPERATION+:3] != 0;
  wire reserved = for_engine ? wdata[31:LENGTH+8] != 0 || wdata[LIFT] : wdata[31:LIFT+1] != 0;
  wire unknown_command = command && reserved;
  wire early_start = command && wdata[START] && (busy || error);
  wire starts = command && wdata[START] && !unknown_command && !early_start;
  wire oversized = to_setting && wdata[31:AW] != 0;
  wire sets = to_setting && !oversized && !running;

  wire [2:0] faults = {
    early_start || (to_setting && running) || stray_write || (from_data && !word_read),
    bad_position,
    bad_value || unknown_command || oversized
  };
  wire forgives = aborts || (to_status && wdata[ERROR] && error);
  wire fails = faults != 0 && !error;
  wire finishes = awaited && finished;

  always @(posedge clk) begin
    start  <= starts;
    cancel <= aborts || fails;
    forget <= to_key;
    if (starts && HAS_ENGINE) begin
      {operation, set, length} <= {wdata[OPERATION+:3], wdata[SET+:8], wdata[LENGTH+:8]};
    end
    if (starts) {lift, stream_out, stream_in} <= {wdata[LIFT], wdata[STREAM_OUT], wdata[STREAM_IN]};

    if (sets && target[1:0] == N[1:0]) n <= wdata[AW-1:0];
    if (sets && target[1:0] == WEIGHT1[1:0]) weight1 <= wdata[AW-1:0];
    if (sets && target[1:0] == WEIGHT2[1:0]) weight2 <= wdata[AW-1:0];
    if (sets && target[1:0] == WEIGHT3[1:0]) weight3 <= wdata[AW-1:0];
    // A cycle late, which no access can see, to spare rst_n their load.
    was_reset <= !rst_n;
    if (was_reset) {n, weight1, weight2, weight3} <= 0;

    if (to_irq_enable) irq_enable <= wdata[ERROR:DONE];

    if (forgives) {error, causes} <= 0;
    else if (fails) {error, causes} <= {1'b1, faults};

    awaited <= !cancel && (start || (awaited && !finished));
    done <= !cancel && !start && (finishes || (done && !(to_status && wdata[DONE])));
    irq <= ({error, done} & irq_enable) != 0;

    if (!rst_n || start || count_again) cycles <= 0;
    else if (awaited && counts) cycles <= cycles + 1'b1;

    if (!rst_n) begin
      {start, cancel, forget, lift, stream_out, stream_in, operation, set, length} <= 0;
      {irq_enable, error, causes, awaited, done, irq} <= 0;
    end
  end
endmodule

`default_nettype wire
