/* SPDX-License-Identifier: Apache-2.0 */

#include "os/storage/partition.h"

#include <errno.h>

#include <zephyr/kernel.h>

#include "os/storage/flash_area.h"
#include "os/storage/layout.h"

struct ntru_log ntru_partition_log;

static int describe(struct ntru_flash *flash, uint8_t partition)
{
	const struct flash_area *area;

	return flash_area_open(partition, &area) == 0 ? ntru_flash_describe(flash, area) : -EIO;
}

int ntru_partition_open(void)
{
	static bool is_open;

#if NTRU_IS_BESIDE_CODE(ntru_partition)
	/* For image_end.ld. */
	GEN_ABSOLUTE_SYM(ntru_partition_start, NTRU_ADDRESS(ntru_partition));
	GEN_ABSOLUTE_SYM(ntru_partition_size, PARTITION_SIZE(ntru_partition));
#if PARTITION_EXISTS(ntru_secrets_partition)
	GEN_ABSOLUTE_SYM(ntru_secrets_start, NTRU_ADDRESS(ntru_secrets_partition));
	GEN_ABSOLUTE_SYM(ntru_secrets_size, PARTITION_SIZE(ntru_secrets_partition));
#endif
#endif
	if (is_open) {
		return 0;
	}

	int err = describe(&ntru_partition_log.flash, PARTITION_ID(ntru_partition));

#if PARTITION_EXISTS(ntru_secrets_partition)
	if (err == 0) {
		err = describe(&ntru_partition_log.vault, PARTITION_ID(ntru_secrets_partition));
	}
#endif
	if (err == 0) {
		err = ntru_log_open(&ntru_partition_log);
	}
	is_open = err == 0;
	return err;
}
