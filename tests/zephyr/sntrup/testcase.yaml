# SPDX-License-Identifier: Apache-2.0

common:
  tags: ntru
  timeout: 600

tests:
  ntru.sntrup.in_16_kb:
    platform_allow: [ntru_stm32f072b_disco]
    extra_configs:
      - CONFIG_NTRU_SET_SNTRUP761=y

  ntru.sntrup.psa:
    tags: full
    platform_allow: [native_sim]
    extra_args: EXTRA_CONF_FILE=../core/psa.conf
    extra_configs:
      - CONFIG_NTRU_SET_SNTRUP653=y
      - CONFIG_NTRU_WITH_EES443EP1=y
      - CONFIG_NTRU_HASH_PSA=y

  ntru.sntrup.tinycrypt:
    modules: [tinycrypt]
    tags: full
    platform_allow: [ntru_nrf52840dk]
    extra_configs:
      - CONFIG_NTRU_SET_SNTRUP761=y
      - CONFIG_NTRU_HASH_TINYCRYPT=y
