/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The Noise handshake (revision 34), with the KEM tokens of PQNoise. A pattern is a table of
 * tokens, and the suite is the parameter set with ChaChaPoly and SHA256.
 */

#ifndef NTRU_LINK_NOISE_H_
#define NTRU_LINK_NOISE_H_

#include <stdbool.h>

#include <ntru/ntru.h>

#include "symmetric/aead.h"
#include "symmetric/hash.h"

#define NTRU_NOISE_PSK_SIZE 32

struct ntru_noise_pattern;

/* <- s ... -> skem, psk */
extern const struct ntru_noise_pattern ntru_noise_pq_n_psk1;
/* -> s, <- s ... -> skem, e; <- ekem, skem, psk. Needs CONFIG_NTRU_SESSION. */
extern const struct ntru_noise_pattern ntru_noise_pq_kk_psk2;
/* -> psk, e; <- ekem. Likewise. The responder's static key only gives the set. */
extern const struct ntru_noise_pattern ntru_noise_pq_nn_psk0;

/* The caller fills in the first part, zeroes the rest, and wipes it all when done. */
struct ntru_noise {
	const struct ntru_noise_pattern *pattern;
	const struct ntru_private_key *local_static; /* s, or NULL if the pattern needs none */
	const struct ntru_public_key *remote_static; /* rs, likewise */
	const struct ntru_private_key *ephemeral;    /* e, likewise; the caller generates it */
	/* To read an encrypted skem: the message again, where it is decrypted in place. */
	uint8_t *writable;
	bool initiator;
	uint8_t psk[NTRU_NOISE_PSK_SIZE];

	struct ntru_public_key remote_ephemeral; /* re, which points into the message */
	bool has_key;
	uint8_t message; /* how many have been written or read */
	uint8_t nonce;   /* n: a handshake uses each key twice at most */
	uint8_t hash[NTRU_SHA256_SIZE];
	uint8_t chaining_key[NTRU_SHA256_SIZE];
	uint8_t key[NTRU_AEAD_KEY_SIZE];
};

/* Initialize(). Uses the workspace. */
int ntru_noise_start(struct ntru_noise *noise, const struct ntru_ctx *ctx, const uint8_t *prologue,
		     size_t prologue_len);

/* WriteMessage(). The caller has checked that `message` has room for the tokens and a tag. */
int ntru_noise_write(struct ntru_noise *noise, const struct ntru_ctx *ctx, const uint8_t *payload,
		     size_t payload_len, uint8_t *message);

/* ReadMessage(). The caller has checked that `message` is that long; -EBADMSG if it is invalid. */
int ntru_noise_read(struct ntru_noise *noise, const struct ntru_ctx *ctx, const uint8_t *message,
		    uint8_t *payload, size_t payload_len);

/* Split(), after the last message. */
int ntru_noise_split(const struct ntru_noise *noise, uint8_t send_key[NTRU_AEAD_KEY_SIZE],
		     uint8_t receive_key[NTRU_AEAD_KEY_SIZE]);

#endif /* NTRU_LINK_NOISE_H_ */
