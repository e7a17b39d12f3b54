# SPDX-License-Identifier: Apache-2.0
"""What the gateware, the boot ROM, the simulator and the flashing commands must agree on."""

NAME = "ntru_ulx3s"
CLOCK_HZ = 50_000_000
BAUD = 115_200

LANES = 16
N_MAX = 1499

RAM_ADDRESS = 0x4000_0000
RAM_SIZE = 256 * 1024

#: Offsets in the serial flash, all within the 4 MB of the smallest chip that a ULX3S has had. The
#: bitstream is at 0. Each is on a block of 64 KB, which is what a programmer erases.
IMAGE_OFFSET = 0x30_0000
PARTITION_OFFSET = 0x38_0000
PARTITION_SIZE = 0x1_0000
FLASH_SIZE = 0x40_0000
