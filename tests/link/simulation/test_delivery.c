/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A node takes a reading a minute, over air that loses 30 % of its packets each way. Both ends
 * reset at random, the node also in the middle of flash writes and erases, and the gateway also
 * between its output and its acknowledgement. Twice the gateway is away for longer than the queue
 * lasts. Each reading is a serial number, by which the test knows the truth.
 */

#include "../../core/queue/nor.h"
#include "../channel/air.h"
#include "ends.h"

#define READINGS    10000
#define SERIALS     (READINGS + 500)
#define BOOTS       1000
#define INTERVAL_MS 60000

static struct nor nor;

static struct {
	struct prng prng;
	uint32_t serials, stored, torn;
	uint32_t node_resets, gateway_resets, power_cuts, outputs_cut;
	bool calm, gateway_dying;
	struct {
		int64_t taken;
		bool stored, arrived;
	} readings[SERIALS];
} truth;

/* What a host behind the gateway knows, from the output alone. */
static struct {
	uint8_t seen[BOOTS][(SERIALS + 7) / 8];
	uint32_t readings, duplicates, dropped, of_unknown_age;
} host;

static bool one_in(uint32_t count)
{
	return !truth.calm && prng_below(&truth.prng, count) == 0;
}

int64_t ends_now(void)
{
	return (int64_t)air.now;
}

int ends_output(const struct ntru_gateway_reading *reading)
{
	const uint32_t serial = (uint32_t)ends_number(reading, "serial");
	const int64_t dropped = ends_number(reading, "dropped");
	const struct ntru_reading *found = &(struct ntru_reading){
		.boot = (uint32_t)ends_number(reading, "boot"),
		.sequence = (uint32_t)ends_number(reading, "seq"),
		.age_ms = (uint32_t)ends_number(reading, "age"),
		.dropped = dropped < 0 ? 0 : (uint32_t)dropped,
	};

	assert_int_equal(reading->node, ENDS_NODE);
	assert_true(serial < truth.serials && found->boot < BOOTS && found->sequence < SERIALS);

	uint8_t *seen = &host.seen[found->boot][found->sequence / 8];
	const uint8_t bit = (uint8_t)(1 << found->sequence % 8);
	const bool duplicate = (*seen & bit) != 0;

	*seen |= bit;
	host.duplicates += duplicate;
	host.readings += !duplicate;
	host.dropped = found->dropped > host.dropped ? found->dropped : host.dropped;

	/* Every duplicate is recognised, and nothing else is taken for one. */
	assert_int_equal(duplicate, truth.readings[serial].arrived);
	truth.readings[serial].arrived = true;

	if (found->age_ms == NTRU_AGE_UNKNOWN) {
		assert_true(found->boot < ends_node->queue.boot);
		host.of_unknown_age += !duplicate;
	} else {
		/* It falls short by the time on the way, and fragments are offered for a minute. */
		assert_in_range(ends_now() - truth.readings[serial].taken, found->age_ms,
				found->age_ms + 2 * INTERVAL_MS);
	}
	truth.gateway_dying = one_in(500);
	truth.outputs_cut += truth.gateway_dying;
	return truth.gateway_dying ? -EIO : 0;
}

static bool from_the_dead(const struct packet *packet)
{
	return packet->from == 0 ? truth.gateway_dying : nor.off;
}

static void reset_node(void)
{
	truth.node_resets++;
	truth.power_cuts += nor.off;
	nor.off = false;
	nor.cut_at = nor.steps + 1 + prng_below(&truth.prng, 4000);
	nor.tear = prng_below(&truth.prng, TEARS);
	ends_node->queue = (struct ntru_queue){
		.flash = nor.flash, .node = ENDS_NODE, .boot = ends_node->queue.boot + 1};
	node_boot(&air.stations[1].transport);
}

static void reset_gateway(void)
{
	truth.gateway_resets++;
	truth.gateway_dying = false;
	gateway_boot(&air.stations[0].transport);
}

static void take_reading(void)
{
	const uint32_t serial = truth.serials++;
	const struct ntru_value value = NTRU_NUMBER("serial", NULL, serial);

	assert_true(serial < SERIALS);
	truth.readings[serial].taken = ends_now();
	if (ntru_node_core_send(&ends_node->ram.service, &value, 1) == 0) {
		truth.readings[serial].stored = true;
		truth.stored++;
	} else {
		assert_true(nor.off);
		truth.torn++;
		reset_node();
	}
}

static bool gateway_is_away(void)
{
	return truth.stored % 4000 >= 3000 && truth.stored % 4000 < 3600;
}

/* `rarity` is the steps between resets of an end, each of which moves at most one packet. */
static void pass_a_minute(uint32_t rarity)
{
	for (const uint64_t end = air.now + INTERVAL_MS; air.now < end;) {
		uint64_t wait = node_step(0);

		if (nor.off || one_in(rarity)) {
			reset_node();
			wait = 0;
		}
		if (gateway_is_away()) {
			air_flush(0);
		}
		gateway_step(0);
		if (truth.gateway_dying || one_in(rarity)) {
			reset_gateway();
		}
		if (air.stations[0].waiting + air.stations[1].waiting > 0) {
			wait = 0;
		} else if (wait > 250 && (ntru_channel_sending(&ends_node->ram.channel) ||
					  ntru_channel_sending(&gateway_channel))) {
			wait = 250;
		}
		air.now = air.now + wait + 1 < end ? air.now + wait + 1 : end;
	}
}

static void simulate(size_t mtu, uint32_t rarity, uint64_t seed)
{
	struct ntru_queue_status status;

	memset(&truth, 0, sizeof(truth));
	memset(&host, 0, sizeof(host));
	truth.prng.state = seed;
	air_start(mtu, seed + 1000);
	air.loss = 30;
	air.repeats = air.reorders = 5;
	air.watch = from_the_dead;
	nor_start(&nor, 2048, 7, 2, 0xff);
	assert_int_equal(ends_enrol(NTRU_SET(EES443EP1), seed + 2000), 0);
	ends_node->queue.boot = 0;
	reset_node();
	reset_gateway();

	while (truth.stored < READINGS) {
		take_reading();
		if (truth.serials % 100 == 0) {
			gateway_command();
		}
		pass_a_minute(rarity);
	}

	/* The resets stop and the loss goes on, until the queue is empty. */
	truth.calm = true;
	nor.cut_at = 0;
	for (int minutes = 0;; minutes++) {
		assert_int_equal(ntru_queue_status(&ends_node->queue, &status), 0);
		if (status.waiting == 0) {
			break;
		}
		assert_true(minutes < 600);
		pass_a_minute(rarity);
	}

	uint32_t missing = 0;

	for (uint32_t serial = 0; serial < truth.serials; serial++) {
		if (truth.readings[serial].stored && !truth.readings[serial].arrived) {
			missing++;
			/* Only the gateway's long absences may cost a reading. */
			assert_in_range(serial % 4000, 2900, 3400);
		}
	}
	print_message("MTU %zu, seed %u: %u arrived, %u did not, %u counted as dropped, %u "
		      "duplicates, %u of unknown age; %u node resets (%u in flash, %u in a push), "
		      "%u gateway resets, %u sessions, %u commands, %u of %u packets lost\n",
		      mtu, (unsigned int)seed, READINGS - missing, missing, host.dropped,
		      host.duplicates, host.of_unknown_age, truth.node_resets - 1, truth.power_cuts,
		      truth.torn, truth.gateway_resets - 1, ends.sessions, ends.commands, air.lost,
		      air.sent);

	/*
	 * The host's count covers every missing reading. It may also hold the trace of a write that
	 * was cut, and for each absence one batch that arrived but was never acknowledged.
	 */
	assert_in_range(host.dropped, missing, missing + truth.power_cuts + 2 * BATCH_READINGS_MAX);
	assert_in_range(host.readings, READINGS - missing, READINGS - missing + truth.torn);

	/* The run did meet what it is about. */
	assert_true(missing > 0 && host.duplicates > 0 && host.of_unknown_age > 0);
	assert_true(truth.node_resets > 50 && truth.gateway_resets > 50);
	assert_true(truth.torn > 0 && truth.outputs_cut > 0 && ends.commands > 50);
	assert_in_range(100 * (uint64_t)air.lost / air.sent, 29, 31);
}

TEST(ten_thousand_readings_in_whole_messages)
{
	simulate(AIR_PACKET_MAX, 600, 1);
}

TEST(ten_thousand_readings_in_packets_of_20_bytes)
{
	simulate(20, 5000, 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(ten_thousand_readings_in_whole_messages),
		cmocka_unit_test(ten_thousand_readings_in_packets_of_20_bytes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
