/* SPDX-License-Identifier: Apache-2.0 */

#include "sntrup/operation.h"

#include "base/stack.h"
#include "sntrup/filter.h"
#include "symmetric/hash.h"

/* tests/assurance/timing checks on Cortex-M that this is deep enough. */
#if UINTPTR_MAX > UINT32_MAX
#define STACK_BYTES 2048
#elif defined(CONFIG_NTRU_HASH_PSA)
#define STACK_BYTES 1280
#elif defined(NTRU_SNTRUP_TOOM_) && defined(FILTER_IN_ASSEMBLY) && defined(__OPTIMIZE_SIZE__)
#define STACK_BYTES 512
#elif defined(CONFIG_NTRU_ASM) && defined(__OPTIMIZE_SIZE__)
#define STACK_BYTES 416
#else
#define STACK_BYTES 576
#endif

int ntru_sntrup_hash(struct sntrup_work *work, uint8_t *out, uint8_t domain, const uint8_t *digest,
		     const uint8_t *data, size_t len)
{
	struct ntru_sha512 *hash = (struct ntru_sha512 *)work->area;

	ntru_sha512_init(hash);
	ntru_sha512_update(hash, &domain, 1);
	if (digest != NULL) {
		ntru_sha512_update(hash, digest, SNTRUP_HASH_SIZE);
	}
	ntru_sha512_update(hash, data, len);
	return ntru_sha512_final(hash, out, SNTRUP_HASH_SIZE);
}

STACK_WIPE(ntru_sntrup_wipe_stack, STACK_BYTES + STACK_MARGIN)
