# SPDX-License-Identifier: Apache-2.0

sample:
  name: NTRU minimal node
  description: A whole node on the node service.

# tests/zephyr/node runs a provisioned one on native_sim, by the README's commands.
common:
  tags: ntru full
  harness: console
  harness_config:
    type: one_line
    regex: ["not provisioned: there is no node record"]

tests:
  sample.ntru.minimal_node:
    platform_allow: [ntru_stm32f072b_disco]
    extra_configs: [CONFIG_NTRU_NODE_UART=y, CONFIG_NTRU_NODE_MODE_SESSION=y]

  sample.ntru.minimal_node.ble:
    platform_allow: [ntru_nrf52840dk]
    extra_args: SNIPPET=ntru-ble
    extra_configs: [CONFIG_NTRU_NODE_BLE=y]

  sample.ntru.minimal_node.sealed_udp:
    platform_allow: [native_sim]
    extra_configs:
      - CONFIG_NTRU_NODE_UDP=y
      - CONFIG_NTRU_NODE_MODE_SEALED=y
      - CONFIG_NTRU_RANDOM_HOST=y
