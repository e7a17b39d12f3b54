/* SPDX-License-Identifier: Apache-2.0 */

/* Whole operations, as an application calls them. */

#include <ntru/zephyr.h>

#include "fixture.h"

static struct letter letter;
static struct ntru_ctx ctx;
static uint8_t message[NTRU_MESSAGE_SIZE_MAX];

static void make_key(void)
{
	ctx = usual_ctx();
	write_letter(&letter, 0);
}

static void should_match_software(void)
{
	static uint8_t again[MAX(sizeof(letter.blob), sizeof(letter.ciphertext))];
	struct ntru_private_key other;

	zassert_equal(ntru_keygen(&ctx, NTRU_SET(NTRU_DEFAULT), &other, again, sizeof(letter.blob)),
		      sizeof(letter.blob));
	zassert_mem_equal(again, letter.blob, sizeof(letter.blob));
	zassert_equal(ntru_encrypt(&ctx, &letter.key.public_key, reading, sizeof(reading), again,
				   sizeof(again)),
		      sizeof(letter.ciphertext));
	zassert_mem_equal(again, letter.ciphertext, sizeof(letter.ciphertext));
	zassert_equal(ntru_decrypt(&ctx, &letter.key, letter.ciphertext, sizeof(letter.ciphertext),
				   message, sizeof(message)),
		      sizeof(reading));
	zassert_mem_equal(message, reading, sizeof(reading));
}

ZTEST(accel, test_the_usual_context_uses_it_and_gives_the_same_bytes)
{
	const uint32_t products = stats_of(ACCEL).products;
	const uint32_t fallbacks = ntru_accel_fallbacks();

	make_key();
	should_match_software();
	zassert_true(stats_of(ACCEL).products > products + 3);
	zassert_equal(ntru_accel_fallbacks(), fallbacks);
}

static void should_fail_or_fall_back(int error)
{
	const struct ntru_accel_stats before = stats_of(ACCEL);
	const uint32_t fallbacks = ntru_accel_fallbacks();
	static uint8_t output[sizeof(letter.blob)];
	struct ntru_private_key other;

	if (IS_ENABLED(CONFIG_NTRU_ACCEL_FALLBACK)) {
		should_match_software();
	} else {
		zassert_equal(
			ntru_keygen(&ctx, NTRU_SET(NTRU_DEFAULT), &other, output, sizeof(output)),
			error);
		zassert_equal(ntru_encrypt(&ctx, &letter.key.public_key, reading, sizeof(reading),
					   output, sizeof(output)),
			      error);
		zassert_equal(ntru_decrypt(&ctx, &letter.key, letter.ciphertext,
					   sizeof(letter.ciphertext), output, sizeof(output)),
			      error);
	}

	const struct ntru_accel_stats now = stats_of(ACCEL);
	const uint32_t failures = now.missing - before.missing + now.timeouts - before.timeouts +
				  now.mismatches - before.mismatches;

	zassert_true(failures >= 3);
	zassert_equal(ntru_accel_fallbacks() - fallbacks,
		      IS_ENABLED(CONFIG_NTRU_ACCEL_FALLBACK) ? failures : 0);
	mend(&FAULTS[0]);
}

ZTEST(accel, test_operations_fail_or_fall_back_as_kconfig_says)
{
	make_key();
	FAULTS[0].absent = 1;
	should_fail_or_fall_back(-ENODEV);
	FAULTS[0].cut_interrupt = 1;
	should_fail_or_fall_back(-ETIMEDOUT);
	force(&FAULTS[0], ID_OFFSET, GENMASK(11, 0), 401);
	should_fail_or_fall_back(-ERANGE);
}

#ifdef CONFIG_NTRU_ENERGY
ZTEST(accel, test_energy_includes_the_accelerator_and_the_wait_for_it)
{
	struct ntru_energy_total total;

	make_key();
	ntru_energy_reset();

	const struct ntru_accel_usage before = stats_of(ACCEL).usage;

	for (int i = 0; i < 4; i++) {
		zassert_true(ntru_decrypt(&ctx, &letter.key, letter.ciphertext,
					  sizeof(letter.ciphertext), message, sizeof(message)) > 0);
	}
	zassert_ok(ntru_energy_get(NTRU_OP_DECRYPT, &total));

	const struct ntru_accel_usage now = stats_of(ACCEL).usage;
	const uint64_t active = now.active - before.active;
	const uint64_t asleep = now.asleep - before.asleep;

	/* At 100 MHz, the board's 100 mW is 1 nJ a cycle, and the accelerator's 50 mW half that. */
	zassert_true(active > asleep && asleep > 4000);
	zassert_within(total.microjoules, (total.cycles + asleep + active / 2 + 500) / 1000, 1);
	zassert_ok(ntru_energy_get(NTRU_OP_ENCRYPT, &total));
	zassert_equal(total.microjoules, 0);
}
#endif
