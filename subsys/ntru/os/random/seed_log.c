/* SPDX-License-Identifier: Apache-2.0 */

/* The seed as a value in ntru_partition. A key is given out only once its seed is replaced. */

#include <errno.h>
#include <string.h>

#include "base/wipe.h"
#include "os/random/seed.h"
#include "os/storage/partition.h"
#include "symmetric/hmac.h"

int ntru_seed_ratchet(uint8_t key[NTRU_SEED_SIZE])
{
	static const char label[] = NTRU_SEED_LABEL;
	uint8_t seed[NTRU_SEED_SIZE];
	uint8_t next[2][NTRU_SEED_SIZE];
	int result = ntru_partition_open();

	ntru_wipe(key, NTRU_SEED_SIZE);
	if (result == 0) {
		result = ntru_log_load(&ntru_partition_log, NTRU_KEPT_SEED, seed, sizeof(seed));
	}
	if (result != NTRU_SEED_SIZE) {
		ntru_wipe(seed, sizeof(seed));
		return result >= 0 || result == -ENOBUFS ? -EBADMSG : result;
	}
	result = ntru_hkdf(NULL, seed, sizeof(seed), label, sizeof(label) - 1, (uint8_t *)next,
			   sizeof(next));
	if (result == 0) {
		result =
			ntru_log_save(&ntru_partition_log, NTRU_KEPT_SEED, next[0], NTRU_SEED_SIZE);
	}
	if (result == 0) {
		memcpy(key, next[1], NTRU_SEED_SIZE);
	}
	ntru_wipe(seed, sizeof(seed));
	ntru_wipe(next, sizeof(next));
	ntru_wipe_hkdf_stack();
	return result == 0 ? 0 : -EIO;
}
