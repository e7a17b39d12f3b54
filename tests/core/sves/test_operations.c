/* SPDX-License-Identifier: Apache-2.0 */

#include <ntru/engine.h>

#include "fixture.h"

static const uint8_t hello[] = {'h', 'e', 'l', 'l', 'o'};

static void round_trip(struct fixture *f, size_t len)
{
	uint8_t *message = odd_alloc(len);
	uint8_t *back = odd_alloc(len);

	prng_fill(&f->prng, message, len);
	memset(f->ctx.workspace, 0xff, sizeof(struct ntru_workspace));
	assert_int_equal(fixture_encrypt(f, message, len), f->info->ciphertext_size);
	assert_all_bytes(f->ctx.workspace, 0, sizeof(struct ntru_workspace));
	memset(f->ctx.workspace, 0xff, sizeof(struct ntru_workspace));
	assert_int_equal(fixture_decrypt(f, back, len), len);
	assert_memory_equal(message, back, len);
	odd_free(message);
	odd_free(back);
}

TEST(every_set_round_trips_in_exact_buffers)
{
	const struct ntru_set *set;
	size_t sets = 0;
	struct fixture f;

	FOR_EACH_SET(set) {
		fixture_open(&f, set, sets++);
		round_trip(&f, 0);
		round_trip(&f, f.info->message_size);
		round_trip(&f, prng_below(&f.prng, f.info->message_size));
		fixture_close(&f);
	}
	assert_int_equal(sets, 16);
}

TEST(every_length_round_trips)
{
	struct fixture f;

	fixture_open(&f, NTRU_SET(EES401EP2), 1);
	for (size_t len = 0; len <= f.info->message_size; len++) {
		round_trip(&f, len);
	}
	fixture_close(&f);
}

TEST(wrong_sizes_are_refused)
{
	uint8_t big[NTRU_PRIVATE_KEY_SIZE_MAX] = {0};
	uint8_t out[sizeof(hello)] = {0};
	struct fixture f;
	size_t size;

	fixture_open(&f, NTRU_SET(EES443EP1), 2);
	size = f.info->ciphertext_size;
	assert_int_equal(fixture_encrypt(&f, big, f.info->message_size + 1U), -EMSGSIZE);
	assert_int_equal(fixture_encrypt(&f, big, SIZE_MAX), -EMSGSIZE);
	assert_int_equal(ntru_encrypt(&f.ctx, &f.key.public_key, hello, 5, big, size - 1),
			 -ENOBUFS);
	assert_int_equal(
		ntru_keygen(&f.ctx, NTRU_SET(EES443EP1), NULL, big, f.info->private_key_size - 1U),
		-ENOBUFS);

	assert_int_equal(ntru_encrypt(&f.ctx, &f.key.public_key, hello, 5, big, sizeof(big)), size);
	assert_int_equal(ntru_decrypt(&f.ctx, &f.key, big, size - 1, out, 5), -EBADMSG);
	assert_int_equal(ntru_decrypt(&f.ctx, &f.key, big, size + 1, out, 5), -EBADMSG);
	assert_int_equal(ntru_decrypt(&f.ctx, &f.key, big, size, out, 4), -ENOBUFS);
	assert_all_bytes(out, 0, sizeof(out));
	fixture_close(&f);
}

TEST(missing_arguments_are_refused)
{
	const struct ntru_private_key none = {0};
	uint8_t out[NTRU_PRIVATE_KEY_SIZE_MAX];
	struct fixture f;
	struct ntru_ctx bare;

	fixture_open(&f, NTRU_SET(EES443EP1), 3);
	bare = (struct ntru_ctx){.workspace = f.ctx.workspace};
	assert_int_equal(ntru_keygen(NULL, NTRU_SET(EES443EP1), NULL, out, sizeof(out)), -EINVAL);
	assert_int_equal(ntru_keygen(&bare, NTRU_SET(EES443EP1), NULL, out, sizeof(out)), -EINVAL);
	assert_int_equal(ntru_keygen(&f.ctx, NULL, NULL, out, sizeof(out)), -EINVAL);
	assert_int_equal(
		ntru_keygen_from_seed(&f.ctx, NTRU_SET(EES443EP1), NULL, NULL, out, sizeof(out)),
		-EINVAL);
	assert_int_equal(ntru_encrypt(&bare, &f.key.public_key, hello, 5, out, sizeof(out)),
			 -EINVAL);
	assert_int_equal(ntru_encrypt(&f.ctx, &none.public_key, hello, 5, out, sizeof(out)),
			 -EINVAL);
	assert_int_equal(fixture_encrypt(&f, NULL, 1), -EINVAL);
	assert_int_equal(ntru_decrypt(&f.ctx, &none, out, 610, out, 5), -EINVAL);
	assert_int_equal(ntru_kem_encapsulate(&f.ctx, NULL, out, sizeof(out), out), -EINVAL);
	assert_int_equal(ntru_kem_decapsulate(&f.ctx, NULL, out, 610, out), -EINVAL);

	/* An empty message needs no buffer, and decryption no randomness. */
	assert_int_equal(fixture_encrypt(&f, NULL, 0), 610);
	assert_int_equal(ntru_decrypt(&bare, &f.key, f.ciphertext, 610, NULL, 0), 0);
	fixture_close(&f);
}

TEST(noise_and_another_key_give_one_error_and_no_output)
{
	uint8_t out[NTRU_MESSAGE_SIZE_MAX] = {0};
	const struct ntru_set *set;
	struct fixture f;
	struct fixture other;

	FOR_EACH_SET(set) {
		fixture_open(&f, set, 4);
		for (int fill = 0; fill <= 0xff; fill += 0xff) {
			memset(f.ciphertext, fill, f.info->ciphertext_size);
			assert_int_equal(fixture_decrypt(&f, out, sizeof(out)), -EBADMSG);
		}
		prng_fill(&f.prng, f.ciphertext, f.info->ciphertext_size);
		assert_int_equal(fixture_decrypt(&f, out, sizeof(out)), -EBADMSG);
		fixture_close(&f);
	}
	fixture_open(&f, NTRU_SET(EES443EP1), 5);
	fixture_open(&other, NTRU_SET(EES443EP1), 6);
	assert_int_equal(fixture_encrypt(&f, hello, 5), 610);
	assert_int_equal(ntru_decrypt(&f.ctx, &other.key, f.ciphertext, 610, out, 5), -EBADMSG);
	assert_all_bytes(out, 0, sizeof(out));
	fixture_close(&f);
	fixture_close(&other);
}

struct failing {
	struct prng prng;
	int requests_left;
	int error;
};

static int fail_later(void *user, uint8_t *out, size_t len)
{
	struct failing *source = user;

	prng_fill(&source->prng, out, len);
	return source->requests_left-- > 0 ? 0 : source->error;
}

TEST(any_failed_request_for_randomness_fails_the_operation)
{
	uint8_t blob[NTRU_PRIVATE_KEY_SIZE(EES443EP1)];
	uint8_t secret[NTRU_SECRET_SIZE];
	struct ntru_private_key key;
	struct failing source = {.error = -EAGAIN};
	struct fixture f;

	fixture_open(&f, NTRU_SET(EES443EP1), 7);
	f.ctx.random = fail_later;
	f.ctx.random_user = &source;
	for (int good = 0; good < 2; good++) {
		source.requests_left = good;
		memset(blob, 1, sizeof(blob));
		assert_int_equal(ntru_keygen(&f.ctx, NTRU_SET(EES443EP1), &key, blob, sizeof(blob)),
				 -EAGAIN);
		assert_all_bytes(blob, 0, sizeof(blob));
		assert_null(key.secret);

		source.requests_left = good;
		memset(f.ciphertext, 1, 610);
		assert_int_equal(
			ntru_kem_encapsulate(&f.ctx, &f.key.public_key, f.ciphertext, 610, secret),
			-EAGAIN);
		assert_all_bytes(f.ciphertext, 0, 610);
		assert_all_bytes(secret, 0, sizeof(secret));
	}
	/* A source that reports failure as a positive number must not pass for a length. */
	source = (struct failing){.error = 1};
	memset(f.ciphertext, 1, 610);
	assert_int_equal(fixture_encrypt(&f, hello, 5), -EIO);
	assert_all_bytes(f.ciphertext, 0, 610);
	fixture_close(&f);
}

static int stuck(void *user, uint8_t *out, size_t len)
{
	memset(out, *(int *)user, len);
	return 0;
}

/* One salt in six fails the weight test of EES449EP1, so some constant salt does, for ever. */
TEST(a_stuck_source_ends_in_an_error)
{
	struct fixture f;
	int value = 0;
	int result;

	fixture_open(&f, NTRU_SET(EES449EP1), 8);
	f.ctx.random = stuck;
	f.ctx.random_user = &value;
	do {
		result = fixture_encrypt(&f, hello, 5);
	} while (result > 0 && ++value < 256);
	assert_int_equal(result, -EIO);
	fixture_close(&f);
}

struct calls {
	int products;
	int operations;
	int product_result;
};

static void add_product(uint16_t *out, const uint16_t *a, size_t n, const uint16_t *at,
			size_t weight)
{
	for (size_t j = 0; j < 2 * weight; j++) {
		for (size_t i = 0; i < n; i++) {
			out[(i + at[j]) % n] += j < weight ? a[i] : -a[i];
		}
	}
}

static int plain_product(void *user, uint16_t *out, const uint16_t *a, const struct ntru_sparse *b)
{
	const uint16_t *second = b->positions + 2 * (size_t)b->weight[0];
	uint16_t first[443] = {0};
	struct calls *calls = user;

	calls->products++;
	memset(out, 0, sizeof(first));
	add_product(first, a, b->n, b->positions, b->weight[0]);
	add_product(out, first, b->n, second, b->weight[1]);
	add_product(out, a, b->n, second + 2 * (size_t)b->weight[1], b->weight[2]);
	return calls->product_result;
}

static int counted(void *user, const struct ntru_ctx *ctx, const struct ntru_operation *operation)
{
	((struct calls *)user)->operations++;
	return operation->software(ctx, operation);
}

#ifdef NTRU_SAMPLE_MASKED_
#define KEYGEN_PRODUCTS 4
#else
#define KEYGEN_PRODUCTS 10
#endif

TEST(an_engine_gives_the_same_bytes_and_can_fail)
{
	struct calls calls = {0};
	const struct ntru_engine engine = {plain_product, counted, &calls};
	uint8_t blob[NTRU_PRIVATE_KEY_SIZE(EES443EP1)];
	uint8_t ciphertext[610];
	uint8_t out[5];
	struct fixture f;

	fixture_open(&f, NTRU_SET(EES443EP1), 9);
	assert_int_equal(fixture_encrypt(&f, hello, 5), 610);
	f.ctx.engine = &engine;
	for (int declines = 0; declines < 2; declines++) {
		calls = (struct calls){.product_result = declines ? -ENOSYS : 0};
		f.prng.state = 9;
		assert_true(ntru_keygen(&f.ctx, NTRU_SET(EES443EP1), NULL, blob, sizeof(blob)) > 0);
		assert_memory_equal(blob, f.blob, sizeof(blob));
		assert_int_equal(ntru_encrypt(&f.ctx, &f.key.public_key, hello, 5, ciphertext, 610),
				 610);
		assert_memory_equal(ciphertext, f.ciphertext, 610);
		assert_int_equal(fixture_decrypt(&f, out, 5), 5);
		assert_int_equal(calls.operations, 3);
		assert_int_equal(calls.products, KEYGEN_PRODUCTS + 1 + 2);
	}
	calls.product_result = -ETIMEDOUT;
	assert_int_equal(fixture_decrypt(&f, out, 5), -ETIMEDOUT);
	assert_int_equal(fixture_encrypt(&f, hello, 5), -ETIMEDOUT);
	assert_int_equal(ntru_keygen(&f.ctx, NTRU_SET(EES443EP1), NULL, blob, sizeof(blob)),
			 -ETIMEDOUT);
	assert_all_bytes(blob, 0, sizeof(blob));
	fixture_close(&f);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_set_round_trips_in_exact_buffers),
		cmocka_unit_test(every_length_round_trips),
		cmocka_unit_test(wrong_sizes_are_refused),
		cmocka_unit_test(missing_arguments_are_refused),
		cmocka_unit_test(noise_and_another_key_give_one_error_and_no_output),
		cmocka_unit_test(any_failed_request_for_randomness_fails_the_operation),
		cmocka_unit_test(a_stuck_source_ends_in_an_error),
		cmocka_unit_test(an_engine_gives_the_same_bytes_and_can_fail),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
