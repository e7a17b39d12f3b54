/* SPDX-License-Identifier: Apache-2.0 */

#include <string.h>

#include <zephyr/ztest.h>

#include <ntru/zephyr.h>

#include "flash.h"
#include "os/random/seed.h"

#define FILL 0x5A

/* The first bytes of each boot's stream. */
static uint8_t streams[8][16];
static size_t stream_count;

static bool flash_holds(const uint8_t *bytes, size_t len)
{
	for (size_t at = 0; at + len <= FLASH_SIZE; at++) {
		if (memcmp(&flash.cells[at], bytes, len) == 0) {
			return true;
		}
	}
	return false;
}

/* Boots, and checks that the stream is new or else that there is none. */
static int boot(void)
{
	static const uint8_t zeros[sizeof(streams[0])];
	uint8_t *stream = streams[stream_count];
	const int err = ntru_seed_start();

	memset(stream, 0xEE, sizeof(zeros));
	zassert_equal(ntru_random(NULL, stream, sizeof(zeros)), err);
	if (err != 0) {
		zassert_mem_equal(stream, zeros, sizeof(zeros));
	} else {
		for (size_t i = 0; i < stream_count; i++) {
			zassert_not_equal(memcmp(stream, streams[i], sizeof(zeros)), 0);
		}
		stream_count++;
	}
	power_cycle();
	return err;
}

static void fresh(void *fixture)
{
	new_chip();
	provision_seed(0, FILL);
	stream_count = 0;
}

ZTEST_SUITE(seed, NULL, NULL, fresh, NULL, NULL);

ZTEST(seed, test_each_boot_has_a_new_stream_and_erases_the_old_seed)
{
	uint8_t old[NTRU_SEED_SIZE];
	struct ntru_provision_seed record;

	for (uint32_t generation = 0; generation < 5; generation++) {
		zassert_ok(ntru_provision_seed_read(
			&record, &flash.cells[generation % 2 * PAGE_SIZE], PAGE_SIZE));
		zassert_equal(record.generation, generation);
		memcpy(old, record.seed, sizeof(old));

		zassert_ok(boot());
		zassert_false(flash_holds(old, sizeof(old)));
		zassert_false(flash_holds(streams[generation], sizeof(streams[0])));
	}
}

ZTEST(seed, test_the_stream_depends_on_the_seed)
{
	zassert_ok(boot());
	provision_seed(0, FILL + 1);
	zassert_ok(boot());
}

ZTEST(seed, test_a_new_seed_replaces_the_old_one_in_either_page)
{
	uint8_t record[NTRU_PROVISION_SEED_SIZE];
	uint8_t expected[sizeof(streams[0])];

	provision_seed(0, FILL + 1);
	memcpy(record, flash.cells, sizeof(record));
	zassert_ok(boot());
	memcpy(expected, streams[0], sizeof(expected));

	for (size_t boots = 1; boots <= 3; boots++) {
		fresh(NULL);
		while (stream_count < boots) {
			zassert_ok(boot());
		}
		/* A programmer rewrites the first page, and leaves the second. */
		memcpy(flash.cells, record, sizeof(record));
		zassert_ok(boot());
		zassert_mem_equal(streams[boots], expected, sizeof(expected));
	}
}

ZTEST(seed, test_requests_get_new_bytes_and_no_more_than_asked_for)
{
	uint8_t out[2][72];

	zassert_ok(ntru_seed_start());
	for (size_t len = 8; len < sizeof(out[0]); len++) {
		memset(out, 0xEE, sizeof(out));
		zassert_ok(ntru_random(NULL, out[0], len));
		zassert_ok(ntru_random(NULL, out[1], len));
		zassert_not_equal(memcmp(&out[0][len - 8], &out[1][len - 8], 8), 0);
		zassert_equal(out[0][len], 0xEE);
	}
	zassert_not_equal(memcmp(&out[0][0], &out[0][32], 32), 0);
}

/* Two cuts in a row, since the second meets what the first left. */
ZTEST(seed, test_power_cuts_at_every_pair_of_steps)
{
	zassert_ok(ntru_seed_start());

	const uint32_t steps = flash.steps;

	zassert_equal(steps, 2 + NTRU_PROVISION_SEED_SIZE / 2);
	for (uint32_t trial = 0; trial < steps * steps * TEARS; trial++) {
		const uint32_t cuts[] = {trial % steps, trial / steps % steps};

		fresh(NULL);
		zassert_ok(boot());
		ARRAY_FOR_EACH(cuts, i) {
			flash.cut_at = 1 + cuts[i];
			flash.tear = trial / (steps * steps);
			zassert_equal(boot(), -EIO, "trial %u", trial);
		}
		zassert_ok(boot(), "trial %u", trial);
		zassert_ok(boot(), "trial %u", trial);
	}
}

ZTEST(seed, test_no_seed_means_no_randomness)
{
	new_chip();
	zassert_equal(boot(), -ENOENT);
}

ZTEST(seed, test_a_damaged_seed_is_refused_and_kept)
{
	for (size_t at = 0; at < NTRU_PROVISION_SEED_SIZE; at++) {
		fresh(NULL);
		flash.cells[at] ^= 0x10;
		zassert_not_ok(boot(), "byte %zu", at);
		flash.cells[at] ^= 0x10;
		zassert_ok(boot(), "byte %zu", at);
	}
}

ZTEST(seed, test_worn_flash_gives_no_stream)
{
	flash.ignores_writes = true;
	zassert_equal(boot(), -EIO);
	flash.ignores_erases = true;
	zassert_equal(boot(), -EIO);
	flash.unreadable = true;
	zassert_equal(boot(), -EIO);
	zassert_ok(boot());
}

ZTEST(seed, test_the_generation_does_not_wrap)
{
	provision_seed(UINT32_MAX - 1, FILL);
	zassert_ok(boot());
	zassert_equal(boot(), -EOVERFLOW);
}
