# SPDX-License-Identifier: Apache-2.0

sample:
  name: NTRU minimal node
  description: A whole node on the node service.

# tests/zephyr/node runs a provisioned one on native_sim, by the README's commands.
common:
  tags: ntru full

tests:
  sample.ntru.minimal_node:
    <<: &unprovisioned
      harness: console
      harness_config:
        type: one_line
        regex: ["not provisioned: there is no node record"]
    platform_allow: [ntru_stm32f072b_disco]
    extra_configs: [CONFIG_NTRU_NODE_UART=y, CONFIG_NTRU_NODE_MODE_SESSION=y]

  sample.ntru.minimal_node.ble:
    <<: *unprovisioned
    platform_allow: [ntru_nrf52840dk]
    extra_args: SNIPPET=ntru-ble
    extra_configs: [CONFIG_NTRU_NODE_BLE=y]

  sample.ntru.minimal_node.sealed_udp:
    <<: *unprovisioned
    platform_allow: [native_sim]
    extra_configs:
      - CONFIG_NTRU_NODE_UDP=y
      - CONFIG_NTRU_NODE_MODE_SEALED=y
      - CONFIG_NTRU_RANDOM_HOST=y

  # tests/zephyr/stock/hardware_map.yaml tells how these come to run in Renode.
  sample.ntru.minimal_node.stock:
    platform_allow:
      - nrf52840dk/nrf52840
      - nucleo_l073rz
      - nucleo_f429zi
      - nucleo_h743zi
      - nucleo_l552ze_q
      - litex_vexriscv
    <<: &delivery
      timeout: 600
      harness: pytest
      harness_config:
        fixture: renode
        pytest_root: [../../tests/zephyr/stock/delivery.py]

  # As other boards come: a small main stack, no generator, a watchdog that cannot wait, one UART.
  sample.ntru.minimal_node.awkward:
    <<: *delivery
    platform_allow: [nucleo_f429zi]
    extra_args: EXTRA_DTC_OVERLAY_FILE=../../tests/zephyr/stock/awkward.overlay
    extra_configs: [CONFIG_MAIN_STACK_SIZE=1024]

  sample.ntru.minimal_node.builds:
    platform_allow: [nucleo_u575zi_q, nucleo_f401re, nrf5340dk/nrf5340/cpuapp]
    build_only: true
