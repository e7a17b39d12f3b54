/* SPDX-License-Identifier: Apache-2.0 */

/* <zephyr/storage/flash_map.h>, with the names that Zephyr 4.4 gave its macros. */

#ifndef NTRU_COMPAT_FLASH_MAP_H_
#define NTRU_COMPAT_FLASH_MAP_H_

#include <zephyr/devicetree.h>
#include <zephyr/storage/flash_map.h>

#ifndef PARTITION_ID
#define PARTITION_EXISTS(label) FIXED_PARTITION_EXISTS(label)
#define PARTITION_ID(label)     FIXED_PARTITION_ID(label)
#define PARTITION_OFFSET(label) FIXED_PARTITION_OFFSET(label)
#define PARTITION_SIZE(label)   FIXED_PARTITION_SIZE(label)
#define PARTITION_DEVICE(label) FIXED_PARTITION_DEVICE(label)
#endif

/*
 * The devicetree nodes of a partition's memory, which has its address and its block sizes, and of
 * the controller that drives it. From 4.4 a partition is either fixed or mapped.
 */
#define NTRU_PARTITION_MEMORY(label)                                                               \
	COND_CODE_1(DT_NODE_HAS_COMPAT(DT_NODELABEL(label), zephyr_mapped_partition),              \
		    (DT_MEM_FROM_MAPPED_PARTITION(DT_NODELABEL(label))),                           \
		    (DT_GPARENT(DT_NODELABEL(label))))

#define NTRU_PARTITION_CONTROLLER(label)                                                           \
	COND_CODE_1(DT_NODE_HAS_COMPAT(DT_NODELABEL(label), zephyr_mapped_partition),              \
		    (DT_MTD_FROM_MAPPED_PARTITION(DT_NODELABEL(label))),                           \
		    (DT_MTD_FROM_FIXED_PARTITION(DT_NODELABEL(label))))

#endif /* NTRU_COMPAT_FLASH_MAP_H_ */
