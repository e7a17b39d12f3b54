/* SPDX-License-Identifier: Apache-2.0 */

/* A controller that lets the host hear its own advertising, and connect to itself. */

#ifndef TESTS_TRANSPORT_BLE_CONTROLLER_H_
#define TESTS_TRANSPORT_BLE_CONTROLLER_H_

#include <stdbool.h>
#include <stdint.h>

extern struct air {
	/* For the test to set. */
	uint16_t att_mtu;  /* each side hears that the other takes no more */
	uint32_t cut_in;   /* if n, the nth ACL packet from now is lost, with its connection */
	bool out_of_range; /* the node's advertising is not heard */
	bool stalled;      /* packets are neither passed on nor reported as sent */
	uint32_t mute;     /* if not 0, a node with this id advertises, and answers nothing */
	bool mute_twin;    /* and so does a second, from another address */

	/* For the test to read. */
	bool advertising;
	uint8_t advertised[31];
	uint8_t advertised_len;
	uint32_t links;    /* connections made to the real node */
	uint32_t to_mute;  /* and to the mute ones */
	uint16_t latency;  /* of the present one */
	uint16_t longest;  /* ATT PDU */
	uint32_t hang_ups; /* asked for by the host */
} air;

/* The connection between the node and the gateway times out. */
void air_cut(void);

/* A central connects to the node, which must be advertising, and then does nothing. */
void air_add_stranger(void);

#endif /* TESTS_TRANSPORT_BLE_CONTROLLER_H_ */
