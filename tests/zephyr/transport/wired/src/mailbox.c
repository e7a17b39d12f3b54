/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A transport of a user's own, in one file and from the public header alone: 20-byte packets
 * through Zephyr's message queues. Its test follows it.
 */

#include <string.h>

#include <zephyr/kernel.h>

#include <ntru/transport.h>

struct letter {
	uint8_t len;
	uint8_t bytes[20];
};

struct mailbox {
	struct ntru_transport transport;
	struct k_msgq *in, *out;
	struct letter last;
};

static int mailbox_send(struct ntru_transport *transport, const struct ntru_address *to,
			const uint8_t *packet, size_t len)
{
	struct mailbox *box = CONTAINER_OF(transport, struct mailbox, transport);
	struct letter letter = {.len = (uint8_t)len};

	memcpy(letter.bytes, packet, len);
	return k_msgq_put(box->out, &letter, K_NO_WAIT);
}

static int mailbox_receive(struct ntru_transport *transport, struct ntru_address *from,
			   uint8_t **packet, uint32_t timeout_ms)
{
	struct mailbox *box = CONTAINER_OF(transport, struct mailbox, transport);

	if (k_msgq_get(box->in, &box->last, K_MSEC(MIN(timeout_ms, 60000))) != 0) {
		return -EAGAIN;
	}
	*packet = box->last.bytes;
	return box->last.len;
}

#define MAILBOX(from, to)                                                                          \
	{                                                                                          \
		{.mtu = 20, .send = mailbox_send, .receive = mailbox_receive}, (from), (to)        \
	}

#include "exchange.h"

/* Shorter than a burst of fragments, so some are lost. */
K_MSGQ_DEFINE(up, sizeof(struct letter), 32, 1);
K_MSGQ_DEFINE(down, sizeof(struct letter), 32, 1);

ZTEST_SUITE(mailbox, NULL, NULL, NULL, NULL, NULL);

ZTEST(mailbox, test_a_session)
{
	static struct mailbox node = MAILBOX(&down, &up);
	static struct mailbox gateway = MAILBOX(&up, &down);

	assert_times_out(&node.transport);
	assert_carries_a_session(&node.transport, &gateway.transport);
}
