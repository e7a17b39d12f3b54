# SPDX-License-Identifier: Apache-2.0

# Twister starts Renode only for a board whose own YAML asks for it, and these do not. So it is told
# that they are attached, with the fixture "renode". A scenario that asks for that fixture has a
# pytest which starts Renode itself, and never opens the port that is named here.
- &emulated
  platform: nrf52840dk/nrf52840
  id: renode
  product: Renode
  runner: renode
  serial: /dev/null
  connected: true
  fixtures: [renode]
- {<<: *emulated, platform: nucleo_l073rz/stm32l073xx}
- {<<: *emulated, platform: nucleo_f429zi/stm32f429xx}
- {<<: *emulated, platform: nucleo_h743zi/stm32h743xx}
- {<<: *emulated, platform: nucleo_l552ze_q/stm32l552xx}
- {<<: *emulated, platform: litex_vexriscv/litex_vexriscv}
