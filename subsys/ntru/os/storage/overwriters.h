/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The chips whose drivers let a written word be written again, to program all of its bits. Any
 * other gives the end of ntru_partition to secrets, so a chip that is added here changes its
 * layout.
 */

#ifndef NTRU_OS_OVERWRITERS_H_
#define NTRU_OS_OVERWRITERS_H_

/* The nRF52832 limits the writes to each 512 bytes. */
#if defined(CONFIG_SOC_FLASH_NRF) && !defined(CONFIG_SOC_NRF52832)
#define NTRU_NRF_OVERWRITES 1
#endif

/* `each` gets a symbol that is 1 if the driver is built, and the compatible. */
/* clang-format off */
#define NTRU_FOR_OVERWRITERS(each)                                                                 \
	each(NTRU_NRF_OVERWRITES, nordic_nrf52_flash_controller)                                   \
	each(NTRU_NRF_OVERWRITES, nordic_nrf53_flash_controller)                                   \
	each(NTRU_NRF_OVERWRITES, nordic_nrf91_flash_controller)                                   \
	each(CONFIG_SOC_FLASH_STM32, st_stm32f2_flash_controller)                                  \
	each(CONFIG_SOC_FLASH_STM32, st_stm32f4_flash_controller)                                  \
	each(CONFIG_SOC_FLASH_STM32, st_stm32f7_flash_controller)                                  \
	/* These have ECC, and take only zeros. They serve the H5, U0, U5 and WL too. */           \
	each(CONFIG_SOC_FLASH_STM32, st_stm32g0_flash_controller)                                  \
	each(CONFIG_SOC_FLASH_STM32, st_stm32g4_flash_controller)                                  \
	each(CONFIG_SOC_FLASH_STM32, st_stm32l4_flash_controller)                                  \
	each(CONFIG_SOC_FLASH_STM32, st_stm32l5_flash_controller)                                  \
	each(CONFIG_SOC_FLASH_STM32, st_stm32wb_flash_controller)                                  \
	each(CONFIG_SPI_NOR, jedec_spi_nor)                                                        \
	each(CONFIG_NORDIC_QSPI_NOR, nordic_qspi_nor)                                              \
	each(CONFIG_FLASH_STM32_QSPI, st_stm32_qspi_nor)                                           \
	each(CONFIG_FLASH_RPI_PICO, raspberrypi_pico_flash_controller)                             \
	each(CONFIG_FLASH_SIMULATOR_DOUBLE_WRITES, zephyr_sim_flash)
/* clang-format on */

#endif /* NTRU_OS_OVERWRITERS_H_ */
