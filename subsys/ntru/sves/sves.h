/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The steps that the three operations of SVES-3 share.
 *
 * Of the workspace, `positions` holds F or r; `trits` the masked message m'; and `carried` the
 * formatted message M, which is the salt, a length byte, the message and zeros. Between products,
 * `operand` is scratch.
 *
 * A step that can fail because of a secret does not return that. It ORs nonzero bits into `*bad`,
 * which its caller looks at once, at the end. An int result is the hash back end's or the engine's.
 */

#ifndef NTRU_SVES_SVES_H_
#define NTRU_SVES_SVES_H_

#include "ring/ring.h"
#include "scheme/blob.h"
#include "scheme/operation.h"
#include "sves/scheme.h"
#include "symmetric/stream.h"

/* How often an operation starts again before it concludes that the random source is stuck. */
#define SVES_ATTEMPTS 64

/* The scratch is this many bytes for anything, and then the stream. */
#ifdef NTRU_HAS_VECTORS_
#define SVES_SCRATCH_SIZE ((14 * NTRU_DEGREE_MAX_ + 640) / 8 * 8)
#elif defined(NTRU_SAMPLE_MASKED_)
#define SVES_SCRATCH_SIZE ((2 * NTRU_OPERAND_ - sizeof(struct ntru_stream)) / 8 * 8)
#else
#define SVES_SCRATCH_SIZE ((2 * NTRU_DEGREE_MAX_ + 39) / 8 * 8)
#endif

_Static_assert(SVES_SCRATCH_SIZE + sizeof(struct ntru_stream) <=
		       sizeof(((struct ntru_workspace *)0)->operand),
	       "the stream must fit behind the scratch");

/* x / n is x * reciprocal >> SVES_RECIPROCAL_BITS, for every x below 2^13. */
#define SVES_RECIPROCAL_BITS 26

/* The number of positions in F or r. */
NTRU_INLINE size_t sves_terms(const struct ntru_set *set)
{
	return 2 * ((size_t)set->weight[0] + set->weight[1] + set->weight[2]);
}

NTRU_INLINE void *sves_scratch(struct ntru_workspace *ws)
{
	return ws->operand;
}

NTRU_INLINE struct ntru_stream *sves_stream(struct ntru_workspace *ws)
{
	return (struct ntru_stream *)(ws->operand + SVES_SCRATCH_SIZE / 2);
}

/* F or r, as the ring takes it. */
NTRU_INLINE struct ntru_sparse sves_sparse(const struct ntru_workspace *ws,
					   const struct ntru_set *set)
{
	return (struct ntru_sparse){.positions = ws->positions,
				    .n = set->n,
				    .weight = {set->weight[0], set->weight[1], set->weight[2]}};
}

/* ntru_ring_product() of a packed element and `positions`. */
NTRU_INLINE int sves_product(const struct ntru_ctx *ctx, const struct ntru_set *set,
			     const uint8_t *a)
{
	const struct ntru_sparse sparse = sves_sparse(ctx->workspace, set);

	return ntru_ring_product(ctx, a, &sparse);
}

/* indices.c: draws F or r from the stream, into `positions`. */
int ntru_sves_draw_sparse(struct ntru_workspace *ws, const struct ntru_set *set, uint32_t *bad);

/* indices.c: draws g from the stream, and leaves it as ntru_ring_divide() takes it. */
int ntru_sves_draw_g(struct ntru_workspace *ws, const struct ntru_set *set, uint32_t *bad);

/*
 * mask.c: the mask of R = a - less, as trits. `less` is trits, or NULL for none. `a` may be the
 * workspace's `operand`, and `out` its `product`.
 */
int ntru_sves_mask(struct ntru_workspace *ws, const struct ntru_set *set, ntru_word *out,
		   const ntru_half *a, const ntru_word *less, uint32_t *bad);

/*
 * blind.c: draws r for the message in `carried`, whose length `len` is secret but lies in
 * min_len..max_len.
 */
int ntru_sves_blind(struct ntru_workspace *ws, const struct ntru_public_key *key, size_t len,
		    size_t min_len, size_t max_len, uint32_t *bad);

/* message.c: adds the trits that `carried` spells to `trits`. */
void ntru_sves_encode(struct ntru_workspace *ws, const struct ntru_set *set);

/* message.c: sets `carried` to what `trits` less the mask spell. Nonzero if they spell nothing. */
uint32_t ntru_sves_decode(struct ntru_workspace *ws, const struct ntru_set *set,
			  const ntru_word *mask);

/* message.c: nonzero if `trits` has too few of one of the three values. */
uint32_t ntru_sves_too_light(const struct ntru_workspace *ws, const struct ntru_set *set);

/* decrypt.c: ntru_decrypt(), which also refuses a message of any length but `len`. */
int ntru_sves_decrypt_exact(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
			    const uint8_t *ciphertext, size_t ciphertext_len, uint8_t *message,
			    size_t len);

#endif /* NTRU_SVES_SVES_H_ */
