/* SPDX-License-Identifier: Apache-2.0 */

/* One node and its gateway, with storage and back ends that count their calls and can fail. */

#ifndef TESTS_LINK_RIG_H_
#define TESTS_LINK_RIG_H_

#include "unit.h"

#include <stdbool.h>

#include <ntru/engine.h>
#include <ntru/link.h>

#define RIG_SET     NTRU_SET(EES443EP1)
#define RIG_NODE    0x01020304
#define RIG_PAYLOAD 24

/* Call number `fail_at`, counting from 1, fails. */
struct fault {
	unsigned int calls;
	unsigned int fail_at;
};

struct rig {
	struct prng prng;
	struct ntru_workspace workspace;
	struct ntru_engine engine;
	struct ntru_ctx ctx;

	uint8_t blob[NTRU_PRIVATE_KEY_SIZE_MAX];
	struct ntru_private_key key;
	uint8_t secret[NTRU_LINK_SECRET_SIZE];
	struct ntru_link_identity identity;
	struct ntru_link_sender sender;
	struct ntru_link_gateway gateway;
	struct ntru_link_stats stats;

	/* What survives a reset. */
	uint32_t node_flash;
	uint32_t gateway_flash;

	unsigned int operations; /* of NTRU */
	struct fault random;     /* with -ENODATA */
	struct fault symmetric;  /* with -EIO */
	struct fault reserve;    /* with -ENOSPC, like the next two */
	struct fault find;
	struct fault store;
};

extern struct rig rig;

struct message {
	uint8_t bytes[NTRU_LINK_MESSAGE_SIZE_MAX(RIG_PAYLOAD)];
	size_t len;
};

/* Counts a call. */
bool rig_fails(struct fault *fault);

/* Starts afresh. Different seeds give different keys and secrets. */
void rig_start(const struct ntru_set *set, uint64_t seed);

/* Resets the node, which reserves `block` counters at a time from now on. */
void rig_boot(uint32_t block);

/* Sends the rig's usual payload, which must succeed. */
struct message rig_send(void);

/* Returns 0 if the usual payload arrives from the usual node, or the error if nothing does. */
int rig_deliver(const struct message *message);

/* Gives an altered message the gate MAC that the holder of the secret would. */
void rig_regate(struct message *message);

uint32_t rig_counter(const struct message *message);

/* Checks that exactly one drop was counted since the last check, and for this cause. */
void rig_assert_dropped(enum ntru_link_drop cause);

/* A buffer at an odd address, which ends where its allocation does. It is full of 0xaa. */
uint8_t *odd_alloc(size_t size);
void odd_free(uint8_t *buffer);

/* Checks that each byte of a buffer from odd_alloc() is untouched or zero. */
void assert_blank(const uint8_t *buffer, size_t size);

#endif /* TESTS_LINK_RIG_H_ */
