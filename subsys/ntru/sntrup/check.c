/* SPDX-License-Identifier: Apache-2.0 */

/* Validating a private key. Each function returns zero exactly when its part is right. */

#include <errno.h>

#include "sntrup/layout.h"
#include "sntrup/operation.h"

/* No coefficient is 2, the fill bits are clear, and f is short. */
static NTRU_NOINLINE uint32_t check_smalls(const struct ntru_sntrup_set *set, const uint8_t *smalls)
{
	size_t size = set->small_size;
	uint32_t wrong = (uint32_t)(smalls[size - 1] | smalls[2 * size - 1]) >> 2;
	uint32_t weight = 0;

	for (size_t i = 0; i < 2 * size; i++) {
		wrong |= smalls[i] & (uint32_t)smalls[i] >> 1 & 0x55;
	}
	for (size_t i = 0; i < set->p; i++) {
		weight += (uint32_t)sntrup_small_at(smalls, i) & 1;
	}
	return wrong | (weight ^ set->w);
}

/* The public key is h as an encoder writes it, g = 3fh is small, and the other half is 1/g. */
static NTRU_NOINLINE uint32_t check_halves(const struct ntru_sntrup_set *set,
					   sntrup_coefficient *area, const uint8_t *public_key,
					   const uint8_t *smalls)
{
	struct sntrup_modulus m = sntrup_modulus(set);
	uint8_t *again = (uint8_t *)area + SNTRUP_COMPARED_AT(set->p + 3);
	uint32_t wrong;

	ntru_sntrup_decode_public(set, area, public_key);
	ntru_sntrup_encode_public(set, again, area);
	wrong = ct_differ(again, public_key, set->public_key_size);

	ntru_sntrup_decode_public(set, area, public_key);
	ntru_sntrup_multiply(set, area, smalls);
	for (size_t i = 0; i < set->p; i++) {
		int32_t g = sntrup_centre(m, 3 * ct_widen(area[i]));
		uint32_t large = ct_negative((uint32_t)(1 - g * g));

		wrong |= large;
		area[i] = (int16_t)((uint32_t)g & ~large);
	}
	ntru_sntrup_multiply_mod3(set, area, smalls + set->small_size);
	area[0]--;
	for (size_t i = 0; i < set->p; i++) {
		wrong |= (uint16_t)area[i];
	}
	return wrong;
}

int ntru_sntrup_check_private(const struct ntru_sntrup_set *set, void *work,
			      const uint8_t *public_key, const uint8_t *smalls, const uint8_t *tail)
{
	struct sntrup_work *parts = work;
	int error = ntru_sntrup_hash(parts, parts->digests[0], SNTRUP_PUBLIC_KEY, NULL, public_key,
				     set->public_key_size);
	uint32_t wrong = ct_differ(parts->digests[0], tail + set->small_size, SNTRUP_HASH_SIZE);

	wrong = ct_nonzero(wrong | check_smalls(set, smalls));
	wrong = ct_reveal(ct_nonzero(wrong | check_halves(set, parts->area, public_key, smalls)));
	ntru_sntrup_wipe_stack();
	return error == 0 && wrong != 0 ? -EINVAL : error;
}
