// SPDX-License-Identifier: Apache-2.0

// SHA-256's compression function. After the command 1 it takes the 8 words of a state and the 16
// of a block, and gives the 8 of the next state. It keeps nothing from one block to the next, so
// any number of hashes can share it.

`default_nettype none

module ntru_plus_hash (
    input wire clk,
    input wire rst_n,

    // As in ntru_plus_turn.
    input  wire        command,
    input  wire        push,
    input  wire        pop,
    input  wire [31:0] in_word,
    output wire        busy,
    output wire        wipe,
    output wire        complete,
    output wire        computing,  // `pop` must wait.
    output wire [31:0] out_word    // Zero, unless it is a word of the result.
);
  wire taking, giving, rounds, unused_finished;
  wire [6:0] k;
  wire [255:0] state;

  ntru_plus_turn turn (
      .clk(clk),
      .rst_n(rst_n),
      .command(command),
      .push(push),
      .pop(pop),
      .begins(in_word == 1),
      .last_in(7'd23),
      .last_out(7'd7),
      .busy(busy),
      .wipe(wipe),
      .taking(taking),
      .giving(giving),
      .complete(complete),
      .k(k)
  );

  reg [255:0] chain;
  reg load;

  wire takes = push && taking;

  always @(posedge clk) begin
    if ((takes && k < 8) || pop) chain <= {chain[223:0], pop ? 32'b0 : in_word};
    load <= takes && k == 7;
    if (wipe) {chain, load} <= 0;
  end

  ntru_sha core (
      .clk(clk),
      .wipe(wipe),
      .sha256(1'b1),
      .load(load),
      .first_state(chain),
      .word_valid(takes),
      .word(in_word),
      .busy(rounds),
      .finished(unused_finished),
      .state(state)
  );

  assign computing = giving && rounds;
  assign out_word  = giving ? chain[255:224] + state[{~k[2:0], 5'b0}+:32] : 32'b0;
endmodule

`default_nettype wire
