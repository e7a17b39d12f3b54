# SPDX-License-Identifier: Apache-2.0

manifest:
  self:
    path: zephyr-ntru
    west-commands: tools/west-commands.yml

  remotes:
    - name: zephyrproject-rtos
      url-base: https://github.com/zephyrproject-rtos

  projects:
    - name: zephyr
      remote: zephyrproject-rtos
      revision: v4.0.0
      import:
        name-allowlist:
          - cmsis          # every Cortex-M port
          - cmsis_6        # the same, from 4.2
          - hal_nordic     # nRF52840
          - hal_stm32      # STM32F072
          - loramac-node   # the LoRa drivers
          - mbedtls        # the PSA back ends
          - mcuboot        # signed updates
          - tf-psa-crypto  # part of Mbed TLS, from 4.4
          - tinycrypt      # the TinyCrypt hash back end, until 4.2
          - zcbor          # SenML in the samples
