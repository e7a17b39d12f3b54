/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The randomness of one sealed or handshake message. It depends on the caller's random bytes, the
 * enrolment secret, the header and the payload. So a node whose seed and counter were rolled back
 * repeats a key only for the very same message, and a weak generator alone gives nothing away.
 */

#ifndef NTRU_LINK_HEDGE_H_
#define NTRU_LINK_HEDGE_H_

#include "link/common/message.h"

/* The caller wipes it. */
struct ntru_hedge {
	uint8_t seed[NTRU_SHA256_SIZE];
	uint32_t block;
};

int ntru_hedge_init(struct ntru_hedge *hedge, const struct ntru_ctx *ctx, const uint8_t *secret,
		    const uint8_t header[HEADER_SIZE], const uint8_t *payload, size_t payload_len);

/* An ntru_random_fn, whose `user` is the hedge. */
int ntru_hedge_random(void *user, uint8_t *out, size_t len);

#endif /* NTRU_LINK_HEDGE_H_ */
