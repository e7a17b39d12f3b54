/* SPDX-License-Identifier: Apache-2.0 */

/* The core under the sanitizers, with every buffer allocated at exactly its size. */

#include "sntrup/poly.h"
#include "unit.h"

static const struct ntru_sntrup_set *const sets[] = {&ntru_parameters_SNTRUP653,
						     &ntru_parameters_SNTRUP761};

enum {
	WORK,
	PUBLIC,
	SMALLS,
	TAIL,
	CIPHERTEXT,
	SECRET,
	AGAIN,
	BUFFERS
};

/* A source that fails with `error` at request number `failing`, or with `stuck` gives g = 0. */
struct fixture {
	const struct ntru_sntrup_set *set;
	uint8_t *buffer[BUFFERS];
	size_t size[BUFFERS];
	size_t offset;
	struct prng prng;
	int requests;
	int failing;
	int error;
	int stuck;
};

static int source(void *user, uint8_t *out, size_t len)
{
	struct fixture *f = user;

	prng_fill(&f->prng, out, len);
	if (f->stuck) {
		memset(out, 0x20, len);
	}
	return ++f->requests == f->failing ? f->error : 0;
}

static struct fixture begin(const struct ntru_sntrup_set *set, size_t offset)
{
	struct fixture f = {
		.set = set,
		.size = {NTRU_SNTRUP_WORK_SIZE_((size_t)set->p), set->public_key_size,
			 2 * (size_t)set->small_size, set->small_size + (size_t)SNTRUP_HASH_SIZE,
			 set->ciphertext_size, SNTRUP_HASH_SIZE, SNTRUP_HASH_SIZE},
		.offset = offset,
		.prng = {offset + 1},
	};

	for (size_t i = 0; i < BUFFERS; i++) {
		size_t before = i == WORK ? 0 : offset;

		f.buffer[i] = malloc(before + f.size[i]);
		f.buffer[i] += before;
		prng_fill(&f.prng, f.buffer[i], f.size[i]);
	}
	return f;
}

static void end(struct fixture *f)
{
	for (size_t i = 0; i < BUFFERS; i++) {
		free(f->buffer[i] - (i == WORK ? 0 : f->offset));
	}
}

static int keygen(struct fixture *f)
{
	return ntru_sntrup_keygen(f->set, f->buffer[WORK], source, f, f->buffer[PUBLIC],
				  f->buffer[SMALLS], f->buffer[TAIL]);
}

static int encapsulate(struct fixture *f)
{
	return ntru_sntrup_encapsulate(f->set, f->buffer[WORK], source, f, f->buffer[PUBLIC], NULL,
				       f->buffer[CIPHERTEXT], f->buffer[SECRET]);
}

static int decapsulate(struct fixture *f)
{
	return ntru_sntrup_decapsulate(f->set, f->buffer[WORK], f->buffer[PUBLIC],
				       f->buffer[SMALLS], f->buffer[TAIL], f->buffer[CIPHERTEXT],
				       f->buffer[AGAIN]);
}

static int check(struct fixture *f)
{
	return ntru_sntrup_check_private(f->set, f->buffer[WORK], f->buffer[PUBLIC],
					 f->buffer[SMALLS], f->buffer[TAIL]);
}

static void assert_zero(const struct fixture *f, size_t first, size_t last)
{
	for (size_t i = first; i <= last; i++) {
		assert_all_bytes(f->buffer[i], 0, f->size[i]);
	}
}

TEST(round_trips_at_every_alignment)
{
	for (size_t i = 0; i < 8; i++) {
		struct fixture f = begin(sets[i % 2], i / 2);

		assert_int_equal(keygen(&f), 0);
		assert_int_equal(check(&f), 0);
		assert_int_equal(encapsulate(&f), 0);
		assert_int_equal(decapsulate(&f), 0);
		assert_memory_equal(f.buffer[SECRET], f.buffer[AGAIN], SNTRUP_HASH_SIZE);
		end(&f);
	}
}

TEST(any_bytes_as_a_key_are_safe)
{
	for (size_t i = 0; i < 16; i++) {
		struct fixture f = begin(sets[i % 2], i / 2);

		if (i < 8) {
			memset(f.buffer[SMALLS], (int)(i / 2 * 0x55), f.size[SMALLS]);
		}
		assert_int_equal(check(&f), -EINVAL);
		assert_int_equal(decapsulate(&f), 0);
		assert_int_equal(encapsulate(&f), 0);
		end(&f);
	}
}

TEST(a_failed_request_leaves_zeros)
{
	for (int failing = 1; failing <= 3; failing++) {
		struct fixture f = begin(&ntru_parameters_SNTRUP761, 1);

		f.failing = failing;
		f.error = -EAGAIN;
		assert_int_equal(keygen(&f), -EAGAIN);
		assert_zero(&f, PUBLIC, TAIL);
		f.failing = f.requests + 1;
		f.error = 1;
		assert_int_equal(encapsulate(&f), -EIO);
		assert_zero(&f, CIPHERTEXT, SECRET);
		end(&f);
	}
}

TEST(a_stuck_source_ends_key_generation)
{
	struct fixture f = begin(&ntru_parameters_SNTRUP653, 0);

	f.stuck = 1;
	assert_int_equal(keygen(&f), -EIO);
	assert_int_equal(f.requests, 28);
	assert_zero(&f, PUBLIC, TAIL);
	end(&f);
}

static int32_t centred(int32_t x, int32_t q)
{
	return (x % q + q + q / 2) % q - q / 2;
}

TEST(remainders_are_right_over_their_whole_range)
{
	size_t wrong = 0;

	for (size_t i = 0; i < 2; i++) {
		struct sntrup_modulus m = sntrup_modulus(sets[i]);

		assert_int_equal((uint32_t)(sets[i]->q * sets[i]->q_inverse), 1);
		for (int32_t x = -6 * m.q; x <= 6 * m.q; x++) {
			wrong += sntrup_centre(m, x) != centred(x, m.q);
		}
		/* The first step sees only x >> 9, so the ends of each run of 512 cover it. */
		for (int32_t x = -(1 << 25); x < 1 << 25; x += 512) {
			wrong += sntrup_reduce(m, x) != centred(x, m.q);
			wrong += sntrup_reduce(m, x + 511) != centred(x + 511, m.q);
		}
	}
	for (int32_t x = -18; x <= 18; x++) {
		wrong += sntrup_centre(SNTRUP_MODULUS_3, x) != centred(x, 3);
	}
	for (uint32_t x = 0; x < 1U << 15; x++) {
		wrong += sntrup_third(x) != x / 3;
	}
	assert_int_equal(wrong, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(round_trips_at_every_alignment),
		cmocka_unit_test(any_bytes_as_a_key_are_safe),
		cmocka_unit_test(a_failed_request_leaves_zeros),
		cmocka_unit_test(a_stuck_source_ends_key_generation),
		cmocka_unit_test(remainders_are_right_over_their_whole_range),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
