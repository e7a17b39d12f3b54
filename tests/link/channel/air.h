/* SPDX-License-Identifier: Apache-2.0 */

/* A medium in memory, with a clock of its own, that loses, repeats and reorders packets. */

#ifndef TESTS_TRANSPORT_AIR_H_
#define TESTS_TRANSPORT_AIR_H_

#include "unit.h"

#include <ntru/fragment.h>

#define AIR_STATIONS   4
#define AIR_PACKET_MAX 1500
#define AIR_INBOX      512

struct packet {
	size_t len;
	uint8_t from;
	uint8_t bytes[AIR_PACKET_MAX];
};

/* Station 0 is the gateway, and is where packets go that have no address. */
struct station {
	struct ntru_transport transport;
	struct packet *inbox[AIR_INBOX];
	size_t waiting;
	uint8_t *held; /* the last packet, in memory of its exact size */
};

struct air {
	struct prng prng;
	uint64_t now;
	unsigned int loss, repeats, reorders; /* per cent */
	/* Sees each packet first, and returns whether to lose it. */
	bool (*watch)(const struct packet *packet);
	uint32_t sent, lost;
	struct station stations[AIR_STATIONS];
};

extern struct air air;

/* Starts afresh, with no faults. */
void air_start(size_t mtu, uint64_t seed);

/* Puts a packet in an inbox, past all faults. */
void air_put(unsigned int to, const struct packet *packet);

/* Empties an inbox. */
void air_flush(unsigned int station);

uint32_t air_now(void *user);

#endif /* TESTS_TRANSPORT_AIR_H_ */
