/* SPDX-License-Identifier: Apache-2.0 */

/* KEM_KeyGen: the core's KeyGen, its encodings (ZKeyGen), and then rho and Hash4(pk). */

#ifdef CONFIG_NTRU_KEYGEN

#include <errno.h>

#include "sntrup/divsteps.h"
#include "sntrup/operation.h"

/* At worst one g in 27 has no inverse, so only a broken source fails this often: 27^-28 < 2^-128.
 */
#define TRIES 28

/* KeyGen: g = Small_random, until it has an inverse v in R/3. Leaves g in work->small. */
static NTRU_NOINLINE int draw_g(const struct ntru_sntrup_set *set, struct sntrup_work *work,
				ntru_random_fn random, void *user, uint8_t *inverse)
{
	for (size_t i = 0; i < TRIES; i++) {
		int error = ntru_sntrup_draw_small(set, work->area, random, user, work->small);

		if (error != 0 ||
		    ct_reveal(ntru_sntrup_invert_mod3(set, work->area, inverse, work->small))) {
			return error;
		}
	}
	return -EIO;
}

/* Not inlined: the frame of the function that wipes the stack is not itself wiped. */
static NTRU_NOINLINE int generate(const struct ntru_sntrup_set *set, void *work,
				  ntru_random_fn random, void *user, uint8_t *public_key,
				  uint8_t *smalls, uint8_t *tail)
{
	struct sntrup_work *parts = work;
	size_t size = set->small_size;
	int error = draw_g(set, parts, random, user, smalls + size);

	/* KeyGen: f = Short_random, and h = g / 3f. */
	if (error == 0) {
		error = ntru_sntrup_draw_short(set, parts, random, user, smalls);
	}
	if (error == 0) {
		sntrup_coefficient *h =
			ntru_sntrup_divide(set, work, parts->small, smalls, public_key, tail);

		/* ZKeyGen: pk = Rq_encode(h). KEM_KeyGen: rho, and Hash4(pk). */
		ntru_sntrup_encode_public(set, public_key, h);
		ct_declassify(public_key, set->public_key_size);
		error = ntru_sntrup_random(random, user, tail, size);
	}
	if (error == 0) {
		error = ntru_sntrup_hash(parts, tail + size, SNTRUP_PUBLIC_KEY, NULL, public_key,
					 set->public_key_size);
	}
	return error;
}

int ntru_sntrup_keygen(const struct ntru_sntrup_set *set, void *work, ntru_random_fn random,
		       void *user, uint8_t *public_key, uint8_t *smalls, uint8_t *tail)
{
	size_t size = set->small_size;
	int error = generate(set, work, random, user, public_key, smalls, tail);

	if (error != 0) {
		ntru_wipe(public_key, set->public_key_size);
		ntru_wipe(smalls, 2 * size);
		ntru_wipe(tail, size + SNTRUP_HASH_SIZE);
	}
	ntru_sntrup_wipe_stack();
	return error;
}

#endif
