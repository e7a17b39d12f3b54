/* SPDX-License-Identifier: Apache-2.0 */

/* HMAC and the two ends of the link, each as one call. */

#ifndef TESTS_TIMING_ENDS_H_
#define TESTS_TIMING_ENDS_H_

#include <ntru/link.h>

int ends_hmac(const uint8_t *key, const uint8_t *data, size_t len, uint8_t *mac);

int ends_hkdf(const uint8_t *salt, const uint8_t *secret, size_t len, uint8_t out[64]);

/* Sends the node's first message. */
int ends_send(const struct ntru_ctx *ctx, const struct ntru_public_key *key, const uint8_t *secret,
	      const uint8_t *payload, size_t payload_len, uint8_t *message, size_t message_size);

int ends_receive(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
		 const uint8_t *secret, const uint8_t *message, size_t message_len,
		 uint8_t *payload, size_t payload_size);

#endif /* TESTS_TIMING_ENDS_H_ */
