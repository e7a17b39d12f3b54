/* SPDX-License-Identifier: Apache-2.0 */

/* The key store on tiny sectors and worn pages, and the secret in its spare page. */

#include <string.h>

#include <zephyr/ztest.h>

#include "os/storage/key_store.h"
#include "os/storage/layout.h"
#include "os/storage/spare_page.h"
#include "stores.h"

#define SECRET_SIZE 38

static struct ntru_key_store store;

static void fill(uint8_t *bytes, size_t len, uint32_t seed)
{
	for (size_t i = 0; i < len; i++) {
		seed = seed * 1664525 + 1013904223;
		bytes[i] = (uint8_t)(seed >> 24);
	}
}

static bool holds(uint32_t seed)
{
	uint8_t bytes[16];

	fill(bytes, sizeof(bytes), seed);
	for (size_t at = 0; at + sizeof(bytes) <= store.pages * store.page_size; at++) {
		if (memcmp(store.memory + at, bytes, sizeof(bytes)) == 0) {
			return true;
		}
	}
	return false;
}

static int add(enum ntru_record_kind kind, uint32_t number)
{
	uint8_t key[600];

	fill(key, sizeof(key), 100000 * kind + number);
	return ntru_stored_add(&store, kind, number, &(struct ntru_span){key, sizeof(key)}, 1);
}

static int save(uint32_t seed)
{
	uint8_t secret[SECRET_SIZE];

	fill(secret, sizeof(secret), seed);
	return ntru_spare_save(&store, secret, sizeof(secret));
}

static bool loads(uint32_t seed)
{
	uint8_t secret[SECRET_SIZE];
	uint8_t found[SECRET_SIZE];

	fill(secret, sizeof(secret), seed);
	return ntru_spare_load(&store, found, sizeof(found)) == SECRET_SIZE &&
	       memcmp(found, secret, sizeof(secret)) == 0;
}

static void open_failing(void)
{
	new_chip();
	zassert_ok(OPEN(&store, node_partition));
	zassert_ok(add(RECORD_NODE_KEY, 7));
}

/* Sectors of 128 bytes that erase to zero, and may be written twice. */
static void open_tiny(void)
{
	const struct flash_area *area;

	zassert_ok(flash_area_open(PARTITION_ID(tiny_partition), &area));
	zassert_ok(flash_area_flatten(area, 0, area->fa_size));
	zassert_ok(ntru_key_store_open(&store, area->fa_id, NTRU_MAPPED(tiny_partition)));
	zassert_ok(add(RECORD_NODE_KEY, 7));
}

ZTEST(pages, test_tiny_sectors_make_up_pages)
{
	struct ntru_stored found;

	open_tiny();
	zassert_ok(add(RECORD_ENROLMENT, 1));
	zassert_ok(add(RECORD_ENROLMENT, 2));
	zassert_equal(add(RECORD_ENROLMENT, 3), -ENOSPC);
	zassert_true(ntru_stored_find(&store, RECORD_ENROLMENT, 1, &found));
	zassert_ok(ntru_stored_erase(&store, &found));
	zassert_false(holds(100000 * RECORD_ENROLMENT + 1));
	zassert_true(ntru_stored_find(&store, RECORD_ENROLMENT, 2, &found));
}

ZTEST(pages, test_a_worn_page_is_skipped_and_never_called_erased)
{
	struct ntru_stored found;

	open_failing();
	flash.worn_page = store.memory + store.page_size;
	zassert_ok(add(RECORD_ENROLMENT, 1));
	zassert_true(ntru_stored_find(&store, RECORD_ENROLMENT, 1, &found));
	zassert_equal(found.record, store.memory + 2 * store.page_size);
	flash.worn_page = found.record;
	zassert_equal(ntru_stored_erase(&store, &found), -EIO);
}

ZTEST(pages, test_a_replaced_secret_is_gone_at_once_and_costs_no_key)
{
	void (*const stores[])(void) = {open_failing, open_tiny};
	struct ntru_stored found;

	ARRAY_FOR_EACH(stores, i) {
		stores[i]();
		for (uint32_t seed = 1; seed < 100; seed++) {
			/* As ntru_node_keys_set_gateway() does. */
			if (seed % 25 == 0) {
				zassert_ok(
					ntru_stored_erase_older(&store, RECORD_GATEWAY_PUBLIC_KEY));
				zassert_ok(add(RECORD_GATEWAY_PUBLIC_KEY, seed));
			}
			zassert_ok(save(seed));
			zassert_true(loads(seed) && !holds(seed - 1));
		}
		zassert_ok(ntru_spare_save(&store, NULL, 0));
		zassert_true(!holds(99) && ntru_spare_load(&store, NULL, 0) == -ENOENT);
		zassert_true(ntru_stored_find(&store, RECORD_NODE_KEY, 7, &found));
		zassert_true(ntru_stored_find(&store, RECORD_GATEWAY_PUBLIC_KEY, 75, &found));
		zassert_equal(ntru_key_store_damaged(&store), 0);
	}
}

ZTEST(pages, test_a_power_cut_never_brings_back_a_secret_that_was_replaced)
{
	for (uint32_t step = 0; step < 17 * TEARS; step++) {
		open_failing();
		zassert_ok(save(1));
		flash.cut_at = flash.steps + 1 + step / TEARS;
		flash.tear = step % TEARS;
		zassert_equal(save(2), -EIO);
		power_cycle();
		zassert_ok(save(3));
		zassert_true(loads(3) && !holds(1) && !holds(2));
	}
}

ZTEST(pages, test_the_secret_leaves_the_page_half_of_its_life)
{
	open_failing();
	for (uint32_t seed = 0; seed < 5100; seed++) {
		zassert_equal(save(seed), seed < 5000 ? 0 : -ENOSPC);
	}
	zassert_true(flash.erases <= 5002 && !holds(4999));
	zassert_ok(add(RECORD_GATEWAY_PUBLIC_KEY, 1));
}

ZTEST_SUITE(pages, NULL, NULL, NULL, NULL, NULL);
