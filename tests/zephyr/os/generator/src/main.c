/* SPDX-License-Identifier: Apache-2.0 */

/* The chip's generator, as an entropy driver that is biased, gets stuck, or fails. */

#include <string.h>

#include <zephyr/drivers/entropy.h>
#include <zephyr/ztest.h>

#include <ntru/zephyr.h>
#include <ntru_compat/device.h>

static uint32_t requests;
static uint32_t fail_at;
static bool stuck;

static int get_entropy(const struct device *dev, uint8_t *buffer, uint16_t length)
{
	requests++;
	for (uint16_t i = 0; i < length; i++) {
		buffer[i] = 0xF0 | (stuck ? i % 4 : (requests + i / 5) % 16);
	}
	return requests == fail_at ? -ETIMEDOUT : 0;
}

static DEVICE_API(entropy, api) = {.get_entropy = get_entropy};

DEVICE_DT_DEFINE(DT_NODELABEL(failing_generator), NULL, NULL, NULL, NULL, PRE_KERNEL_1,
		 CONFIG_ENTROPY_INIT_PRIORITY, &api);

static struct ntru_workspace workspace;
static struct ntru_private_key key;
static uint8_t out[UINT16_MAX + 100];
static const uint8_t zeros[sizeof(out)];

static int fill(const struct ntru_ctx *ctx)
{
	return ctx->random(ctx->random_user, out, sizeof(out));
}

static int keygen(const struct ntru_ctx *ctx)
{
	return ntru_keygen(ctx, NTRU_SET(NTRU_DEFAULT), NULL, out, sizeof(out));
}

static int encapsulate(const struct ntru_ctx *ctx)
{
	return ntru_kem_encapsulate(ctx, &key.public_key, &out[NTRU_SECRET_SIZE],
				    NTRU_CIPHERTEXT_SIZE(NTRU_DEFAULT), out);
}

static void fail_each_request(int (*operation)(const struct ntru_ctx *ctx))
{
	const struct ntru_ctx ctx = ntru_ctx_for(&workspace);

	requests = fail_at = 0;
	zassert_true(operation(&ctx) >= 0);
	zassert_true(requests > 0);
	for (uint32_t n = requests; n > 0; n--) {
		memset(out, 0, sizeof(out));
		requests = 0;
		fail_at = n;
		zassert_equal(operation(&ctx), -EIO);
		zassert_mem_equal(out, zeros, sizeof(out));
	}
}

ZTEST_SUITE(generator, NULL, NULL, NULL, NULL, NULL);

ZTEST(generator, test_a_biased_generator_gives_even_bytes_to_the_end)
{
	uint32_t counts[256] = {0};

	requests = fail_at = 0;
	memset(out, 0, sizeof(out));
	zassert_ok(ntru_random(NULL, out, sizeof(out)));
	ARRAY_FOR_EACH(out, i) {
		counts[out[i]]++;
	}
	ARRAY_FOR_EACH(counts, i) {
		zassert_within(counts[i], sizeof(out) / 256, 80);
	}
	zassert_not_equal(memcmp(&out[sizeof(out) - 8], zeros, 8), 0);
}

ZTEST(generator, test_each_request_draws_anew_and_gets_no_more_than_it_asked_for)
{
	requests = fail_at = 0;
	memset(out, 0, sizeof(out));
	zassert_ok(ntru_random(NULL, &out[0], 33));
	zassert_ok(ntru_random(NULL, &out[64], 33));
	zassert_not_equal(memcmp(&out[0], &out[64], 33), 0);
	zassert_mem_equal(&out[33], zeros, 31);
}

ZTEST(generator, test_a_stuck_generator_gives_nothing)
{
	memset(out, 1, sizeof(out));
	fail_at = 0;
	stuck = true;
	zassert_equal(fill(&(struct ntru_ctx){.random = ntru_random}), -EIO);
	stuck = false;
	zassert_mem_equal(out, zeros, sizeof(out));
}

ZTEST(generator, test_the_nth_request_fails)
{
	static uint8_t blob[NTRU_PRIVATE_KEY_SIZE(NTRU_DEFAULT)];
	const struct ntru_ctx ctx = ntru_ctx_for(&workspace);

	zassert_true(ntru_keygen_from_seed(&ctx, NTRU_SET(NTRU_DEFAULT), zeros, &key, blob,
					   sizeof(blob)) > 0);
	fail_each_request(fill);
	fail_each_request(keygen);
	fail_each_request(encapsulate);
}
