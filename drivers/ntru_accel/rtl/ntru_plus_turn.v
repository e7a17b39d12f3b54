// SPDX-License-Identifier: Apache-2.0

// The order of one turn on a unit of ntru_accel_plus: wipe, words in, words out, wipe.
//
// A command ends any turn, and so does a word that comes or is asked for out of order. So
// `complete` shows that every word of the last turn moved, with no reset in between.

`default_nettype none

module ntru_plus_turn #(
    parameter [6:0] LAST_ADDRESS = 0  // That the wipe must visit.
) (
    input wire clk,
    input wire rst_n,

    // Pulses: one at a time, and none during a wipe.
    input wire command,
    input wire push,
    input wire pop,

    input wire       begins,    // With `command`: a turn follows its wipe.
    input wire [6:0] last_in,
    input wire [6:0] last_out,

    output wire       busy,
    output reg        wipe,
    output reg        taking,
    output reg        giving,
    output reg        complete,
    output reg  [6:0] k         // The next word, or the address to wipe.
);
  reg  wanted;

  wire stray = (push && !taking) || (pop && !giving);
  wire ends = pop && giving && k == last_out;

  assign busy = wipe || taking || giving;

  always @(posedge clk) begin
    if (wipe || push || pop) k <= k + 1'b1;
    if (wipe && k == LAST_ADDRESS) {wipe, wanted, taking, k} <= {2'b00, wanted, 7'd0};
    if (push && k == last_in) {taking, giving, k} <= {2'b01, 7'd0};
    if (!rst_n || command || stray || ends) begin
      {wipe, taking, giving, k} <= {3'b100, 7'd0};
      wanted <= rst_n && command && begins;
      complete <= rst_n && ends;
    end
  end
endmodule

`default_nettype wire
