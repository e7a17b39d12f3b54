# SPDX-License-Identifier: Apache-2.0

common:
  tags: ntru
  timeout: 180

tests:
  # SysTick.
  ntru.energy:
    platform_allow: [ntru_stm32f072b_disco]

  # The DWT's counter.
  ntru.energy.dwt:
    tags: full
    platform_allow: [ntru_nrf52840dk]

  ntru.energy.commands:
    tags: full
    platform_allow: [native_sim]
    extra_args: [EXTRA_CONF_FILE=shell.conf, EXTRA_DTC_OVERLAY_FILE=slow_counter.overlay]

  ntru.energy.no_power_model:
    tags: full
    platform_allow: [native_sim]
    extra_args: EXTRA_CONF_FILE=shell.conf
