/* SPDX-License-Identifier: Apache-2.0 */

/* Drawing and encoding small polynomials: Small_random, Short_random and Small_encode. */

#include <errno.h>

#include "sntrup/operation.h"
#include "sntrup/sort.h"

uint32_t ntru_sntrup_small_pack(const struct ntru_sntrup_set *set, uint8_t *small,
				const sntrup_coefficient *a)
{
	uint32_t weight = 0;

	for (const sntrup_coefficient *last = a + set->p - 1; a != last; a += 4) {
		*small++ = (uint8_t)(0x55 + a[0] + 4 * a[1] + 16 * a[2] + 64 * a[3]);
		weight += (uint32_t)((a[0] & 1) + (a[1] & 1) + (a[2] & 1) + (a[3] & 1));
	}
	*small = (uint8_t)(1 + *a);
	return weight + (uint32_t)(*a & 1);
}

int ntru_sntrup_random(ntru_random_fn random, void *user, void *out, size_t len)
{
	int error = random(user, out, len);

	/* A positive value would pass for a length further up. */
	return error > 0 ? -EIO : error;
}

int ntru_sntrup_draw_small(const struct ntru_sntrup_set *set, sntrup_coefficient *area,
			   ntru_random_fn random, void *user, uint8_t *small)
{
	const ntru_word *words = (ntru_word *)area;
	size_t p = set->p;
	int error = ntru_sntrup_random(random, user, area, 4 * p);

	if (error != 0) {
		return error;
	}
	for (size_t i = 0; i < p; i++) {
		area[i] = (int16_t)((int32_t)((words[i] & 0x3fffffff) * 3 >> 30) - 1);
	}
	(void)ntru_sntrup_small_pack(set, small, area);
	return 0;
}

int ntru_sntrup_draw_short(const struct ntru_sntrup_set *set, struct sntrup_work *work,
			   ntru_random_fn random, void *user, uint8_t *small)
{
	ntru_word *words = (ntru_word *)((uint8_t *)work + offsetof(struct sntrup_work, digests));
	const ntru_word *last = words + set->p - 1;
	ntru_word *at = words;
	int error = ntru_sntrup_random(random, user, words, 4 * (size_t)set->p);

	if (error != 0) {
		return error;
	}
	/* The low two bits are the coefficient plus 1, and the rest its place. */
	for (const ntru_word *end = words + set->w; at != end; at++) {
		*at &= ~UINT32_C(1);
	}
	for (; at <= last; at++) {
		*at = (*at & ~UINT32_C(3)) | 1;
	}
	ntru_sntrup_sort_small(small, words, set->p);
	return 0;
}
