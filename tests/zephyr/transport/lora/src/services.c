/* SPDX-License-Identifier: Apache-2.0 */

/* <ntru/gateway.h> serves <ntru/node.h> and nine more. Neither can be stopped, so this runs last.
 */

#include <zephyr/settings/settings.h>
#include <zephyr/sys/byteorder.h>

#include <ntru/keys.h>
#include <ntru/node.h>
#include <ntru/zephyr.h>

#include "os/service/node_store.h"
#include "os/storage/layout.h"
#include "os/transport/lora/duty.h"
#include "stations.h"
#include "store/record.h"

static struct ntru_keyring ring;
static uint8_t blob[NTRU_PUBLIC_KEY_SIZE_MAX];

/* A program that has a node's ntru_partition may have no ntru_keys_partition. */
int ntru_key_store_open_default(struct ntru_key_store *store)
{
	return ntru_key_store_open(store, PARTITION_ID(gateway_partition),
				   NTRU_MAPPED(gateway_partition));
}

static size_t export(const struct ntru_public_key *key)
{
	const int len = ntru_public_key_export(key, NTRU_FORMAT_BLOB, blob, sizeof(blob));

	zassert_true(len > 0);
	return len;
}

static void enrol(const struct ntru_link_identity *identity, const struct ntru_private_key *key)
{
	zassert_ok(ntru_keyring_enrol(&ring, identity->node, identity->secret, blob,
				      export(&key->public_key)));
}

static size_t wrap(uint8_t *record, enum ntru_record_kind kind, size_t len)
{
	ntru_record_begin(record, kind, len);
	ntru_crc32_put(record + RECORD_BODY + len, ntru_crc32(0, record, RECORD_BODY + len));
	return len + RECORD_ENVELOPE;
}

static void provision(const uint8_t *secret)
{
	static uint8_t image[2048];
	uint8_t *body = image + 2 * RECORD_BODY;
	const size_t key_len = export(&ring.keys[0].public_key);
	const struct flash_area *area;

	sys_put_be32(ENDS_NODE, body);
	memcpy(body + 4, secret, NTRU_LINK_SECRET_SIZE);
	memcpy(body + 4 + NTRU_LINK_SECRET_SIZE, blob, key_len);

	const size_t len =
		wrap(image + RECORD_BODY, RECORD_NODE, 4 + NTRU_LINK_SECRET_SIZE + key_len);

	zassert_ok(flash_area_open(PARTITION_ID(ntru_partition), &area));
	zassert_ok(flash_area_write(area, 0, image, wrap(image, RECORD_IMAGE, len)));
}

static void erase(uint8_t partition)
{
	const struct flash_area *area;

	zassert_ok(flash_area_open(partition, &area));
	zassert_ok(flash_area_erase(area, 0, area->fa_size));
}

static int take_reading(void *user, const struct ntru_gateway_reading *reading)
{
	return ends_output(reading);
}

static void run_gateway(void *a, void *b, void *c)
{
	static const struct ntru_gateway_config config = {.reading = take_reading};

	zassert_ok(ntru_gateway_run(&config));
}

/* NOLINTNEXTLINE(misc-misplaced-const): in Zephyr's macro. */
K_THREAD_DEFINE(gateway, 4096, run_gateway, NULL, NULL, NULL, 1, 0, SYS_FOREVER_MS);

static void run_node(int64_t ms)
{
	for (const int64_t end = ends_now() + ms; ends_now() < end;) {
		struct ntru_value values[2];

		if (tally_measure(tallies, values)) {
			zassert_ok(ntru_node_send(values, 2));
		}
		ntru_node_sleep(K_TIMEOUT_ABS_MS(MIN(end, tallies->next_at)));
	}
}

static int note_length(const char *rest, size_t len, settings_read_cb read, void *from, void *user)
{
	*(size_t *)user = len;
	return 0;
}

ZTEST(lora_services, test_ten_nodes_each_deliver_a_reading_every_ten_minutes)
{
	static uint8_t secrets[ENDS_NODES][NTRU_LINK_SECRET_SIZE];
	size_t stored = 0;

	erase(PARTITION_ID(ntru_partition));
	erase(PARTITION_ID(gateway_partition));
	erase(PARTITION_ID(storage_partition));
	stations_begin(7, 10 * MINUTE);
	zassert_ok(ends_ctx.random(ends_ctx.random_user, secrets[0], sizeof(secrets)));
	zassert_ok(ntru_key_store_open_default(&ring.store));
	zassert_ok(ntru_keyring_load(&ring, &ends_ctx));
	zassert_ok(ntru_keyring_add(&ring, NTRU_SET(EES743EP1)));
	provision(secrets[0]);
	zassert_ok(ntru_node_start(NULL));
	enrol(&ntru_node_keys.identity, &ntru_node_keys.key);
	for (size_t i = 1; i < ENDS_NODES; i++) {
		ends_nodes[i].flash.identity.gateway = ring.keys[0].public_key;
		ends_nodes[i].flash.identity.secret = secrets[i];
		station_boot(i);
		station_stop(i);
		enrol(&ends_nodes[i].flash.identity, ends_nodes[i].ram.session.key);
	}
	k_thread_start(gateway);

	run_node(MINUTE);
	zassert_equal(tallies[0].arrived, 1);
	zassert_true(radio_accounts(radios[0]).sent_us < ALLOWANCE_US / 2);

	const int64_t listened_ms = radio_accounts(radios[0]).listened_ms;

	run_node(HOUR);
	zassert_true(radio_accounts(radios[0]).listened_ms - listened_ms < 6 * 500);

	for (size_t i = 1; i < ENDS_NODES; i++) {
		tallies[i].next_at = ends_now() + i * 7000;
		station_boot(i);
	}
	run_node(12 * HOUR);
	ARRAY_FOR_EACH(tallies, i) {
		zassert_true(tallies[i].arrived > 0, "node %zu has not joined", i);
		tallies[i].slowest_ms = 0;
	}

	const int64_t sent_us = radio_accounts(radios[GATEWAY]).sent_us;

	run_node(4 * HOUR + 5 * MINUTE);
	ARRAY_FOR_EACH(tallies, i) {
		zassert_equal(tallies[i].arrived, tallies[i].taken);
		zassert_true(tallies[i].slowest_ms < MINUTE);
	}
	TC_PRINT("the gateway sent %d ms an hour, and %d in its worst\n",
		 (int)((radio_accounts(radios[GATEWAY]).sent_us - sent_us) / 4000),
		 (int)(radio_accounts(radios[GATEWAY]).worst_hour_us / 1000));
	assert_all_kept_their_allowance();

	zassert_equal(ntru_node_flash_load(NULL, NTRU_KEPT_LINK, blob, sizeof(blob)),
		      DUTY_RECORD_SIZE);

	/* The node has used air time in this hour, and will be off for longer than that. */
	static const uint8_t unused[2 * DUTY_PERIODS];

	zassert_true(memcmp(blob + 2, unused, sizeof(unused)) != 0);
	zassert_ok(ntru_node_finish(K_MINUTES(1)));
	zassert_equal(ntru_node_flash_load(NULL, NTRU_KEPT_LINK, blob, sizeof(blob)),
		      DUTY_RECORD_SIZE);
	zassert_mem_equal(blob + 2, unused, sizeof(unused));
	zassert_ok(settings_load_subtree_direct("ntru/lora", note_length, &stored));
	zassert_equal(stored, DUTY_RECORD_SIZE);
}

ZTEST_SUITE(lora_services, NULL, NULL, NULL, NULL, NULL);
