/* SPDX-License-Identifier: Apache-2.0 */

/* SHA-256 and products over GF(2) in the units of ntru_accel_plus. */

#include <zephyr/pm/device.h>

#include "fixture.h"
#include "symmetric/hash.h"

#define HASH_BIT   BIT(25)
#define BINARY_BIT BIT(26)
#define BASE       DT_REG_ADDR(DT_NODELABEL(accel))

/* FIPS 180-4's example of two blocks. */
static bool hashes_right(void)
{
	static const char text[] = "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq";
	static const char answer[] =
		"\x24\x8d\x6a\x61\xd2\x06\x38\xb8\xe5\xc0\x26\x93\x0c\x3e\x60\x39"
		"\xa3\x3c\xe4\x59\x64\xff\x21\x67\xf6\xec\xed\xd4\x19\xdb\x06\xc1";
	uint8_t digest[NTRU_SHA256_SIZE];
	struct ntru_hash hash;

	ntru_hash_init(&hash, &ntru_sha256);
	ntru_hash_update(&hash, text, sizeof(text) - 1);
	return ntru_hash_final(&hash, digest) == 0 && memcmp(digest, answer, sizeof(digest)) == 0;
}

static uint32_t blocks_in_hardware(void)
{
	const uint32_t before = stats_of(ACCEL).hash_blocks;

	zassert_true(hashes_right());
	return stats_of(ACCEL).hash_blocks - before;
}

ZTEST(accel, test_the_hash_unit_is_used_if_the_id_shows_it)
{
	zassert_equal(blocks_in_hardware(), 2);
	force(&FAULTS[0], ID_OFFSET, GENMASK(31, 28), BIT(29));
	zassert_equal(blocks_in_hardware(), 0);
	force(&FAULTS[0], ID_OFFSET, HASH_BIT, 0);
	zassert_equal(blocks_in_hardware(), 0);

	/* Once a turn has seen that ID, the driver no longer asks. */
	zassert_ok(solve(ACCEL, modes[INTERRUPT].problem));
	FAULTS[0].absent_in = 1;
	zassert_equal(blocks_in_hardware(), 0);
	zassert_equal(FAULTS[0].absent_in, 1);
}

ZTEST(accel, test_nothing_is_written_to_a_device_that_is_not_ours)
{
	force(&FAULTS[0], 0, UINT32_MAX, 0);
	FAULTS[0].drop_write_in = 1;
	zassert_equal(blocks_in_hardware(), 0);
	zassert_equal(FAULTS[0].drop_write_in, 1);
}

static const size_t countdowns[] = {
	offsetof(struct faults, reset_in_accesses),
	offsetof(struct faults, absent_in),
	offsetof(struct faults, drop_write_in),
};

ZTEST(accel, test_no_fault_at_any_step_gives_a_wrong_hash)
{
	ARRAY_FOR_EACH(countdowns, i) {
		volatile uint32_t *countdown = (volatile uint32_t *)&FAULTS[0] + countdowns[i] / 4;
		const uint32_t faults = stats_of(ACCEL).hash_faults;

		/* A block takes 36 accesses, of which 25 are writes. */
		for (uint32_t step = 1; step <= 36; step++) {
			*countdown = step;
			zassert_true(hashes_right(), "fault %zu, step %u", i, step);
			mend(&FAULTS[0]);
			zassert_equal(blocks_in_hardware(), 2, "after fault %zu, step %u", i, step);
		}
		zassert_true(stats_of(ACCEL).hash_faults - faults >= 33);
	}
}

static atomic_t right;

static void hash_in_handler(struct k_timer *timer)
{
	ARG_UNUSED(timer);
	atomic_add(&right, hashes_right() ? 1 : -1000);
}

ZTEST(accel, test_a_handler_can_hash_amid_a_hash_or_a_product)
{
	static K_TIMER_DEFINE(timer, hash_in_handler, NULL);
	const uint32_t faults = stats_of(ACCEL).hash_faults;

	pose(modes[INTERRUPT].problem, 541, 49, 0, 0);
	k_timer_start(&timer, K_TICKS(1), K_TICKS(1));
	for (int i = 0; i < 2000 && atomic_get(&right) < 12; i++) {
		zassert_true(hashes_right());
	}
	for (int i = 0; i < 200 && atomic_get(&right) < 18; i++) {
		zassert_ok(solve(ACCEL, modes[INTERRUPT].problem));
	}
	k_timer_stop(&timer);
	zassert_true(atomic_get(&right) >= 18);
	zassert_equal(stats_of(ACCEL).hash_faults, faults);
}

#ifdef CONFIG_PM_DEVICE
ZTEST(accel, test_software_hashes_while_the_device_is_suspended)
{
	zassert_ok(pm_device_action_run(ACCEL, PM_DEVICE_ACTION_SUSPEND));
	zassert_equal(blocks_in_hardware(), 0);
	zassert_ok(pm_device_action_run(ACCEL, PM_DEVICE_ACTION_RESUME));
	zassert_equal(blocks_in_hardware(), 2);
}
#endif

static struct letter letter;

/* Returns the operation's error, 0 for software's key, and 1 for any other bytes. */
static int generate(void)
{
	static uint8_t blob[sizeof(letter.blob)];
	const struct ntru_ctx ctx = usual_ctx();
	const int len = ntru_keygen(&ctx, NTRU_SET(NTRU_DEFAULT), NULL, blob, sizeof(blob));

	for (size_t i = 0; i < sizeof(blob); i++) {
		if (blob[i] != (len < 0 ? 0 : letter.blob[i])) {
			return 1;
		}
	}
	return MIN(len, 0);
}

ZTEST(accel, test_the_binary_unit_is_used_if_the_id_shows_it)
{
	const uint32_t fallbacks = ntru_accel_fallbacks();
	const uint32_t before = stats_of(ACCEL).binary_products;

	write_letter(&letter, 0);
	zassert_equal(stats_of(ACCEL).binary_products, before);

	/* Product form has 1, the chain for the order 442 has 13, its check 1, and h 11. */
	zassert_ok(generate());
	zassert_equal(stats_of(ACCEL).binary_products, before + 26);

	force(&FAULTS[0], ID_OFFSET, BINARY_BIT, 0);
	zassert_ok(generate());
	zassert_equal(stats_of(ACCEL).binary_products, before + 26);
	zassert_equal(ntru_accel_fallbacks(), fallbacks);
}

ZTEST(accel, test_a_product_over_gf2_that_is_not_whole_gives_no_wrong_key)
{
	const uint32_t fallbacks = ntru_accel_fallbacks();
	uint32_t writes;

	write_letter(&letter, 0);
	force(&FAULTS[0], ID_OFFSET, HASH_BIT, 0);
	zassert_ok(solve(ACCEL, modes[INTERRUPT].problem));
	FAULTS[0].drop_write_in = UINT16_MAX;
	zassert_ok(generate());
	writes = UINT16_MAX - FAULTS[0].drop_write_in;

	/* The first product's command, a word of the inversion, and the last word of the last bit.
	 */
	const uint32_t steps[] = {1, 100, writes};

	ARRAY_FOR_EACH(steps, i) {
		const uint32_t faults = stats_of(ACCEL).faults;

		zassert_ok(solve(ACCEL, modes[INTERRUPT].problem));
		FAULTS[0].drop_write_in = steps[i];
		zassert_equal(generate(), IS_ENABLED(CONFIG_NTRU_ACCEL_FALLBACK) ? 0 : -EIO);
		zassert_equal(stats_of(ACCEL).faults, faults + 1);
	}
	zassert_equal(ntru_accel_fallbacks() - fallbacks,
		      IS_ENABLED(CONFIG_NTRU_ACCEL_FALLBACK) ? ARRAY_SIZE(steps) : 0);
}

/* As a device that was out of reach in mid-turn would leave them. */
ZTEST(accel, test_the_turn_after_a_failure_wipes_both_units)
{
	static const uint32_t units[][2] = {{0x40, 24}, {0x48, 2}};

	ARRAY_FOR_EACH(units, i) {
		sys_write32(1, BASE + units[i][0]);
		for (uint32_t left = units[i][1]; left > 0; left--) {
			sys_write32(1, BASE + units[i][0] + 4);
		}
	}
	FAULTS[0].absent = 1;
	zassert_equal(solve(ACCEL, modes[INTERRUPT].problem), -ENODEV);
	mend(&FAULTS[0]);
	zassert_ok(solve(ACCEL, modes[INTERRUPT].problem));
	ARRAY_FOR_EACH(units, i) {
		zassert_equal(sys_read32(BASE + units[i][0] + 4), 0);
	}
}
