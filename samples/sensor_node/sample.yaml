# SPDX-License-Identifier: Apache-2.0

sample:
  name: NTRU sensor node
  description: Sends a sensor's readings to a gateway as SenML, in a session or sealed.

tests:
  # The gateway's scenarios run a provisioned node.
  sample.ntru.sensor_node.small:
    tags: ntru full
    platform_allow: [ntru_stm32f072b_disco]
    extra_configs:
      - CONFIG_SAMPLE_MODE_SEALED=y
      - CONFIG_NTRU_PROFILE_SMALL=y
    harness: console
    harness_config:
      type: one_line
      regex: ["not provisioned: there is no node record"]

  sample.ntru.sensor_node.mishaps:
    tags: ntru full
    platform_allow: [ntru_stm32f072b_disco]
    timeout: 600
    extra_configs:
      - CONFIG_SENSOR_NODE_INTERVAL_MS=2000
      - CONFIG_SENSOR_NODE_WATCHDOG_MS=4000
    harness: robot
    harness_config:
      robot_testsuite: ../../tests/zephyr/node/mishaps.robot

  sample.ntru.update: &update
    tags: ntru full
    platform_allow: [ntru_nrf52840dk]
    sysbuild: true
    extra_args:
      - SB_CONFIG_BOOTLOADER_MCUBOOT=y
      - SB_CONFIG_NTRU_UPDATE_TEST_KEY=y
      - ALSO_BUILD=../gateway
      - CONFIG_SAMPLE_BLE=n
      - CONFIG_SENSOR_NODE_INTERVAL_MS=2000
      - CONFIG_NTRU_UPDATE_TRIAL_SECONDS=15
    harness: robot
    harness_config:
      robot_testsuite: ../../tests/zephyr/update/sessions.robot

  sample.ntru.update.link:
    <<: *update
    extra_args:
      - SB_CONFIG_BOOTLOADER_MCUBOOT=y
      - SB_CONFIG_NTRU_UPDATE_TEST_KEY=y
      - CONFIG_SAMPLE_BLE=n
      - CONFIG_NTRU_UPDATE_MCUMGR=n
      - CONFIG_NTRU_NODE_COSTS=n
      - CONFIG_NTRU_NODE_PRINT_KEY=n
      - CONFIG_LOG=n
      - CONFIG_SENSOR_NODE_INTERVAL_MS=2000
    harness_config:
      robot_testsuite: ../../tests/zephyr/update/link.robot

  sample.ntru.update.sealed:
    <<: *update
    extra_args:
      - SB_CONFIG_BOOTLOADER_MCUBOOT=y
      - SB_CONFIG_NTRU_UPDATE_TEST_KEY=y
      - CONFIG_SAMPLE_MODE_SEALED=y
      - CONFIG_SENSOR_NODE_INTERVAL_MS=10000
    harness_config:
      robot_testsuite: ../../tests/zephyr/update/sealed.robot

  sample.ntru.update.ble:
    <<: *update
    extra_args:
      - SB_CONFIG_BOOTLOADER_MCUBOOT=y
      - SB_CONFIG_NTRU_UPDATE_TEST_KEY=y
      - ALSO_BUILD=../gateway,../../tests/zephyr/update/courier
      - CONFIG_NTRU_UPDATE_BLE=y
      - CONFIG_SENSOR_NODE_INTERVAL_MS=10000
      - gateway_CONFIG_SAMPLE_BLE=y
    harness_config:
      robot_testsuite: ../../tests/zephyr/update/ble.robot

  # tests/zephyr/stock/hardware_map.yaml tells how this comes to run in Renode.
  sample.ntru.sensor_node.stock:
    tags: ntru full
    platform_allow: [nrf52840dk/nrf52840]
    sysbuild: true
    timeout: 900
    extra_args:
      - ALSO_BUILD=../gateway
      - gateway_CONFIG_SAMPLE_BLE=y
    harness: pytest
    harness_config:
      fixture: renode
      pytest_root: [../../tests/zephyr/stock/bluetooth.py]
