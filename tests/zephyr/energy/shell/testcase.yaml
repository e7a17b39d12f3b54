# SPDX-License-Identifier: Apache-2.0

common:
  tags: ntru full
  harness: robot

tests:
  ntru.shell:
    platform_allow: [ntru_stm32f072b_disco, ntru_nrf52840dk]
    harness_config:
      robot_testsuite: shell.robot
      robot_option: --exclude encrypt-only

  ntru.shell.encrypt_only:
    platform_allow: [ntru_stm32f072b_disco]
    extra_configs:
      - CONFIG_NTRU_KEYGEN=n
      - CONFIG_NTRU_DECRYPT=n
    harness_config:
      robot_testsuite: shell.robot
      robot_option: --include encrypt-only
