// SPDX-License-Identifier: Apache-2.0

// Whole operations of NTRUEncrypt (SVES-3), around a multiplier. See docs/internals/accelerator-engine.md.
//
// This file joins the parts; ntru_sves_phases says what happens when. Each check sets a flag and
// changes no timing, and the flags leave only as one verdict, once all of them are in.

`default_nettype none

module ntru_sves #(
    parameter integer N_MAX  = 1499,
    parameter integer HASHES = 1
) (
    input wire clk,
    input wire rst_n,

    input  wire       start,      // Of any operation. This module ignores a product.
    input  wire       cancel,
    input  wire       forget,     // Comes with `cancel`.
    input  wire [2:0] operation,  // These three are steady from `start` until the next.
    input  wire [7:0] set,
    input  wire [7:0] length,
    output wire       busy,
    output wire       running,    // Busy, and not yet wiping.
    output wire       loading,    // More input may come,
    output wire       giving,     // or more output.
    output reg        bad_value,  // A pulse, which cancels.
    output reg        loaded,     // A pulse: a load is over, and has its verdict.
    output reg  [8:0] result,     // Whether every check passed; if so, a decrypted length.
    output wire [7:0] key_set,

    input  wire        in_valid,
    output wire        in_ready,
    input  wire [31:0] in_word,
    output wire        out_valid,
    input  wire        out_taken,
    output wire [31:0] out_word,
    output wire        out_last,

    // To ntru_mul, with operand_first and out_ready high.
    output wire        mul_start,
    output wire        mul_go,
    output wire        mul_lift,
    output wire [10:0] n,
    output wire [ 7:0] weight1,
    output wire [ 7:0] weight2,
    output wire [ 7:0] weight3,
    output wire        mul_in_valid,
    output wire [10:0] mul_in_data,
    input  wire        mul_busy,
    input  wire        mul_wants_terms,
    input  wire        mul_out_valid,
    input  wire [10:0] mul_out_data
);
  localparam [2:0] PRODUCT = 0, ENCRYPT = 1, DECRYPT = 2, LOAD_INDICES = 3, LOAD_TRITS = 4;

  wire encrypt = operation == ENCRYPT;
  wire decrypt = operation == DECRYPT;
  wire as_trits = operation == LOAD_TRITS;
  wire load = operation == LOAD_INDICES || as_trits;

  wire sha256;
  wire [3:0] index_bits, position_bits;
  wire [5:0] salt_size, key_prefix, index_digests, mask_digests;
  wire [7:0] least_weight, longest;
  wire [8:0] terms, indices_size, trits_size, seed_size, mask_seed_size;
  wire [9:0] candidates;
  wire [11:0] ring_size;
  wire [12:0] index_limit;
  wire [15:0] oid;

  ntru_sves_sets #(
      .N_MAX(N_MAX)
  ) sets (
      .clk(clk),
      .set(set),
      .n(n),
      .weight1(weight1),
      .weight2(weight2),
      .weight3(weight3),
      .terms(terms),
      .least_weight(least_weight),
      .salt_size(salt_size),
      .key_prefix(key_prefix),
      .longest(longest),
      .index_bits(index_bits),
      .index_limit(index_limit),
      .index_digests(index_digests),
      .candidates(candidates),
      .mask_digests(mask_digests),
      .sha256(sha256),
      .oid(oid),
      .ring_size(ring_size),
      .indices_size(indices_size),
      .trits_size(trits_size),
      .seed_size(seed_size),
      .mask_seed_size(mask_seed_size),
      .position_bits(position_bits)
  );

  wire idle, check, ring_in, salt_in, message_in, secret_in, convert, secret, blind, product, mask;
  wire decode, compare, ring_out, message_out, wipe;
  wire entered, leaves, judges, stepping, step, last, stepped, was_last;
  wire byte_valid, byte_ready, element_ready, stream_valid, stream_last;
  wire [7:0] byte_in, stream_byte;
  wire [11:0] k;

  ntru_sves_phases #(
      .N_MAX(N_MAX)
  ) phases (
      .clk(clk),
      .start(start && operation != PRODUCT),
      .stop(!rst_n || cancel || bad_value),
      .encrypt(encrypt),
      .decrypt(decrypt),
      .as_trits(as_trits),
      .n(n),
      .ring_size(ring_size),
      .salt_size(salt_size),
      .length(length),
      .longest(longest),
      .secret_size(as_trits ? trits_size : indices_size),
      .terms(terms),
      .seed_size(seed_size),
      .byte_valid(byte_valid),
      .product_valid(mul_out_valid),
      .out_ready(ring_out ? element_ready : byte_ready),
      .stream_ends(stream_last),
      .result_taken(out_taken && out_last),
      .multiplier_busy(mul_busy),
      .multiplier_wants_terms(mul_wants_terms),
      .idle(idle),
      .check(check),
      .ring_in(ring_in),
      .salt_in(salt_in),
      .message_in(message_in),
      .secret_in(secret_in),
      .convert(convert),
      .secret(secret),
      .blind(blind),
      .product(product),
      .mask(mask),
      .decode(decode),
      .compare(compare),
      .ring_out(ring_out),
      .message_out(message_out),
      .wipe(wipe),
      .entered(entered),
      .leaves(leaves),
      .judges(judges),
      .running(stepping),
      .step(step),
      .last(last),
      .k(k),
      .stepped(stepped),
      .was_last(was_last)
  );

  wire takes = ring_in || salt_in || message_in || secret_in;
  wire indices_in = secret_in && !as_trits;
  wire masks = product || mask;

  assign busy = !idle;
  assign running = busy && !wipe;
  assign loading = check || takes;
  assign giving = ring_out || message_out;

  // Bytes in and out

  wire ciphertext_valid, ciphertext_last;
  wire [7:0] ciphertext_byte, message_byte;

  ntru_sves_port port (
      .clk(clk),
      .wipe(wipe),
      .word_in_valid(in_valid),
      .word_in_ready(in_ready),
      .word_in(in_word),
      .wants(takes && stepping),
      .in_valid(byte_valid),
      .in_data(byte_in),
      .in_last(step && last),
      .out_valid(ciphertext_valid || (message_out && stepped)),
      .out_ready(byte_ready),
      .out_data(!result[8] ? 8'b0 : ring_out ? ciphertext_byte : message_byte),
      .out_last(ring_out ? ciphertext_last : was_last),
      .word_out_valid(out_valid),
      .word_out_taken(out_taken),
      .word_out(out_word),
      .word_out_last(out_last)
  );

  wire number_valid, stray_bits;
  wire [12:0] number;

  ntru_sves_unpack unpack (
      .clk(clk),
      .clear(entered),
      .width(blind ? index_bits : secret_in ? position_bits : 4'd11),
      .in_valid(blind ? stream_valid : step && (ring_in || indices_in)),
      .in_data(blind ? stream_byte : byte_in),
      .out_valid(number_valid),
      .out_data(number),
      .stray_bits(stray_bits)
  );

  // The message

  wire decoded_valid, bad_format;
  wire [1:0] stored_trit, message_trit;
  wire [7:0] decoded_byte, decoded_length;
  wire [8:0] decoded_address, encode_address, seed_length;

  ntru_sves_message message (
      .clk(clk),
      .wipe(wipe),
      .k(k),
      .step(step),
      .key_held(key_set != 0),
      .own_key(!encrypt),
      .oid(oid),
      .salt_size(salt_size),
      .key_prefix(key_prefix),
      .length(encrypt ? length : decoded_length),
      .length_in(check),
      .key_in(ring_in && !decrypt),
      .salt_in(salt_in),
      .message_in(message_in),
      .in_data(byte_in),
      .decoded_valid(decoded_valid),
      .decoded_address(decoded_address),
      .decoded_data(decoded_byte),
      .seed_out(blind),
      .message_out(message_out),
      .encode_address(encode_address),
      .out_data(message_byte),
      .seed_length(seed_length)
  );

  ntru_sves_encode encoder (
      .clk(clk),
      .clear(wipe),
      .step(product && step),
      .address(encode_address),
      .data(message_byte),
      .trit(message_trit)
  );

  ntru_sves_decode decoder (
      .clk(clk),
      .clear(wipe),
      .salt_size(salt_size),
      .longest(longest),
      .in_valid(decode && stepped),
      .in_trit(stored_trit),
      .in_last(was_last),
      .out_valid(decoded_valid),
      .out_address(decoded_address),
      .out_data(decoded_byte),
      .length(decoded_length),
      .failed(bad_format)
  );

  // Hashing, and what is drawn from it

  wire mask_seed_valid, position_valid, bad_indices, trit_valid, mask_short, overran;
  wire [1:0] trit;
  wire [7:0] mask_seed_byte;
  wire [10:0] position, ones, twos;

  ntru_sves_stream #(
      .HASHES(HASHES)
  ) stream (
      .clk(clk),
      .wipe(wipe),
      .wipe_address(k[6:0]),
      .start(entered && (blind || product)),
      .sha256(sha256),
      .most(masks ? mask_seed_size : seed_size),
      .length(masks ? mask_seed_size : seed_length),
      .digests(masks ? mask_digests : index_digests),
      .in_valid(masks ? mask_seed_valid : stepped),
      .in_data(masks ? mask_seed_byte : message_byte),
      .out_valid(stream_valid),
      .out_data(stream_byte),
      .out_last(stream_last)
  );

  ntru_sves_indices #(
      .N_MAX(N_MAX)
  ) indices (
      .clk(clk),
      .wipe(wipe),
      .wipe_address(k[10:0]),
      .start(entered && (blind || indices_in)),
      .n(n),
      .limit(load ? {2'b0, n} : index_limit),
      .weight1(weight1),
      .weight2(weight2),
      .weight3(weight3),
      .terms(terms),
      .candidates(load ? {1'b0, terms} : candidates),
      .in_valid(number_valid && !ring_in),
      .in_data(number),
      .out_valid(position_valid),
      .out_data(position),
      .failed(bad_indices)
  );

  ntru_sves_trits #(
      .N_MAX(N_MAX)
  ) trits (
      .clk(clk),
      .wipe(wipe),
      .wipe_address(k[8:0]),
      .rewind(entered),
      .n(n),
      .write(trit_valid),
      .write_trit(trit),
      .read(step && (convert || decode || ring_out)),
      .read_trit(stored_trit),
      .mask_valid(mask ? stream_valid : step && secret_in && as_trits),
      .mask_byte(mask ? stream_byte : byte_in),
      .unmask(decrypt),
      .ones(ones),
      .twos(twos),
      .ran_short(mask_short),
      .overran(overran)
  );

  // Polynomials

  wire coefficient_valid = ring_in && number_valid;
  wire differs;
  wire [10:0] written, key_data;
  reg passes;

  ntru_sves_element #(
      .N_MAX(N_MAX)
  ) element (
      .clk(clk),
      .wipe(wipe),
      .k(k[10:0]),
      .rewind(entered),
      .step(step),
      .stepped(stepped),
      .was_last(was_last),
      .decrypt(decrypt),
      .product(product),
      .compare(compare),
      .ring_out(ring_out),
      .in_valid(coefficient_valid),
      .in_data(number[10:0]),
      .written(written),
      .product_data(mul_out_data),
      .in_trit(product ? message_trit : stored_trit),
      .trit_valid(trit_valid),
      .trit(trit),
      .seed_valid(mask_seed_valid),
      .seed_data(mask_seed_byte),
      .differs(differs),
      .ready(element_ready),
      .out_valid(ciphertext_valid),
      .out_ready(byte_ready),
      .out_data(ciphertext_byte),
      .out_last(ciphertext_last)
  );

  ntru_sves_key #(
      .N_MAX(N_MAX)
  ) key (
      .clk(clk),
      .wipe(wipe),
      .k(k),
      .step(step),
      .forget(!rst_n || forget || (start && load)),
      .accept(judges && load && passes),
      .loading(load),
      .set(set),
      .weight1(weight1),
      .terms(terms),
      .held(key_set),
      .h_valid(coefficient_valid && load),
      .h_address(written),
      .h_data(number[10:0]),
      .position_valid(position_valid && load),
      .position(position),
      .trit_valid(convert && stepped),
      .trit(stored_trit),
      .h_out(decode),
      .f_out(secret),
      .out_data(key_data)
  );

  assign mul_start = entered && (decode || (ring_in && !load));
  assign mul_go = product || compare;
  assign mul_lift = decrypt && (ring_in || secret || masks);
  assign mul_in_valid = !load && (coefficient_valid || position_valid ||
                                  (stepped && (secret || decode)));
  assign mul_in_data = ring_in ? number[10:0] : blind ? position : key_data;

  // The verdict

  reg bad_fill, too_light, bad_trits;

  wire [10:0] least = {3'b0, least_weight};
  wire [10:0] weight = {3'b0, weight1};
  wire fits = n != 0 && (encrypt ? length <= longest : length == 0);
  wire makes_sense = encrypt || (decrypt && set == key_set) || (load && !(as_trits && weight2 != 0));

  always @(posedge clk) begin
    if (leaves && ring_in && stray_bits) bad_fill <= 1;
    too_light <= mask_short || ones < least || twos < least || ones + twos + least > n;
    bad_trits <= mask_short || overran || ones != weight || twos != weight;
    passes <= !(bad_fill || (indices_in && stray_bits) || bad_indices || bad_format || differs ||
                (load ? as_trits && bad_trits : too_light));
    if (wipe) {bad_fill, too_light, bad_trits, passes} <= 0;

    if (!rst_n || cancel || start) result <= 0;
    else if (judges && passes) result <= {1'b1, decoded_length};

    bad_value <= rst_n && check && entered && !(fits && makes_sense);
    loaded <= judges && load;
  end
endmodule

`default_nettype wire
