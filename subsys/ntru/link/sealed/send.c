/* SPDX-License-Identifier: Apache-2.0 */

/* The node's end of sealed mode. */

#include "link/common/message.h"

#if defined(CONFIG_NTRU_LINK) && defined(CONFIG_NTRU_ENCRYPT)

#include <errno.h>

#include "base/compiler.h"
#include "base/wipe.h"
#include "link/common/hedge.h"
#include "seal/scrub.h"
#include "link/common/sender.h"

/* Writes the Noise message behind the header. Inline, so that the scrub starts below its state. */
NTRU_INLINE int encrypt(const struct ntru_ctx *ctx, const struct ntru_link_identity *identity,
			const uint8_t *payload, size_t payload_len, uint8_t *message)
{
	struct ntru_hedge hedge;
	struct ntru_ctx hedged = *ctx;
	struct ntru_noise noise = {
		.pattern = &ntru_noise_pq_n_psk1,
		.remote_static = &identity->gateway,
		.initiator = true,
	};
	int err = ntru_hedge_init(&hedge, ctx, identity->secret, message, payload, payload_len);

	hedged.random = ntru_hedge_random;
	hedged.random_user = &hedge;
	if (err == 0) {
		err = ntru_link_psk(identity->secret, noise.psk);
	}
	if (err == 0) {
		err = ntru_noise_start(&noise, ctx, message, HEADER_SIZE);
	}
	if (err == 0) {
		err = ntru_noise_write(&noise, &hedged, payload, payload_len,
				       message + HEADER_SIZE);
	}
	ntru_wipe(&hedge, sizeof(hedge));
	ntru_wipe(&noise, sizeof(noise));
	return err;
}

int ntru_link_send(const struct ntru_ctx *ctx, struct ntru_link_sender *sender,
		   const uint8_t *payload, size_t payload_len, uint8_t *message,
		   size_t message_size)
{
	if (ctx == NULL || ctx->workspace == NULL || ctx->random == NULL ||
	    !ntru_link_can_send(sender) || (payload == NULL && payload_len != 0) ||
	    message == NULL) {
		return -EINVAL;
	}
	if (payload_len > NTRU_LINK_PAYLOAD_MAX) {
		return -EMSGSIZE;
	}

	const struct ntru_link_identity *identity = sender->identity;
	const size_t len = SEALED_OVERHEAD + payload_len +
			   ntru_set_info(identity->gateway.set)->ciphertext_size;
	int err =
		message_size < len ? -ENOBUFS : ntru_link_next_header(sender, TYPE_SEALED, message);

	if (err != 0) {
		return err;
	}
	/* No back end is promised to take NULL, even with a length of 0. */
	err = encrypt(ctx, identity, payload != NULL ? payload : message, payload_len, message);
	if (err == 0) {
		err = ntru_link_gate_write(identity->secret, message, len);
	}
	if (err != 0) {
		ntru_wipe(message, len);
	}
	ntru_link_scrub_stack();
	return err != 0 ? err : (int)len;
}

#endif /* CONFIG_NTRU_LINK && CONFIG_NTRU_ENCRYPT */
