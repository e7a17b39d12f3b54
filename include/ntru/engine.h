/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief The places where hardware, or a measurement, can enter an operation.
 *
 * Applications do not need this header.
 */

#ifndef NTRU_ENGINE_H_
#define NTRU_ENGINE_H_

#include <stddef.h>
#include <stdint.h>

#include <ntru/ntru.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * A secret polynomial with few nonzero coefficients: a1, or in product form a1 * a2 + a3.
 *
 * @ref positions lists those of a1's coefficients that are +1, then as many that are -1; then the
 * same for a2 and a3. Each is below @ref n, and they are in no order.
 */
struct ntru_sparse {
	const uint16_t *positions;
	uint16_t n;         /**< The ring is Z[x] / (2048, x^n - 1). */
	uint16_t weight[3]; /**< The count of +1 in a1, a2, a3. The last two are 0 if unused. */
};

/** The KEM runs as #NTRU_OP_ENCRYPT and #NTRU_OP_DECRYPT. */
enum ntru_op {
	NTRU_OP_KEYGEN,
	NTRU_OP_ENCRYPT,
	NTRU_OP_DECRYPT,
};

/** One whole operation, with its arguments already checked. */
struct ntru_operation {
	enum ntru_op op;
	const struct ntru_set *set;
	const struct ntru_public_key *public_key;   /**< NULL in key generation. */
	const struct ntru_private_key *private_key; /**< NULL except in decryption. */
	const uint8_t *in;                          /**< The message or the ciphertext. */
	size_t in_len;
	uint8_t *out; /**< The private key, the ciphertext or the message. */
	size_t out_size;
	/** In decryption, the only message length to accept, or 0 for any. */
	size_t exact_len;
#ifdef NTRU_LINKS_A_KEM_
	/** Where a set that is a KEM alone puts the secret that it encapsulates; otherwise NULL. */
	uint8_t *secret;
#endif
	/** Does the operation in software. Returns the length of @ref out, or an error. */
	int (*software)(const struct ntru_ctx *ctx, const struct ntru_operation *operation);
};

/**
 * Hooks for ntru_ctx::engine. Any may be NULL. Each fails with a negative errno value, and wipes
 * any secret that it leaves on its own stack.
 */
struct ntru_engine {
	/**
	 * Set out = a * b. Both arrays have b->n coefficients. Those of @p a are below 2048; only
	 * the low 11 bits of those of @p out count. Only NTRUEncrypt calls this.
	 *
	 * @return 0, or `-ENOSYS` to leave this product to software.
	 */
	int (*product)(void *user, uint16_t *out, const uint16_t *a, const struct ntru_sparse *b);

	/** Runs in place of ntru_operation::software, which it may call, and returns the same. */
	int (*operation)(void *user, const struct ntru_ctx *ctx,
			 const struct ntru_operation *operation);

	void *user; /**< Passed to each. */

#ifdef CONFIG_NTRU_ACCEL_BINARY
	/**
	 * Set out = a * b in GF(2)[x], where coefficient i is bit i % 32 of word i / 32. Each
	 * factor has @p words, and @p out twice as many. Only NTRUEncrypt's key generation calls
	 * this.
	 *
	 * @return 0, or `-ENOSYS` to leave this product to software.
	 */
	int (*binary_product)(void *user, uint32_t *out, const uint32_t *a, const uint32_t *b,
			      size_t words);
#endif
};

#ifdef __cplusplus
}
#endif

#endif /* NTRU_ENGINE_H_ */
