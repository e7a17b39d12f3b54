# SPDX-License-Identifier: Apache-2.0

common:
  tags: ntru
  platform_allow: [ntru_arty_a7]
  timeout: 600

tests:
  ntru.accel.driver:
    extra_configs:
      - CONFIG_NTRU_ENERGY=y
      - CONFIG_PM_DEVICE=y
      - CONFIG_PM_DEVICE_RUNTIME=y

  ntru.accel.driver.fallback:
    tags: full
    extra_configs:
      - CONFIG_NTRU_ACCEL_FALLBACK=y
