// SPDX-License-Identifier: Apache-2.0

// The ECP5's own cells, as far as the system uses them. All else that is simulated is what is
// synthesized.

`default_nettype none
/* verilator lint_off DECLFILENAME */
/* verilator lint_off MULTITOP */
/* verilator lint_off UNUSED */

// The harness gives the system's clock at the oscillator's pin.
module EHXPLLL #(
    parameter CLKI_DIV = 0, CLKFB_DIV = 0, FEEDBK_PATH = "",
    parameter CLKOP_ENABLE = "", CLKOP_DIV = 0, CLKOP_CPHASE = 0, CLKOP_FPHASE = 0,
    parameter CLKOS_ENABLE = "", CLKOS_DIV = 0, CLKOS_CPHASE = 0, CLKOS_FPHASE = 0
) (
    input  wire CLKI,
    input  wire RST,
    input  wire STDBY,
    output wire CLKOP,
    output wire CLKOS,
    output wire LOCK
);
  assign CLKOP = CLKI;
  assign CLKOS = 0;
  assign LOCK  = 1;
endmodule

// The chip's presets are asynchronous. The clock never stops here, so a reset only starts later.
module FD1S3BX (input wire CK, input wire PD, input wire D, output reg Q);
  always @(posedge CK) Q <= D || PD;
endmodule

module IFS1P3BX (input wire SCLK, input wire PD, input wire SP, input wire D, output reg Q);
  always @(posedge SCLK) if (SP || PD) Q <= D || PD;
endmodule

module OFS1P3BX (input wire SCLK, input wire PD, input wire SP, input wire D, output reg Q);
  always @(posedge SCLK) if (SP || PD) Q <= D || PD;
endmodule

// The flash's clock is on a pin that only this cell reaches. The harness reads its input.
module USRMCLK (input wire USRMCLKI, input wire USRMCLKTS);
endmodule

// B is the level that the others on the wire leave it at. The harness reads T.
module TRELLIS_IO #(
    parameter DIR = ""
) (
    input  wire B,
    input  wire I,
    input  wire T,
    output wire O
);
  assign O = T ? B : I;
endmodule

`default_nettype wire
