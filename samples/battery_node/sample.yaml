# SPDX-License-Identifier: Apache-2.0

sample:
  name: NTRU battery node
  description: A reading a minute, for years on a coin cell.

# tests/zephyr/energy/test_sleep.py runs it. This is for the other releases of Zephyr.
tests:
  sample.ntru.battery_node:
    tags: ntru full
    build_only: true
    platform_allow: [nucleo_l073rz, nrf52840dk/nrf52840]
