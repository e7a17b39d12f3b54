/* SPDX-License-Identifier: Apache-2.0 */

/* Stops the build if ntru_partition cannot work. ntru_log_open() checks what only a driver knows.
 */

#include <ntru/link.h>

#include "os/storage/layout.h"
#include "os/storage/overwriters.h"
#include "os/storage/partition.h"

#define MEMORY NTRU_PARTITION_MEMORY(ntru_partition)
#define START  PARTITION_OFFSET(ntru_partition)
#define SIZE   PARTITION_SIZE(ntru_partition)
#define END    (START + SIZE)

#define IS_STM32(series)                                                                           \
	DT_NODE_HAS_COMPAT(NTRU_PARTITION_CONTROLLER(ntru_partition),                              \
			   st_stm32##series##_flash_controller)

/* The size of the sector at an offset, or 1 if it is not known. */
#if IS_STM32(f2) || IS_STM32(f4) || IS_STM32(f7)
/* Four small sectors, one of four times that, and then eight times. */
#define IS_F72X     (IS_ENABLED(CONFIG_SOC_STM32F722XX) || IS_ENABLED(CONFIG_SOC_STM32F723XX))
#define SMALL       (IS_STM32(f7) && !IS_F72X ? KB(32) : KB(16))
#define IN_BANK(at) (IS_STM32(f4) && DT_REG_SIZE(MEMORY) == MB(2) ? (at) % MB(1) : (at))
#define SECTOR(at)                                                                                 \
	(IN_BANK(at) < 4 * SMALL ? SMALL : IN_BANK(at) < 8 * SMALL ? 4 * SMALL : 8 * SMALL)
#else
#define SECTOR(at) DT_PROP_OR(MEMORY, erase_block_size, 1)
#endif

#define FIRST_BLOCK ROUND_UP(NTRU_LOG_BLOCK_MIN, SECTOR(START))
#define WRITE_BLOCK DT_PROP_OR(MEMORY, write_block_size, 1)

BUILD_ASSERT(START % SECTOR(START) == 0 && END % SECTOR(END - 1) == 0,
	     "NTRU: ntru_partition must start and end on the boundaries of erase sectors.");
BUILD_ASSERT(
	SIZE >= FIRST_BLOCK + NTRU_LOG_BLOCK_MIN,
	"NTRU: ntru_partition needs at least two erase sectors, and 16 KB where they are small.");
BUILD_ASSERT(SIZE <= NTRU_LOG_SIZE_MAX, "NTRU: ntru_partition may have at most 16 MB.");
BUILD_ASSERT(NTRU_FLASH_CHUNK % WRITE_BLOCK == 0,
	     "NTRU: the flash of ntru_partition must have write blocks of 1, 2, 4, 8, 16 or 32 "
	     "bytes. Put the partition in another flash.");
BUILD_ASSERT(!DT_PROP_OR(DT_NODELABEL(ntru_partition), read_only, 0),
	     "NTRU: ntru_partition must not be read-only.");

#if DT_NODE_HAS_COMPAT(MEMORY, soc_nv_flash) && DT_REG_HAS_IDX(MEMORY, 0)
BUILD_ASSERT(END <= DT_REG_SIZE(MEMORY),
	     "NTRU: ntru_partition reaches beyond the end of its flash.");
#endif

#define MEETS(label, start, end)                                                                   \
	COND_CODE_1(PARTITION_EXISTS(label),                                                       \
		    ((DT_SAME_NODE(NTRU_PARTITION_MEMORY(label), MEMORY) &&                        \
		      PARTITION_OFFSET(label) < (end) &&                                           \
		      (start) < PARTITION_OFFSET(label) + PARTITION_SIZE(label))),                 \
		    (0))

#define SECRETS (1 + IS_ENABLED(CONFIG_NTRU_RANDOM_SEED))

#if PARTITION_EXISTS(ntru_secrets_partition)

#define VAULT      PARTITION_OFFSET(ntru_secrets_partition)
#define VAULT_SIZE PARTITION_SIZE(ntru_secrets_partition)
#define SLOT       NTRU_SLOT_OF(SECTOR(VAULT))

BUILD_ASSERT(DT_SAME_NODE(NTRU_PARTITION_MEMORY(ntru_secrets_partition), MEMORY) &&
		     !MEETS(ntru_secrets_partition, START, END),
	     "NTRU: put ntru_secrets_partition beside ntru_partition, in the same flash.");
BUILD_ASSERT(
	VAULT % SECTOR(VAULT) == 0 && VAULT_SIZE % SLOT == 0 && VAULT_SIZE / SLOT > SECRETS &&
		VAULT_SIZE <= NTRU_LOG_SIZE_MAX,
	"NTRU: ntru_secrets_partition must be two or more whole sectors, or three with a seed.");

#define LOG_SIZE        SIZE
#define OVERLAPS(label) (MEETS(label, START, END) || MEETS(label, VAULT, VAULT + VAULT_SIZE))

#else

#define OVERLAPS(label) MEETS(label, START, END)

#define OR_IS(driver, compatible)                                                                  \
	|| (IS_ENABLED(driver) &&                                                                  \
	    DT_NODE_HAS_COMPAT(NTRU_PARTITION_CONTROLLER(ntru_partition), compatible))

#define OVERWRITES (IS_ENABLED(CONFIG_FLASH_HAS_NO_EXPLICIT_ERASE) NTRU_FOR_OVERWRITERS(OR_IS))
#define SLOT       NTRU_SLOT_OF(SECTOR(END - 1))
#define VAULT_SIZE (OVERWRITES ? 0 : NTRU_VAULT_OF(SIZE, SLOT))
#define LOG_SIZE   (SIZE - VAULT_SIZE)

BUILD_ASSERT(!IS_ENABLED(CONFIG_NTRU_RANDOM_SEED) || OVERWRITES || VAULT_SIZE > 0,
	     "NTRU: this flash cannot overwrite an old seed, and must erase it. For that, "
	     "ntru_partition needs five sectors or more; see docs/reference/flash.md.");

#endif /* PARTITION_EXISTS(ntru_secrets_partition) */

#if defined(CONFIG_NTRU_NODE_OFF_SECONDS) && CONFIG_NTRU_NODE_OFF_SECONDS > 0
/* Ten years of seconds, on flash that bears 10,000 erases. Each secret takes one at each boot. */
BUILD_ASSERT(VAULT_SIZE == 0 ||
		     (uint64_t)VAULT_SIZE / SLOT * 10000 * CONFIG_NTRU_NODE_OFF_SECONDS >=
			     SECRETS * UINT64_C(315576000),
	     "NTRU: to last ten years, this flash needs an ntru_secrets_partition. Give it 31558 "
	     "sectors divided by CONFIG_NTRU_NODE_OFF_SECONDS, and twice that with a seed.");
#endif

/* The node's key, and the gateway's twice while it is replaced. */
#define KEYS (NTRU_PRIVATE_KEY_SIZE_MAX + 2 * (NTRU_LINK_SECRET_SIZE + NTRU_PUBLIC_KEY_SIZE_MAX))

BUILD_ASSERT(LOG_SIZE >= 4 * NTRU_LOG_BLOCK_MIN ||
		     KEYS + NTRU_LOG_BLOCK_OVERHEAD <= NTRU_LOG_BLOCK_MIN,
	     "NTRU: the keys of this parameter set need an ntru_partition of 16 KB, and "
	     "more on flash that cannot overwrite; see docs/reference/flash.md.");

#ifdef CONFIG_BOOTLOADER_MCUBOOT
BUILD_ASSERT(
	!OVERLAPS(boot_partition) && !OVERLAPS(slot0_partition) && !OVERLAPS(slot1_partition) &&
		!OVERLAPS(scratch_partition),
	"NTRU: ntru_partition or ntru_secrets_partition overlaps MCUboot, or one of its slots.");
#endif

#if defined(CONFIG_SETTINGS) && !defined(CONFIG_SETTINGS_NONE)
#if DT_HAS_CHOSEN(zephyr_settings_partition)
BUILD_ASSERT(!DT_SAME_NODE(DT_CHOSEN(zephyr_settings_partition), DT_NODELABEL(ntru_partition)),
	     "NTRU: ntru_partition cannot hold the settings too.");
#else
BUILD_ASSERT(
	!OVERLAPS(storage_partition),
	"NTRU: ntru_partition or ntru_secrets_partition overlaps storage_partition, which holds "
	"the settings.");
#endif
#endif

BUILD_ASSERT(!PARTITION_EXISTS(ntru_provision_partition) &&
		     !PARTITION_EXISTS(ntru_keys_partition) &&
		     !PARTITION_EXISTS(ntru_seed_partition),
	     "NTRU: there is an ntru_partition beside ntru_provision_partition or its like. For "
	     "devices in the field, which have their keys in those, leave out ntru_partition. For "
	     "new ones, remove the others with /delete-node/.");
