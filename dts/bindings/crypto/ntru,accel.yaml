# SPDX-License-Identifier: Apache-2.0

description: |
  The ring multiplier of drivers/ntru_accel/rtl, on AXI4-Lite. The driver reads its version, its
  features, its lanes and its largest N from the hardware.

  Without "interrupts" the driver polls. Without "dmas" the CPU moves the data. If there are several
  accelerators, the chosen node "ntru,accel" names the one that operations use, and
  ntru_accel_product() reaches any of them.

    accel: crypto@40200000 {
      compatible = "ntru,accel";
      reg = <0x40200000 0x2000>;
      interrupts = <5 1>;
      dmas = <&dma 0>, <&dma 1>;
      dma-names = "tx", "rx";
      dma-memory = <&bram>;
    };

compatible: "ntru,accel"

include: base.yaml

properties:
  reg:
    required: true

  clocks:
    description: |
      A gate of the accelerator's clock, which is closed while the device is suspended. Its driver
      must be enabled, and take no cell or one named "id", which is the controller's subsystem.

  dmas:
    description: |
      The channels on the two AXI4-Stream ports. Each specifier needs a cell named "channel", and
      may have one named "slot".

  dma-names:
    description: '"tx" feeds the accelerator, and "rx" takes its result.'

  dma-memory:
    type: phandle
    description: |
      The only memory that those channels reach. If a buffer of a product lies elsewhere, the CPU
      moves that product's data. By default they reach all memory. On a core with a data cache it is
      required, and must not be cached.

  active-microwatt:
    type: int
    description: |
      What the accelerator adds to the board's power from the start of a turn to its end,
      transfers included. Without it, the accelerator's own energy is not estimated.

  power-source:
    type: string
    description: Where active-microwatt comes from. It is required with that.
