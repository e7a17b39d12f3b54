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
          - cmsis       # every Cortex-M port
          - hal_nordic  # nRF52840
          - hal_stm32   # STM32F072
          - mbedtls     # the PSA back ends
          - mcuboot     # signed updates
          - tinycrypt   # the TinyCrypt hash back end
          - zcbor       # SenML in the samples
