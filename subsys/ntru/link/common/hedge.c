/* SPDX-License-Identifier: Apache-2.0 */

#include "link/common/hedge.h"

#if defined(CONFIG_NTRU_LINK) && defined(CONFIG_NTRU_ENCRYPT)

#include <errno.h>
#include <string.h>

#include "base/wipe.h"
#include "base/bytes.h"
#include "symmetric/hmac.h"

int ntru_hedge_init(struct ntru_hedge *hedge, const struct ntru_ctx *ctx, const uint8_t *secret,
		    const uint8_t header[HEADER_SIZE], const uint8_t *payload, size_t payload_len)
{
	static const char label[] = "zephyr-ntru link v1 random";
	struct ntru_hmac hmac;
	int err = ctx->random(ctx->random_user, hedge->seed, sizeof(hedge->seed));

	if (err != 0) {
		return err < 0 ? err : -EIO;
	}
	hedge->block = 0;
	ntru_hmac_init(&hmac, hedge->seed);
	ntru_hmac_update(&hmac, label, sizeof(label) - 1);
	ntru_hmac_update(&hmac, secret, NTRU_LINK_SECRET_SIZE);
	ntru_hmac_update(&hmac, header, HEADER_SIZE);
	ntru_hmac_update(&hmac, payload, payload_len);
	return ntru_hmac_final(&hmac, hedge->seed);
}

int ntru_hedge_random(void *user, uint8_t *out, size_t len)
{
	struct ntru_hedge *hedge = user;
	uint8_t block[NTRU_SHA256_SIZE];
	int err = 0;

	while (err == 0 && len > 0) {
		size_t step = len < sizeof(block) ? len : sizeof(block);
		struct ntru_hash hash;

		put_be32(block, hedge->block++);
		ntru_hash_init(&hash, &ntru_sha256);
		ntru_hash_update(&hash, hedge->seed, sizeof(hedge->seed));
		ntru_hash_update(&hash, block, sizeof(hedge->block));
		err = ntru_hash_final(&hash, block);
		memcpy(out, block, step);
		out += step;
		len -= step;
	}
	ntru_wipe(block, sizeof(block));
	return err;
}

#endif /* CONFIG_NTRU_LINK && CONFIG_NTRU_ENCRYPT */
