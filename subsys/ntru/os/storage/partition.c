/* SPDX-License-Identifier: Apache-2.0 */

#include "os/storage/partition.h"

#include <errno.h>

#include <zephyr/drivers/flash.h>
#include <zephyr/kernel.h>

#include "os/storage/flash_area.h"
#include "os/storage/layout.h"

struct ntru_log ntru_partition_log;

static int describe(struct ntru_flash *flash, uint8_t partition)
{
	const struct flash_area *area;

	return flash_area_open(partition, &area) == 0 ? ntru_flash_describe(flash, area) : -EIO;
}

#if PARTITION_EXISTS(ntru_secrets_partition)

static int find_vault(struct ntru_log *log)
{
	return describe(&log->vault, PARTITION_ID(ntru_secrets_partition));
}

#else

static int find_vault(struct ntru_log *log)
{
	static struct flash_area end;
	const struct flash_area *whole = log->flash.user;
	const off_t limit = whole->fa_off + (off_t)whole->fa_size;
	struct flash_pages_info last;

	if (log->flash.overwrites) {
		return 0;
	}
	if (flash_get_page_info_by_offs(whole->fa_dev, limit - 1, &last) != 0) {
		return -EINVAL;
	}

	const size_t slot = NTRU_SLOT_OF(last.size);
	struct ntru_flash vault;

	end = *whole;
	end.fa_size = NTRU_VAULT_OF(whole->fa_size, slot);
	end.fa_off = limit - (off_t)end.fa_size;
	/* Its sectors must be of one size. */
	if (end.fa_size > 0 && ntru_flash_describe(&vault, &end) == 0 &&
	    vault.sector_end(vault.user, 0) == last.size) {
		log->vault = vault;
		log->flash.size -= vault.size;
	}
	return 0;
}

#endif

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

	if (err == 0) {
		err = find_vault(&ntru_partition_log);
	}
	if (err == 0) {
		err = ntru_log_open(&ntru_partition_log);
	}
	is_open = err == 0;
	return err;
}
