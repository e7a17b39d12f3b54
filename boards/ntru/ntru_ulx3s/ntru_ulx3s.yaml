# SPDX-License-Identifier: Apache-2.0

identifier: ntru_ulx3s
name: ULX3S with a VexRiscv and the NTRU accelerator
vendor: ntru
type: mcu
arch: riscv
ram: 256
toolchain:
  - cross-compile
  - zephyr
supported:
  - i2c
  - spi
  - uart
  - watchdog
