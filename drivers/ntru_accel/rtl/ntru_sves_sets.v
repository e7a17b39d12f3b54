// SPDX-License-Identifier: Apache-2.0

// The parameter sets, by the last byte of their ASN.1 identifier. The outputs follow a cycle later.
//
// The counts of digests are those of subsys/ntru/sves/sets.c: each runs short at most once in 2^128.

`default_nettype none

module ntru_sves_sets #(
    parameter integer N_MAX = 1499
) (
    input wire       clk,
    input wire [7:0] set,

    output wire [10:0] n,              // 0 for a set that is unknown, or larger than N_MAX.
    output wire [ 7:0] weight1,
    output wire [ 7:0] weight2,
    output wire [ 7:0] weight3,
    output wire [ 8:0] terms,          // The positions of F or r.
    output wire [ 7:0] least_weight,   // dm0
    output wire [ 5:0] salt_size,      // bLen
    output wire [ 5:0] key_prefix,     // pkLen
    output wire [ 7:0] longest,        // maxMsg
    output wire [ 3:0] index_bits,     // c
    output wire [12:0] index_limit,
    output wire [ 5:0] index_digests,
    output wire [ 9:0] candidates,     // In those digests.
    output wire [ 5:0] mask_digests,
    output wire        sha256,
    output wire [15:0] oid,
    output wire [11:0] ring_size,      // Bytes of a packed ring element,
    output wire [ 8:0] indices_size,   // of F as positions,
    output wire [ 8:0] trits_size,     // of F as trits,
    output wire [ 8:0] seed_size,      // of the seed of r for the longest message,
    output wire [ 8:0] mask_seed_size, // and of the mask's seed.
    output wire [ 3:0] position_bits
);
  localparam integer WIDTH = 180;

  reg [WIDTH-1:0] row;

  assign {n, weight1, weight2, weight3, terms, least_weight, salt_size, key_prefix, longest,
          index_bits, index_limit, index_digests, candidates, mask_digests, sha256, oid, ring_size,
          indices_size, trits_size, seed_size, mask_seed_size, position_bits} = row;

  // Only the low bits of each integer are kept.
  // verilator lint_off UNUSEDSIGNAL
  function [WIDTH-1:0] of(input integer degree, d1, d2, d3, dm0, b_len, pk_len, c, for_r, for_mask,
                          is_sha256, oid_end);
    integer count, max_msg, limit, numbers, ring, bits, indices, trits, seed, mask_seed;
    begin
      count = 2 * (d1 + d2 + d3);
      max_msg = 3 * (degree - 1) / 16 - b_len - 1;
      limit = (1 << c) / degree * degree;
      numbers = for_r * (is_sha256 != 0 ? 256 : 160) / c;
      ring = (11 * degree + 7) / 8;
      bits = degree < 512 ? 9 : degree < 1024 ? 10 : 11;
      indices = (count * bits + 7) / 8;
      trits = (degree + 4) / 5;
      seed = 3 + max_msg + b_len + pk_len;
      mask_seed = (degree + 3) / 4;
      of = degree > N_MAX ? 0 : {
        degree[10:0], d1[7:0], d2[7:0], d3[7:0], count[8:0], dm0[7:0], b_len[5:0], pk_len[5:0],
        max_msg[7:0], c[3:0], limit[12:0], for_r[5:0], numbers[9:0], for_mask[5:0], is_sha256[0],
        oid_end[15:0], ring[11:0], indices[8:0], trits[8:0], seed[8:0], mask_seed[8:0], bits[3:0]
      };
    end
  endfunction
  // verilator lint_on UNUSEDSIGNAL

  always @(posedge clk) begin
    case (set)
      // BEGIN ./run sets
      8'h22: row <= of( 401, 113,  0,  0, 113, 14, 14, 11, 42,  7, 0, 'h0204);
      8'h23: row <= of( 449, 134,  0,  0, 134, 16, 16,  9, 47,  8, 0, 'h0303);
      8'h24: row <= of( 677, 157,  0,  0, 157, 24, 24, 11, 29,  7, 1, 'h0503);
      8'h25: row <= of(1087, 120,  0,  0, 120, 32, 32, 13, 23, 10, 1, 'h0603);
      8'h26: row <= of( 541,  49,  0,  0,  49, 14, 14, 12, 17,  9, 0, 'h0205);
      8'h27: row <= of( 613,  55,  0,  0,  55, 16, 16, 11, 18, 10, 0, 'h0304);
      8'h28: row <= of( 887,  81,  0,  0,  81, 24, 24, 10, 14,  8, 1, 'h0504);
      8'h29: row <= of(1171, 106,  0,  0, 106, 32, 32, 12, 21, 11, 1, 'h0604);
      8'h2a: row <= of( 659,  38,  0,  0,  38, 14, 14, 11, 11, 11, 0, 'h0206);
      8'h2b: row <= of( 761,  42,  0,  0,  42, 16, 16, 12, 14, 12, 0, 'h0305);
      8'h2c: row <= of(1087,  63,  0,  0,  63, 24, 24, 13, 13, 10, 1, 'h0505);
      8'h2d: row <= of(1499,  79,  0,  0,  79, 32, 32, 13, 15, 13, 1, 'h0605);
      8'h2e: row <= of( 401,   8,  8,  6, 101, 14, 14, 11,  7,  7, 0, 'h0210);
      8'h32: row <= of( 443,   9,  8,  5, 115, 32, 16,  9,  5,  5, 1, 'h0311);
      8'h33: row <= of( 587,  10, 10,  8, 157, 32, 24, 11,  7,  6, 1, 'h0511);
      8'h31: row <= of( 743,  11, 11, 15, 204, 32, 32, 13,  6,  7, 1, 'h0610);
      // END ./run sets
      default: row <= 0;
    endcase
  end
endmodule

`default_nettype wire
