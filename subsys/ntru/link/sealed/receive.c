/* SPDX-License-Identifier: Apache-2.0 */

/* The gateway's end of sealed mode. The checks run from the cheapest to the dearest. */

#include "link/common/message.h"

#if defined(CONFIG_NTRU_LINK) && defined(CONFIG_NTRU_DECRYPT)

#include <errno.h>

#include "base/compiler.h"
#include "base/wipe.h"
#include "link/common/admit.h"
#include "base/bytes.h"
#include "seal/scrub.h"
#include "link/common/stats.h"

/* Both are inline, so that the scrub starts below their state. */
NTRU_INLINE int decrypt(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
			const uint8_t *secret, const uint8_t *message, uint8_t *payload,
			size_t payload_len)
{
	struct ntru_noise noise = {.pattern = &ntru_noise_pq_n_psk1, .local_static = key};
	int err = ntru_link_psk(secret, noise.psk);

	if (err == 0) {
		err = ntru_noise_start(&noise, ctx, message, HEADER_SIZE);
	}
	if (err == 0) {
		err = ntru_noise_read(&noise, ctx, message + HEADER_SIZE, payload, payload_len);
	}
	ntru_wipe(&noise, sizeof(noise));
	return err;
}

NTRU_INLINE int receive(const struct ntru_ctx *ctx, const struct ntru_link_gateway *gateway,
			const uint8_t *message, size_t len, uint8_t *payload, size_t payload_size)
{
	struct ntru_link_peer peer = {0};
	enum ntru_link_drop refusal;
	int err = ntru_link_admit(gateway, TYPE_SEALED, message, len, &peer, &refusal);

	if (err != 0) {
		return ntru_link_drop(gateway->stats, refusal, err);
	}

	const struct ntru_private_key *key = ntru_link_find_key(gateway, message);

	if (key == NULL) {
		return ntru_link_drop(gateway->stats, NTRU_DROP_UNKNOWN_KEY, -ENOENT);
	}

	const size_t overhead =
		SEALED_OVERHEAD + ntru_set_info(key->public_key.set)->ciphertext_size;

	if (len < overhead || len - overhead > NTRU_LINK_PAYLOAD_MAX) {
		return ntru_link_drop(gateway->stats, NTRU_DROP_MALFORMED, -EBADMSG);
	}
	if (len - overhead > payload_size) {
		return ntru_link_drop(gateway->stats, NTRU_DROP_OVERSIZE, -ENOBUFS);
	}

	/* Stored first, so that no message, good or bad, can cost a second decryption. */
	err = gateway->store(gateway->user, get_be32(message + HEADER_NODE),
			     get_be32(message + HEADER_COUNTER));
	if (err != 0) {
		return ntru_link_local_error(gateway, err);
	}
	err = decrypt(ctx, key, peer.secret, message, payload, len - overhead);
	if (err == -EBADMSG) {
		return ntru_link_drop(gateway->stats, NTRU_DROP_UNDECRYPTABLE, err);
	}
	return err != 0 ? ntru_link_local_error(gateway, err) : (int)(len - overhead);
}

int ntru_link_receive(const struct ntru_ctx *ctx, const struct ntru_link_gateway *gateway,
		      const uint8_t *message, size_t message_len, uint32_t *node, uint8_t *payload,
		      size_t payload_size)
{
	if (ctx == NULL || ctx->workspace == NULL || gateway == NULL || gateway->keys == NULL ||
	    gateway->find == NULL || gateway->store == NULL || message == NULL || node == NULL ||
	    payload == NULL) {
		return -EINVAL;
	}

	int len = receive(ctx, gateway, message, message_len, payload, payload_size);

	if (len >= 0) {
		*node = get_be32(message + HEADER_NODE);
		if (gateway->stats != NULL) {
			gateway->stats->accepted++;
		}
	}
	ntru_link_scrub_stack();
	return len;
}

#endif /* CONFIG_NTRU_LINK && CONFIG_NTRU_DECRYPT */
