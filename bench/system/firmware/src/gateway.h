/* SPDX-License-Identifier: Apache-2.0 */

#ifndef GATEWAY_H_
#define GATEWAY_H_

#include <ntru/session.h>

/*
 * The other end of the handshake, which is not measured. It has the node's key as its own.
 * Returns the length of the welcome, or an error.
 */
int gateway_answer(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
		   const uint8_t secret[NTRU_LINK_SECRET_SIZE], const uint8_t *hello, size_t len,
		   uint8_t welcome[NTRU_SESSION_WELCOME_SIZE_MAX]);

#endif /* GATEWAY_H_ */
