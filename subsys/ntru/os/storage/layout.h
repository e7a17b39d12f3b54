/* SPDX-License-Identifier: Apache-2.0 */

/* What the devicetree tells of a partition, as constants. */

#ifndef NTRU_OS_LAYOUT_H_
#define NTRU_OS_LAYOUT_H_

#include <ntru_compat/flash_map.h>

/* It includes nothing that it needs. */
#include <zephyr/drivers/flash/flash_simulator.h>

#define NTRU_IS_SIMULATED(label)                                                                   \
	DT_NODE_HAS_COMPAT(NTRU_PARTITION_CONTROLLER(label), zephyr_sim_flash)

#define NTRU_ADDRESS(label) (DT_REG_ADDR(NTRU_PARTITION_MEMORY(label)) + PARTITION_OFFSET(label))

/* The core runs from this flash, at the address that the devicetree gives. */
#if defined(CONFIG_XIP) && DT_HAS_CHOSEN(zephyr_flash) && !defined(CONFIG_ARCH_POSIX) &&           \
	!defined(CONFIG_SOC_FAMILY_ESPRESSIF_ESP32)
#define NTRU_IS_BESIDE_CODE(label)                                                                 \
	DT_SAME_NODE(NTRU_PARTITION_MEMORY(label), DT_CHOSEN(zephyr_flash))
#else
#define NTRU_IS_BESIDE_CODE(label) 0
#endif

/* An ESP32's flash is called soc-nv-flash too, but is behind a cache's page table. */
#define NTRU_IS_MAPPED(label)                                                                      \
	(NTRU_IS_SIMULATED(label) ||                                                               \
	 (DT_NODE_HAS_COMPAT(NTRU_PARTITION_MEMORY(label), soc_nv_flash) &&                        \
	  !IS_ENABLED(CONFIG_SOC_FAMILY_ESPRESSIF_ESP32)))

/* Where the core can read a mapped partition. */
#define NTRU_MAPPED(label)                                                                         \
	((const uint8_t *)COND_CODE_1(                                                             \
		NTRU_IS_SIMULATED(label),                                                          \
		(((uintptr_t)flash_simulator_get_memory(PARTITION_DEVICE(label), &(size_t){0}) +   \
		  PARTITION_OFFSET(label))),                                                       \
		((uintptr_t)NTRU_ADDRESS(label))))

#endif /* NTRU_OS_LAYOUT_H_ */
