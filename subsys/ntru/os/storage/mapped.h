/* SPDX-License-Identifier: Apache-2.0 */

/* NTRU_MAPPED(label): where the core can read a flash partition. Keys are used in place. */

#ifndef NTRU_OS_MAPPED_H_
#define NTRU_OS_MAPPED_H_

#include <zephyr/drivers/flash/flash_simulator.h>
#include <zephyr/storage/flash_map.h>

#define NTRU_IS_SIMULATED(label)                                                                   \
	DT_NODE_HAS_COMPAT(DT_MTD_FROM_FIXED_PARTITION(DT_NODELABEL(label)), zephyr_sim_flash)

#define NTRU_IS_MAPPED(label)                                                                      \
	(NTRU_IS_SIMULATED(label) ||                                                               \
	 DT_NODE_HAS_COMPAT(DT_GPARENT(DT_NODELABEL(label)), soc_nv_flash))

#define NTRU_FLASH_START(label)                                                                    \
	COND_CODE_1(NTRU_IS_SIMULATED(label),                                                      \
		    (flash_simulator_get_memory(FIXED_PARTITION_DEVICE(label), &(size_t){0})),     \
		    (DT_REG_ADDR(DT_GPARENT(DT_NODELABEL(label)))))

#define NTRU_MAPPED(label)                                                                         \
	((const uint8_t *)((uintptr_t)NTRU_FLASH_START(label) + FIXED_PARTITION_OFFSET(label)))

#endif /* NTRU_OS_MAPPED_H_ */
