// SPDX-License-Identifier: Apache-2.0

// FOR TESTS ONLY: a multiplier that leaks its key, of the kind that Fritzmann et al. attacked.
// Its ring rotates once for each coefficient of b, but twice in one cycle over a pair of zeros.

`default_nettype none

module zero_skipping #(
    parameter integer N = 541
) (
    input  wire            clk,
    input  wire            start,
    input  wire [11*N-1:0] a,
    input  wire [ 2*N-1:0] b,      // Each coefficient is {negative, nonzero}.
    output wire            done,
    output reg  [11*N-1:0] c
);
  reg     [11*N-1:0] ring;
  reg     [ 2*N-1:0] trits;
  integer            left;
  integer            i;

  wire               skip = left >= 2 && !trits[0] && !trits[2];

  assign done = left == 0;

  always @(posedge clk) begin
    if (start) begin
      {ring, trits} <= {a, b};
      c <= 0;
      left <= N;
    end else if (skip) begin
      ring  <= {ring[11*N-23:0], ring[11*N-1-:22]};
      trits <= trits >> 4;
      left  <= left - 2;
    end else if (!done) begin
      if (trits[0]) begin
        for (i = 0; i < 11 * N; i = i + 11) begin
          c[i+:11] <= trits[1] ? c[i+:11] - ring[i+:11] : c[i+:11] + ring[i+:11];
        end
      end
      ring  <= {ring[11*N-12:0], ring[11*N-1-:11]};
      trits <= trits >> 2;
      left  <= left - 1;
    end
  end
endmodule

`default_nettype wire
