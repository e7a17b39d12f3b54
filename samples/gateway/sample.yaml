# SPDX-License-Identifier: Apache-2.0

sample:
  name: NTRU gateway
  description: Authenticates and decrypts the readings of sensor nodes, and prints SenML JSON.

common:
  tags: ntru
  platform_allow: [ntru_nrf52840dk]
  sysbuild: true
  harness: robot

tests:
  sample.ntru.sessions:
    extra_args:
      - NODE_BOARD=ntru_stm32f072b_disco
      - sensor_node_CONFIG_SENSOR_NODE_INTERVAL_MS=10000
    harness_config:
      robot_testsuite: ../../tests/zephyr/samples/sessions.robot

  sample.ntru.two_nodes:
    tags: full
    extra_args: &sealed
      - NODE_BOARD=ntru_stm32f072b_disco
      - sensor_node_CONFIG_SENSOR_NODE_INTERVAL_MS=10000
      - CONFIG_SAMPLE_MODE_SEALED=y
      - sensor_node_CONFIG_SAMPLE_MODE_SEALED=y
    harness_config:
      robot_testsuite: ../../tests/zephyr/samples/two_nodes.robot

  sample.ntru.two_schemes:
    tags: full
    extra_args:
      - NODE_BOARD=ntru_stm32f072b_disco
      - sensor_node_CONFIG_SENSOR_NODE_INTERVAL_MS=10000
      - CONFIG_NTRU_WITH_SNTRUP761=y
      - sensor_node_CONFIG_NTRU_WITH_SNTRUP761=y
      # With both sets, the chip's flash and RAM are just too few.
      - sensor_node_CONFIG_NVS_LOOKUP_CACHE=n
      - sensor_node_CONFIG_NTRU_NODE_COSTS=n
      - sensor_node_CONFIG_LOG=n
      - sensor_node_CONFIG_ISR_STACK_SIZE=576
    harness_config:
      robot_testsuite: ../../tests/zephyr/samples/two_schemes.robot

  sample.ntru.sealed_sntrup:
    tags: full
    extra_args:
      - NODE_BOARD=ntru_stm32f072b_disco
      - sensor_node_CONFIG_SENSOR_NODE_INTERVAL_MS=10000
      - CONFIG_SAMPLE_MODE_SEALED=y
      - CONFIG_NTRU_SET_SNTRUP653=y
      - sensor_node_CONFIG_SAMPLE_MODE_SEALED=y
      - sensor_node_CONFIG_NTRU_SET_SNTRUP653=y
    extra_configs: [CONFIG_NTRU_GATEWAY_MODE_SEALED=y]
    harness_config:
      robot_testsuite: ../../tests/zephyr/samples/sealed_sntrup.robot

  sample.ntru.fleet:
    tags: full
    extra_args:
      - NODE_BOARD=ntru_stm32f072b_disco
      - sensor_node_CONFIG_SENSOR_NODE_INTERVAL_MS=10000
      - RADIO_NODES=2,3,4
      - CONFIG_SAMPLE_BLE=y
      - CONFIG_SAMPLE_BLE_ATT_MTU=517
      - CONFIG_NTRU_BLE_SLEEP_MS=300
      - radio_2_CONFIG_SENSOR_NODE_INTERVAL_MS=10000
      - radio_3_CONFIG_SENSOR_NODE_INTERVAL_MS=10000
      - radio_4_CONFIG_SENSOR_NODE_INTERVAL_MS=10000
      - radio_2_CONFIG_SAMPLE_BLE_ATT_MTU=23
      - radio_3_CONFIG_SENSOR_NODE_WATCHDOG_MS=2000
      - radio_4_CONFIG_SAMPLE_BLE_ATT_MTU=517
    harness_config:
      robot_testsuite: ../../tests/zephyr/samples/fleet.robot

  sample.ntru.power_cuts:
    tags: full
    extra_args: *sealed
    harness_config:
      robot_testsuite: ../../tests/zephyr/samples/power_cuts.robot

  sample.ntru.accel_node:
    tags: full
    extra_args:
      - NODE_BOARD=ntru_arty_a7
      - sensor_node_CONFIG_SENSOR_NODE_INTERVAL_MS=10000
    harness_config:
      robot_testsuite: ../../tests/hardware/node.robot
