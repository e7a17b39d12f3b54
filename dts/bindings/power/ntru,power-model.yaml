# SPDX-License-Identifier: Apache-2.0

description: |
  What a board draws, from which cycles, bytes and idle time become an estimate of energy.

  Each group of figures comes with its source. Where that is not the vendor's own table, the
  source says so. A group that is left out is not estimated. Zephyr cannot take an apostrophe in
  a devicetree string.

  Point the chosen node "ntru,power-model" at it, and read it with NTRU_POWER_MODEL_DT() of
  <ntru/zephyr.h>.

compatible: "ntru,power-model"

properties:
  supply-microvolt:
    type: int
    required: true
    description: The supply voltage.

  clock-frequency:
    type: int
    required: true
    description: The core's clock in Hz, at which run-microamp holds.

  run-microamp:
    type: int
    required: true
    description: The current while the core runs from flash.

  run-source:
    type: string
    required: true
    description: Where run-microamp comes from.

  send-microamp:
    type: int
    description: The whole current while the link sends, the core's share included.

  receive-microamp:
    type: int
    description: The whole current while the link receives, the core's share included.

  link-bytes-per-second:
    type: int
    description: The link's rate while it sends or receives.

  link-source:
    type: string
    description: Where the three figures of the link come from.

  radio-send-microamp:
    type: int
    description: The whole current while the radio sends.

  radio-receive-microamp:
    type: int
    description: The whole current while the radio listens.

  radio-source:
    type: string
    description: Where the two figures of the radio come from.

  flash-microamp:
    type: int
    description: The whole current while flash is written or erased.

  flash-write-ns-per-byte:
    type: int
    description: The time to write flash.

  flash-erase-us-per-page:
    type: int
    description: The time to erase flash.

  flash-page-bytes:
    type: int
    description: The size of that page. 2048 is assumed without it.

  flash-source:
    type: string
    description: Where the figures of the flash come from.

  idle-nanoamp:
    type: int
    description: |
      The current while the core waits with its fast clock running, as it must while a UART
      listens.

  idle-source:
    type: string
    description: Where idle-nanoamp comes from.

  sleep-nanoamp:
    type: int
    description: The current in the deepest sleep that keeps RAM and the kernel's clock.

  wake-microseconds:
    type: int
    description: How long the chip draws run-microamp to restart its clocks after that sleep.

  sleep-source:
    type: string
    description: Where the two figures of sleep come from.

  off-nanoamp:
    type: int
    description: The current while the node is switched off.

  off-source:
    type: string
    description: Where off-nanoamp comes from.
