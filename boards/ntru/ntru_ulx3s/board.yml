# SPDX-License-Identifier: Apache-2.0

board:
  name: ntru_ulx3s
  full_name: ULX3S with a VexRiscv and the NTRU accelerator
  vendor: ntru
  socs:
    - name: litex_vexriscv
