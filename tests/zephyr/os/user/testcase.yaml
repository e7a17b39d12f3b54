# SPDX-License-Identifier: Apache-2.0

common:
  tags: ntru full
  timeout: 600
  platform_allow: [ntru_nrf52840dk]

tests:
  ntru.user_mode: {}

  ntru.user_mode.seed:
    extra_configs:
      - CONFIG_NTRU_RANDOM_SEED=y
      - CONFIG_ENTROPY_GENERATOR=y
