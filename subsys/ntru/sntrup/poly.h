/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The polynomials of Streamlined NTRU Prime, modulo x^p - x - 1.
 *
 * An element of R/q is p coefficients, each centred: at most (q - 1) / 2 in size. A small
 * polynomial is kept as the standard encodes it: each coefficient plus 1 in two bits, lowest first.
 * Both sets have p = 1 modulo 4, so its last byte holds one coefficient. Loops take four
 * coefficients at a time, and may overwrite the three after the last.
 */

#ifndef NTRU_SNTRUP_POLY_H_
#define NTRU_SNTRUP_POLY_H_

#include "base/ct.h"
#include "sntrup/sntrup.h"

#define SNTRUP_SMALL_MAX 192

typedef int16_t sntrup_coefficient __attribute__((may_alias));

/* What `work` holds in every operation. The functions below take `area` as their scratch. */
struct __attribute__((may_alias)) sntrup_work {
	uint8_t small[SNTRUP_SMALL_MAX];
	uint8_t digests[2][SNTRUP_HASH_SIZE];
	sntrup_coefficient area[] __attribute__((aligned(8)));
};

/* A modulus with 2^27 over it, rounded. */
struct sntrup_modulus {
	int32_t q;
	int32_t reciprocal;
};

#define SNTRUP_RECIPROCAL(q) (((INT32_C(1) << 27) + (q) / 2) / (q))
#define SNTRUP_MODULUS_3     ((struct sntrup_modulus){3, SNTRUP_RECIPROCAL(3)})

NTRU_INLINE struct sntrup_modulus sntrup_modulus(const struct ntru_sntrup_set *set)
{
	return (struct sntrup_modulus){set->q, set->reciprocal};
}

/* The centred remainder of x, which is at most 6q in size. */
NTRU_INLINE int32_t sntrup_centre(struct sntrup_modulus m, int32_t x)
{
	return x - m.q * ((x * m.reciprocal + (INT32_C(1) << 26)) >> 27);
}

/* The same for a set's q, and x up to 2^25 in size. */
NTRU_INLINE int32_t sntrup_reduce(struct sntrup_modulus m, int32_t x)
{
	return sntrup_centre(m, x - m.q * ((x >> 9) * m.reciprocal >> 18));
}

/* x / 3 rounded down, for x below 2^15. */
NTRU_INLINE uint32_t sntrup_third(uint32_t x)
{
	return x * 10923U >> 15;
}

/* Coefficient i, which is public. Two bits that no encoder writes give 2. */
NTRU_INLINE int32_t sntrup_small_at(const uint8_t *small, size_t i)
{
	return (int32_t)(small[i / 4] >> (2 * (i % 4)) & 3) - 1;
}

/* Encodes p coefficients from -1 to 1, and returns how many are not zero. */
uint32_t ntru_sntrup_small_pack(const struct ntru_sntrup_set *set, uint8_t *small,
				const sntrup_coefficient *a);

/* Each makes one request for 4p bytes. The second overwrites the digests as well as the area. */
int ntru_sntrup_draw_small(const struct ntru_sntrup_set *set, sntrup_coefficient *area,
			   ntru_random_fn random, void *user, uint8_t *small);
int ntru_sntrup_draw_short(const struct ntru_sntrup_set *set, struct sntrup_work *work,
			   ntru_random_fn random, void *user, uint8_t *small);

/* Encoding destroys `a`. The rounded form takes the nearest multiples of 3. Any bytes decode. */
void ntru_sntrup_encode_public(const struct ntru_sntrup_set *set, uint8_t *out,
			       sntrup_coefficient *a);
void ntru_sntrup_encode_rounded(const struct ntru_sntrup_set *set, uint8_t *out,
				sntrup_coefficient *a);
void ntru_sntrup_decode_public(const struct ntru_sntrup_set *set, sntrup_coefficient *a,
			       const uint8_t *in);
void ntru_sntrup_decode_rounded(const struct ntru_sntrup_set *set, sntrup_coefficient *a,
				const uint8_t *in);

/*
 * Multiplies the element of R/q at the start of `area`, in place, by a short polynomial. Any other
 * bytes in `small` are safe; with public addresses any small polynomial gives its product.
 */
void ntru_sntrup_multiply(const struct ntru_sntrup_set *set, sntrup_coefficient *area,
			  const uint8_t *small);

/* The same in R/3, with coefficients from -1 to 1, and for any small polynomial. */
void ntru_sntrup_multiply_mod3(const struct ntru_sntrup_set *set, sntrup_coefficient *area,
			       const uint8_t *small);

/* Writes the inverse in R/3, and returns the mask of there being one. */
uint32_t ntru_sntrup_invert_mod3(const struct ntru_sntrup_set *set, sntrup_coefficient *area,
				 uint8_t *inverse, const uint8_t *small);

#endif /* NTRU_SNTRUP_POLY_H_ */
