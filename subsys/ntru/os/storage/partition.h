/* SPDX-License-Identifier: Apache-2.0 */

/* The log in the partition labelled ntru_partition. */

#ifndef NTRU_OS_PARTITION_H_
#define NTRU_OS_PARTITION_H_

#include <zephyr/sys/util.h>

#include "store/log.h"

/*
 * What flash that cannot overwrite gives to the vault, from the end of a partition: a sixteenth,
 * and at least three slots. It gives none if the log would be left with less than two blocks.
 * Devices in the field depend on this rule.
 */
#define NTRU_SLOT_OF(sector)   ROUND_UP(NTRU_LOG_SLOT_MIN, sector)
#define NTRU_SHARE(size, slot) (MAX(3, (size) / 16 / (slot)) * (slot))
#define NTRU_VAULT_OF(size, slot)                                                                  \
	((size) >= NTRU_SHARE(size, slot) + 2 * ROUND_UP(NTRU_LOG_BLOCK_MIN, slot)                 \
		 ? NTRU_SHARE(size, slot)                                                          \
		 : 0)

/* For one thread at a time. */
extern struct ntru_log ntru_partition_log;

/* Opens it, unless it is open. Fails like ntru_log_open(). */
int ntru_partition_open(void);

#endif /* NTRU_OS_PARTITION_H_ */
