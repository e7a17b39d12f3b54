/* SPDX-License-Identifier: Apache-2.0 */

#include "exchange.h"

#include <ntru/queue_flash.h>
#include <ntru_compat/flash_map.h>

#define READINGS 5

static uint32_t boot;
static uint8_t arrived;

int64_t ends_now(void)
{
	return k_uptime_get();
}

int ends_output(const struct ntru_gateway_reading *reading)
{
	const int64_t sequence = ends_number(reading, "seq");

	zassert_equal(ends_number(reading, "boot"), boot);
	zassert_equal(ends_number(reading, "value"), 100 + sequence);
	zassert_true(sequence <= arrived);
	arrived = MAX(arrived, sequence + 1);
	return 0;
}

__weak void exchange_step(void)
{
	node_step(1);
	gateway_step(1);
}

void assert_carries_a_session(struct ntru_transport *node, struct ntru_transport *gateway)
{
	const int64_t deadline = k_uptime_get() + 60000;
	struct ntru_queue_status status;

	zassert_ok(ends_enrol(NTRU_SET(EES443EP1), ++boot));
	zassert_ok(ntru_queue_open(&ends_node->queue, PARTITION_ID(ntru_queue_partition), ENDS_NODE,
				   boot, 1));
	node_boot(node);
	for (int i = 0; i < READINGS; i++) {
		const struct ntru_value value = NTRU_NUMBER("value", NULL, 100 + i);

		zassert_ok(ntru_node_core_send(&ends_node->ram.service, &value, 1));
	}
	arrived = 0;
	gateway_boot(gateway);
	gateway_command();

	do {
		zassert_true(k_uptime_get() < deadline, "%u readings arrived", arrived);
		exchange_step();
		zassert_ok(ntru_queue_status(&ends_node->queue, &status));
	} while (status.waiting > 0 || ends.commands == 0);

	zassert_equal(arrived, READINGS);
	zassert_equal(ends.sessions, 1);
	zassert_equal(ends_node->ram.channel.stats.fragments_sent > 0,
		      node->mtu < NTRU_SESSION_HELLO_SIZE(EES443EP1));
}

void assert_times_out(struct ntru_transport *transport)
{
	const int64_t start = k_uptime_get();
	struct ntru_address from = {0};
	uint8_t *packet;

	zassert_equal(transport->receive(transport, &from, &packet, 0), -EAGAIN);
	zassert_equal(k_uptime_get(), start);
	zassert_equal(transport->receive(transport, &from, &packet, 50), -EAGAIN);
	zassert_between_inclusive(k_uptime_get() - start, 50, 55);
}
