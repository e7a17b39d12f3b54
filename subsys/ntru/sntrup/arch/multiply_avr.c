/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The product in R/q for the AVR; with windows_avr.S, the twin of multiply_sparse.c. It too sums w
 * windows of the table in hankel.h. But a window can start anywhere, so terms differ only in sign,
 * and 16-bit arithmetic spares the long shifts that an AVR makes a bit at a time.
 *
 * The area has two windows, the table, what the last window reads past it, the sums and the plan.
 * The window before the one in use is zeros, and the product overwrites the one before that.
 */

#ifdef CONFIG_NTRU_ASM_AVR

#include "sntrup/arch/multiply_avr.h"

#include <string.h>

#include "sntrup/hankel.h"

/* In halfwords. */
#define TABLE_AT   (2 * WINDOW)
#define SUMS_AT(p) (TABLE_AT + 2 * (p) + WINDOW)
#define PLAN_AT(p) (SUMS_AT(p) + 4 * WINDOW)

#define FITS(set)                                                                                  \
	_Static_assert(sizeof(struct sntrup_work) + 2 * (PLAN_AT(NTRU_DEGREE_(set)) +              \
							 NTRU_TERMS_(set) + 2 * SPARSE_GROUP) <=   \
			       NTRU_SNTRUP_WORK_SIZE_(NTRU_DEGREE_(set)),                          \
		       "the plan must fit in the workspace");
NTRU_LINKED_SNTRUP_(FITS)

/* ct_negative() in 16 bits. */
NTRU_INLINE uint16_t negative(uint16_t x)
{
	x = (uint16_t)((int16_t)x >> 15);
	NTRU_KEEP(x);
	return x;
}

/* The remainder from 0 to q - 1, of x from -q to q - 1. */
NTRU_INLINE uint16_t lift(uint16_t x, uint16_t q)
{
	return (uint16_t)(x + (q & negative(x)));
}

static NTRU_NOINLINE void make_table(ntru_half *table, const sntrup_coefficient *a, size_t p,
				     uint16_t q)
{
	ntru_half *middle = table + p - 1;

	for (size_t i = 0; i < p; i++) {
		middle[i] = lift((uint16_t)a[i], q);
	}
	for (size_t i = 0; i < p - 1; i++) {
		table[i] = lift((uint16_t)(middle[i] + middle[i + 1] - q), q);
	}
	middle[0] = lift((uint16_t)(middle[0] + middle[p - 1] - q), q);
}

/*
 * Lists at most w terms: those to add from the front, and those to subtract from the back. Between
 * them are terms that read the zeros, enough that no group has both signs. Returns `minus_groups`.
 */
static NTRU_NOINLINE uint8_t make_plan(const struct ntru_sntrup_set *set, ntru_half *plan,
				       size_t terms, const uint8_t *small)
{
	uint16_t offset = (uint16_t)(2 * (WINDOW + set->p));
	uint16_t left = set->w;
	uint16_t front = 0;
	uint16_t back = (uint16_t)(terms - 1);
	uint8_t codes = 0;
	uint8_t minus_groups = 0;

	memset(plan, 0, sizeof(*plan) * terms);
	for (size_t j = 0; j < set->p; j++) {
		codes = j % 4 == 0 ? *small++ : codes >> 2;
		offset -= 2;

		uint16_t counts = negative((uint16_t)-left) & negative((uint16_t)((codes & 1) - 1));
		uint16_t minus = counts & negative((uint16_t)((codes & 2) - 1));
		uint16_t plus = counts ^ minus;

		plan[front] = offset & plus;
		plan[back] = offset & minus;
		front -= plus;
		back += minus;
		left += counts;
	}
	for (size_t end = terms; end > 0; end -= SPARSE_GROUP) {
		minus_groups -= (uint8_t)negative((uint16_t)(back + 1 - end));
	}
	return minus_groups;
}

/* Centres the differences of the sums. The quotient is at most 1 too low. */
static NTRU_NOINLINE void finish(const struct ntru_sntrup_set *set, sntrup_coefficient *out,
				 const ntru_word *sums)
{
	const uint16_t q = set->q;
	const uint16_t reciprocal = set->reciprocal / 8; /* just under 2^24 / q */
	const uint32_t raise = (uint32_t)set->w * q + q / 2;

	for (const ntru_word *end = sums + WINDOW; sums != end; sums++) {
		uint32_t x = raise + sums[0] - sums[WINDOW];
		uint16_t quotient = (uint16_t)((uint32_t)(uint16_t)(x >> 8) * reciprocal >> 16);

		*out++ = (int16_t)(lift((uint16_t)((uint16_t)x - quotient * q - q), q) - q / 2);
	}
}

void ntru_sntrup_multiply(const struct ntru_sntrup_set *set, sntrup_coefficient *area,
			  const uint8_t *small)
{
	const size_t p = set->p;
	const int32_t top =
		ct_widen(area[p - 1]) * ct_widen((int16_t)sntrup_small_at(small, p - 1));
	ntru_half *table = (ntru_half *)area + TABLE_AT;
	ntru_word *sums = (ntru_word *)(area + SUMS_AT(p));
	ntru_half *plan = (ntru_half *)area + PLAN_AT(p);
	uint8_t groups = 0;
	uint8_t minus_groups;

	while (SPARSE_GROUP * (size_t)groups < set->w + SPARSE_GROUP - 1U) {
		groups++;
	}
	make_table(table, area, p, set->q);
	minus_groups = make_plan(set, plan, SPARSE_GROUP * (size_t)groups, small);
	for (size_t k = 0; k < p; k += WINDOW) {
		ntru_half *zeros = table + k - WINDOW;

		memset(zeros, 0, sizeof(*zeros) * WINDOW);
		memset(sums, 0, sizeof(*sums) * 2 * WINDOW);
		ntru_sntrup_sum_windows(sums, zeros, plan, groups, minus_groups);
		finish(set, area + k, sums);
	}
	sntrup_hankel_finish(p, sntrup_modulus(set), area, top);
}

#endif
