// SPDX-License-Identifier: Apache-2.0

// A product in GF(2)[x]. The command is W, from 1 to 64. It takes W words of each factor, as a[0],
// b[0], a[1] and so on, and gives the 2W of a * b. Coefficient i is bit i % 32 of word i / 32.
//
// Word k of the result is the sum of a[i] * b[k - i], one i a cycle, and what word k - 1 left over.

`default_nettype none

module ntru_plus_binary (
    input wire clk,
    input wire rst_n,

    // As in ntru_plus_hash.
    input  wire        command,
    input  wire        push,
    input  wire        pop,
    input  wire [31:0] in_word,
    output wire        busy,
    output wire        wipe,
    output wire        complete,
    output wire        computing,
    output wire [31:0] out_word
);
  reg [5:0] top;  // W - 1
  wire taking, giving;
  wire [6:0] k;

  always @(posedge clk) begin
    if (command) top <= in_word[5:0] - 1'b1;
    if (!rst_n) top <= 0;
  end

  ntru_plus_turn #(
      .LAST_ADDRESS(63)
  ) turn (
      .clk(clk),
      .rst_n(rst_n),
      .command(command),
      .push(push),
      .pop(pop),
      .begins(in_word != 0 && in_word <= 64),
      .last_in({top, 1'b1}),
      .last_out({top, 1'b1}),
      .busy(busy),
      .wipe(wipe),
      .taking(taking),
      .giving(giving),
      .complete(complete),
      .k(k)
  );

  reg [5:0] i;
  reg scanned, adding;
  reg [62:0] sum, product;
  wire [31:0] a, b;

  wire takes = push && taking;
  wire scanning = giving && !scanned;
  wire [5:0] target = wipe ? k[5:0] : k[6:1];
  wire [31:0] stored = wipe ? 32'b0 : in_word;
  // Bit 6 is set below 0 and from 64. From W up to there, the wipe has left zeros.
  wire [6:0] j = k - {1'b0, i};

  ntru_ram #(
      .WIDTH(32),
      .DEPTH(64),
      .AW   (6)
  ) first (
      .clk(clk),
      .write(wipe || (takes && !k[0])),
      .write_address(target),
      .write_data(stored),
      .read(scanning),
      .read_address(i),
      .blank(wipe),
      .read_data(a)
  );

  ntru_ram #(
      .WIDTH(32),
      .DEPTH(64),
      .AW   (6)
  ) second (
      .clk(clk),
      .write(wipe || (takes && k[0])),
      .write_address(target),
      .write_data(stored),
      .read(scanning),
      .read_address(j[5:0]),
      .blank(wipe),
      .read_data(b)
  );

  always @* begin : columns
    integer place;
    reg [93:0] reversed;

    reversed = 0;
    for (place = 0; place < 32; place = place + 1) reversed[62-place] = b[place];
    for (place = 0; place < 63; place = place + 1) product[place] = ^(a & reversed[62-place+:32]);
  end

  reg in_range;

  always @(posedge clk) begin
    {adding, in_range} <= {scanning, scanning && !j[6]};
    if (scanning) {scanned, i} <= {i == top, i + 1'b1};
    if (in_range) sum <= sum ^ product;
    if (pop) {scanned, i, sum} <= {7'd0, sum >> 32};
    if (wipe) {scanned, i, adding, in_range, sum} <= 0;
  end

  assign computing = scanning || adding;
  assign out_word  = giving ? sum[31:0] : 32'b0;
endmodule

`default_nettype wire
