/* SPDX-License-Identifier: Apache-2.0 */

/* Whole operations in the engine, and the key that it holds. */

#include "fixture.h"

#define ENGINE_BIT BIT(24)
#define HELD_SET   sys_read32(DT_REG_ADDR(DT_NODELABEL(accel)) + KEY_OFFSET)

static struct letter first;
static struct letter second;

/* These two return the operation's error, 0 for the right bytes, and 1 for any others. */
static int seal(const struct letter *letter)
{
	static uint8_t out[sizeof(letter->ciphertext) + 2];
	const struct ntru_ctx ctx = usual_ctx();

	memset(out, 0xa5, sizeof(out));

	const int len = ntru_encrypt(&ctx, &letter->key.public_key, reading, sizeof(reading),
				     out + 1, sizeof(out) - 2);

	if (out[0] != 0xa5 || out[sizeof(out) - 1] != 0xa5) {
		return 1;
	}
	return len < 0 ? len : memcmp(out + 1, letter->ciphertext, sizeof(out) - 2) != 0;
}

static int open_letter(const struct letter *letter)
{
	const struct ntru_ctx ctx = usual_ctx();
	uint8_t out[sizeof(reading)] = {0};
	const int len = ntru_decrypt(&ctx, &letter->key, letter->ciphertext,
				     sizeof(letter->ciphertext), out, sizeof(out));

	if (len < 0) {
		return out[0] == 0 ? len : 1;
	}
	return len != sizeof(out) || memcmp(out, reading, sizeof(out)) != 0;
}

/* How many loads it takes to open the letter. */
static uint32_t loads_for(const struct letter *letter)
{
	const uint32_t before = stats_of(ACCEL).key_loads;

	zassert_ok(open_letter(letter));
	return stats_of(ACCEL).key_loads - before;
}

ZTEST(accel, test_the_engine_is_used_if_the_id_shows_it)
{
	write_letter(&first, 1);
	for (int present = 1; present >= -1; present--) {
		const struct ntru_accel_stats before = stats_of(ACCEL);
		const uint32_t fallbacks = ntru_accel_fallbacks();

		force(&FAULTS[0], ID_OFFSET, present == 1 ? 0 : ENGINE_BIT, 0);
		zassert_ok(seal(&first));
		zassert_ok(open_letter(&first));
		zassert_equal(stats_of(ACCEL).operations - before.operations, present == 1 ? 2 : 0);
		zassert_equal(stats_of(ACCEL).products - before.products, present == 1 ? 0 : 3);
		zassert_equal(stats_of(ACCEL).faults, before.faults);
		zassert_equal(ntru_accel_fallbacks(), fallbacks);
	}
	zassert_equal(ntru_accel_key_keep(SMALL, &first.key), -ENOSYS);
}

ZTEST(accel, test_a_key_stays_only_if_it_is_kept)
{
	write_letter(&first, 1);
	write_letter(&second, 2);
	zassert_equal(loads_for(&first), 1);
	zassert_equal(HELD_SET, 0);

	zassert_ok(ntru_accel_key_keep(ACCEL, &first.key));
	zassert_equal(loads_for(&first), 0);
	zassert_ok(seal(&second));
	zassert_ok(solve(ACCEL, modes[BY_DMA].problem));
	zassert_equal(loads_for(&first), 0);
	zassert_equal(HELD_SET, ntru_set_info(NTRU_SET(NTRU_DEFAULT))->id);

	zassert_equal(loads_for(&second), 1);
	zassert_equal(HELD_SET, 0);
	zassert_equal(loads_for(&first), 1);
	zassert_equal(loads_for(&first), 0);

	zassert_ok(ntru_accel_key_keep(ACCEL, NULL));
	zassert_equal(HELD_SET, 0);
	zassert_equal(loads_for(&first), 1);
	zassert_equal(HELD_SET, 0);
	zassert_equal(ntru_accel_key_keep(ACCEL, &(struct ntru_private_key){0}), -EINVAL);
}

ZTEST(accel, test_a_kept_key_that_is_lost_or_replaced_is_not_relied_on)
{
	write_letter(&first, 1);
	zassert_ok(ntru_accel_key_keep(ACCEL, &first.key));
	FAULTS[0].reset_in_accesses = 1;
	zassert_equal(loads_for(&first), 1);

	write_letter(&first, 3);
	zassert_equal(loads_for(&first), 1);
	zassert_equal(HELD_SET, 0);
	zassert_ok(ntru_accel_key_keep(ACCEL, NULL));
}

ZTEST(accel, test_a_key_that_changed_after_its_import_is_refused)
{
	write_letter(&first, 1);
	memset(first.blob + sizeof(first.blob) - 4, 0xff, 4);
	zassert_equal(ntru_accel_key_keep(ACCEL, &first.key), -EIO);
	zassert_equal(HELD_SET, 0);
}

ZTEST(accel, test_a_rejection_takes_the_engine_as_long_as_a_message)
{
	write_letter(&first, 1);
	zassert_ok(open_letter(&first));

	const struct ntru_accel_stats valid = stats_of(ACCEL);

	first.ciphertext[100] ^= 1;
	zassert_equal(open_letter(&first), -EBADMSG);
	zassert_equal(stats_of(ACCEL).last_clocks, valid.last_clocks);
	zassert_equal(stats_of(ACCEL).operations, valid.operations + 1);
	zassert_equal(HELD_SET, 0);
}

/* This takes a minute, so the quick scenario leaves it to the other. */
#ifdef CONFIG_NTRU_ACCEL_FALLBACK

/* As in failures.c, but where the words of a field go by, only at every 37th step. */
static void at_steps(size_t counter, int (*operation)(const struct letter *letter))
{
	volatile uint32_t *countdown = (volatile uint32_t *)&FAULTS[0] + counter / 4;
	const uint32_t fallbacks = ntru_accel_fallbacks();
	uint32_t steps;

	*countdown = UINT16_MAX;
	zassert_ok(operation(&first));
	steps = UINT16_MAX - *countdown;

	for (uint32_t step = 1; step <= steps; step += step < 6 || step + 48 > steps ? 1 : 37) {
		k_busy_wait(20);
		*countdown = step;

		const int result = operation(&first);

		mend(&FAULTS[0]);
		zassert_ok(result, "step %u gave %d", step, result);
		zassert_ok(seal(&first), "after step %u", step);
		zassert_equal(HELD_SET, 0, "after step %u", step);
	}
	zassert_true(ntru_accel_fallbacks() > fallbacks);
}

ZTEST(accel, test_no_fault_gives_a_wrong_answer_or_leaves_a_key)
{
	write_letter(&first, 1);
	for (int i = 0; i < 2; i++) {
		int (*const operation)(const struct letter *) = i == 0 ? seal : open_letter;

		at_steps(offsetof(struct faults, reset_in_accesses), operation);
		at_steps(offsetof(struct faults, absent_in), operation);
		at_steps(offsetof(struct faults, drop_write_in), operation);
	}
}

#endif
