/* SPDX-License-Identifier: Apache-2.0 */

#include "air.h"

struct air air;

static bool chance(unsigned int per_cent)
{
	return prng_below(&air.prng, 100) < per_cent;
}

void air_put(unsigned int to, const struct packet *packet)
{
	struct station *station = &air.stations[to];

	assert_true(station->waiting < AIR_INBOX);
	station->inbox[station->waiting] = malloc(sizeof(*packet));
	*station->inbox[station->waiting++] = *packet;
}

static int send(struct ntru_transport *transport, const struct ntru_address *to,
		const uint8_t *bytes, size_t len)
{
	struct packet packet = {.len = len,
				.from = (uint8_t)((struct station *)transport - air.stations)};

	assert_in_range(len, 1, transport->mtu);
	memcpy(packet.bytes, bytes, len);
	air.sent++;
	if ((air.watch != NULL && air.watch(&packet)) || chance(air.loss)) {
		air.lost++;
		return 0;
	}
	for (int copies = chance(air.repeats) ? 2 : 1; copies > 0; copies--) {
		air_put(to->len == 0 ? 0 : to->bytes[0], &packet);
	}
	return 0;
}

static int receive(struct ntru_transport *transport, struct ntru_address *from, uint8_t **bytes,
		   uint32_t timeout_ms)
{
	struct station *station = (struct station *)transport;

	if (station->waiting == 0) {
		assert_int_not_equal(timeout_ms, NTRU_FOREVER);
		air.now += timeout_ms;
		return -EAGAIN;
	}

	size_t place = chance(air.reorders) ? prng_below(&air.prng, (uint32_t)station->waiting) : 0;
	struct packet *packet = station->inbox[place];
	const size_t len = packet->len;

	for (station->waiting--; place < station->waiting; place++) {
		station->inbox[place] = station->inbox[place + 1];
	}
	free(station->held);
	station->held = malloc(len);
	*bytes = memcpy(station->held, packet->bytes, len);
	*from = (struct ntru_address){1, {packet->from}};
	free(packet);
	return (int)len;
}

void air_flush(unsigned int station)
{
	while (air.stations[station].waiting > 0) {
		free(air.stations[station].inbox[--air.stations[station].waiting]);
	}
}

void air_start(size_t mtu, uint64_t seed)
{
	for (unsigned int i = 0; i < AIR_STATIONS; i++) {
		air_flush(i);
		free(air.stations[i].held);
	}
	/* The channels' 32-bit clock wraps a second into each test. */
	air = (struct air){.prng = {seed}, .now = UINT32_MAX - 1000};
	for (unsigned int i = 0; i < AIR_STATIONS; i++) {
		air.stations[i].transport =
			(struct ntru_transport){.mtu = mtu, .send = send, .receive = receive};
	}
}

uint32_t air_now(void *user)
{
	(void)user;
	return (uint32_t)air.now;
}
