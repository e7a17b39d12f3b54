/* SPDX-License-Identifier: Apache-2.0 */

/* A Zephyr partition as a struct ntru_flash. */

#ifndef NTRU_OS_FLASH_AREA_H_
#define NTRU_OS_FLASH_AREA_H_

#include <zephyr/storage/flash_map.h>

#include "store/flash.h"

/* Fails with -EINVAL unless the area is whole sectors, with a write block that divides a chunk. */
int ntru_flash_describe(struct ntru_flash *flash, const struct flash_area *area);

/* Its ntru_flash::read. */
int ntru_flash_area_read(const void *area, uint32_t offset, uint8_t *data, size_t len);

#endif /* NTRU_OS_FLASH_AREA_H_ */
