/* SPDX-License-Identifier: Apache-2.0 */

#include "os/storage/partition.h"

#include <errno.h>

#include <zephyr/kernel.h>

#include "os/storage/flash_area.h"
#include "os/storage/layout.h"

struct ntru_log ntru_partition_log;

int ntru_partition_open(void)
{
	static bool is_open;
	const struct flash_area *area;

#if NTRU_IS_BESIDE_CODE(ntru_partition)
	/* For image_end.ld. */
	GEN_ABSOLUTE_SYM(ntru_partition_start, NTRU_ADDRESS(ntru_partition));
	GEN_ABSOLUTE_SYM(ntru_partition_size, PARTITION_SIZE(ntru_partition));
#endif
	if (is_open) {
		return 0;
	}

	int err = flash_area_open(PARTITION_ID(ntru_partition), &area) == 0 ? 0 : -EIO;

	if (err == 0) {
		err = ntru_flash_describe(&ntru_partition_log.flash, area);
	}
	if (err == 0) {
		err = ntru_log_open(&ntru_partition_log);
	}
	is_open = err == 0;
	return err;
}
