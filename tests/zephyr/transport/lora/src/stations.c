/* SPDX-License-Identifier: Apache-2.0 */

#include "stations.h"

#include "os/transport/lora/lora.h"

#define PAGES     8
#define PAGE_SIZE 4096

struct tally tallies[ENDS_NODES];

static K_THREAD_STACK_ARRAY_DEFINE(stacks, GATEWAY + 1, 2048);
static struct station {
	struct ntru_lora lora;
	struct k_thread thread;
	bool runs;
	bool has_record;
	uint8_t record[DUTY_RECORD_SIZE];
	uint8_t flash[PAGES * PAGE_SIZE];
} stations[GATEWAY + 1];

int64_t ends_now(void)
{
	return k_uptime_get();
}

int ends_output(const struct ntru_gateway_reading *reading)
{
	struct tally *tally = &tallies[reading->node - ENDS_NODE];
	const int64_t serial = ends_number(reading, "temperature");

	zassert_between_inclusive(serial, 0, tally->arrived);
	if (serial == tally->arrived) {
		tally->slowest_ms = MAX(tally->slowest_ms, ends_now() - tally->taken_at[serial]);
		tally->arrived++;
	}
	return 0;
}

bool tally_measure(struct tally *tally, struct ntru_value values[2])
{
	if (ends_now() < tally->next_at) {
		return false;
	}
	values[0] = (struct ntru_value)NTRU_FIXED("temperature", "Cel", tally->taken, -2);
	values[1] = (struct ntru_value)NTRU_FIXED("humidity", "%RH", 3000 + tally->taken * 79, -2);
	zassert_true(tally->taken < ARRAY_SIZE(tally->taken_at));
	tally->taken_at[tally->taken++] = ends_now();
	tally->next_at += tally->interval_ms;
	return true;
}

static int read_flash(const void *flash, uint32_t offset, uint8_t *data, size_t len)
{
	memcpy(data, (const uint8_t *)flash + offset, len);
	return 0;
}

static int write_flash(const void *flash, uint32_t offset, const uint8_t *data, size_t len)
{
	memcpy((uint8_t *)flash + offset, data, len);
	return 0;
}

static int erase_flash(const void *flash, uint32_t offset, uint32_t len)
{
	memset((uint8_t *)flash + offset, 0, len);
	return 0;
}

static int load(void *user, uint8_t record[DUTY_RECORD_SIZE])
{
	const struct station *station = user;

	memcpy(record, station->record, DUTY_RECORD_SIZE);
	return station->has_record ? DUTY_RECORD_SIZE : -ENOENT;
}

static int save(void *user, const uint8_t record[DUTY_RECORD_SIZE])
{
	struct station *station = user;

	memcpy(station->record, record, DUTY_RECORD_SIZE);
	station->has_record = true;
	return 0;
}

static uint32_t due_ms(void *user)
{
	return ntru_node_core_listen_ms(&ends_nodes[(struct station *)user - stations].ram.service);
}

static void run_node(void *service, void *user, void *c)
{
	struct tally *tally = user;

	for (;;) {
		struct ntru_value values[2];
		uint32_t wait_ms;

		if (tally_measure(tally, values)) {
			zassert_ok(ntru_node_core_send(service, values, 2));
		}
		zassert_ok(ntru_node_core_poll(service, &wait_ms));

		const int result = ntru_node_core_receive(
			service, CLAMP(tally->next_at - ends_now(), 0, wait_ms));

		zassert_true(result > 0 || result == -EAGAIN, "error %d", result);
	}
}

static void run_gateway(void *a, void *b, void *c)
{
	for (;;) {
		gateway_step(NTRU_FOREVER);
	}
}

void station_stop(size_t i)
{
	if (stations[i].runs) {
		k_thread_abort(&stations[i].thread);
		radio_reset(radios[i]);
		ntru_lora_close(&stations[i].lora);
		stations[i].runs = false;
	}
}

void station_leave(size_t i, int64_t then)
{
	station_stop(i);
	ntru_lora_leave(&stations[i].lora, then);
}

void station_boot(size_t i)
{
	struct station *station = &stations[i];
	struct ntru_lora *lora = &station->lora;

	station_stop(i);
	*lora = (struct ntru_lora){.radio = radios[i],
				   .due_ms = i == GATEWAY ? NULL : due_ms,
				   .access.duty = {.load = load, .save = save, .user = station}};
	if (i == GATEWAY) {
		gateway_boot(&lora->transport);
		gateway_channel.reassembly_count = 1;
		gateway_channel.dispatch_count = 2;
		zassert_ok(ntru_lora_open(lora, &gateway_channel));
	} else {
		ends_node = &ends_nodes[i];
		ends_node->queue = (struct ntru_queue){
			.flash = {read_flash, write_flash, erase_flash, station->flash, PAGE_SIZE,
				  PAGES, 1, 0},
			.node = ENDS_NODE + i,
			.boot = ends_node->queue.boot + 1,
		};
		node_boot(&lora->transport);
		zassert_ok(ntru_lora_open(lora, &ends_node->ram.channel));
		/* Once more, now that the transport has its timers. */
		ntru_node_core_init(&ends_node->ram.service);
	}
	k_thread_create(&station->thread, stacks[i], K_THREAD_STACK_SIZEOF(stacks[i]),
			i == GATEWAY ? run_gateway : run_node, &ends_node->ram.service, tallies + i,
			NULL, K_PRIO_COOP(4), 0, K_NO_WAIT);
	station->runs = true;
}

void stations_begin(uint64_t seed, int64_t interval_ms)
{
	ARRAY_FOR_EACH(stations, i) {
		station_stop(i);
	}
	memset(stations, 0, sizeof(stations));
	ARRAY_FOR_EACH(tallies, i) {
		tallies[i] = (struct tally){.interval_ms = interval_ms, .next_at = ends_now()};
		ends_nodes[i].queue.boot = 0;
	}
	radio_begin(seed);
	zassert_ok(ends_enrol(NTRU_SET(EES743EP1), seed));
}

void assert_all_kept_their_allowance(void)
{
	ARRAY_FOR_EACH(radios, i) {
		zassert_true(radio_accounts(radios[i]).worst_hour_us <= ALLOWANCE_US, "radio %zu",
			     i);
	}
}

int64_t run_until_joined(size_t nodes, int64_t most_ms)
{
	const int64_t start = ends_now();

	for (size_t i = 0; i < nodes; i++) {
		while (tallies[i].arrived == 0) {
			zassert_true(ends_now() - start < most_ms, "node %zu has not joined", i);
			k_msleep(most_ms / 120);
		}
	}
	return ends_now() - start;
}
