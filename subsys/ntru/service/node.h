/* SPDX-License-Identifier: Apache-2.0 */

/* The node service, with no operating system. os/service binds it to Zephyr. */

#ifndef NTRU_SERVICE_NODE_H_
#define NTRU_SERVICE_NODE_H_

#include <ntru/fragment.h>
#include <ntru/node_state.h>
#include <ntru/queue.h>
#include <ntru/senml.h>
#include <ntru/session.h>

#include "service/batch.h"
#include "service/control/control.h"
#include "store/kept.h"

#define NTRU_NODE_RECORD_SIZE (NTRU_SENML_CBOR_MAX + NTRU_SESSION_OVERHEAD)
#define NTRU_NODE_SHAPES      16
#define NTRU_NODE_NOTES_MAX   NTRU_NODE_CONVERTED_MAX
/* After so long without an answer, a node is offline. */
#define NTRU_NODE_PATIENCE_MS 30000

/* Points in the work, for a host that measures it. */
enum ntru_node_step {
	NTRU_NODE_BEGINS,     /* a poll, the opening of a message, or a reading's encoding */
	NTRU_NODE_ENCODED,    /* and its sealing begins */
	NTRU_NODE_SEALED,     /* a message, which is now sent */
	NTRU_NODE_SENT_HELLO, /* these two have the message's length */
	NTRU_NODE_SENT_READING,
};

/* What the service needs of its surroundings. The last six may be NULL. */
struct ntru_node_host {
	int64_t (*now)(void *user);
	/* A value of enum ntru_kept. Returns its length, or -ENOENT if there is none. */
	int (*load)(void *user, unsigned int id, uint8_t *value, size_t size);
	/* Returns 0 once it would outlast a power cut. A length of 0 forgets the value. */
	int (*save)(void *user, unsigned int id, const uint8_t *value, size_t len);
	/* As in struct ntru_session_node. */
	int (*store_key)(void *user, const uint8_t *key, size_t len);
	void (*event)(void *user, enum ntru_session_event event);
	/* As in struct ntru_node_config. */
	void (*state)(void *user, enum ntru_node_state state);
	int (*command)(void *user, const uint8_t *command, size_t len);
	size_t (*convert)(void *user, const uint8_t *data, size_t len, struct ntru_value *values);
	void (*step)(void *user, enum ntru_node_step step, size_t len);
	/* Up to NTRU_NODE_NOTES_MAX more values for one try. The first give way if room is short.
	 */
	size_t (*annotate)(void *user, uint32_t sequence, struct ntru_value *notes);
};

/* Set the members down to `control`, and start the rest at zero. */
struct ntru_node {
	const struct ntru_node_host *host;
	void *user;
	const struct ntru_ctx *ctx;
	struct ntru_link_sender *sender;
	/* With its transport, and with slots if messages are longer than the MTU. */
	struct ntru_channel *channel;
	uint8_t *record; /* NTRU_NODE_RECORD_SIZE bytes */
	/* For sessions: an open queue, and a session with its key and any timers set. */
	struct ntru_queue *queue;
	struct ntru_session_node *session;
	/* For sealed mode: room for a message of NTRU_SENML_CBOR_MAX, and the count of boots. */
	uint8_t *message;
	uint32_t boot;
	/* Readings wait until there are so many. 0 is as 1. It may change between calls. */
	uint16_t gather;
	struct ntru_control control;

	bool is_flushing; /* they need not wait until the queue is empty again */
	bool turn;
	uint32_t sequence;
	/* The readings that the session was last given. */
	struct {
		uint32_t id;
		struct batch_numbers first;
		struct batch_numbers last;
		uint8_t count;
		uint8_t entries;
		bool is_batch;
	} offered;
	/* What the gateway is known to have: the last reading of a batch, and so many entries. */
	struct batch_numbers base;
	uint8_t known;
	uint8_t entries[BATCH_ENTRIES][BATCH_DIGEST_SIZE];
	uint32_t acknowledged; /* since this boot */
	uint32_t asked_at;     /* the low bits of the time of the first unanswered message */
	bool has_asked;
	uint8_t shapes_replaced;
	uint8_t shape_failures;
	uint8_t state;
};

static inline void ntru_node_step(const struct ntru_node *node, enum ntru_node_step step,
				  size_t len)
{
	if (node->host->step != NULL) {
		node->host->step(node->user, step, len);
	}
}

void ntru_node_core_init(struct ntru_node *node);

/*
 * Queues a reading, or seals and sends it. Fails like ntru_node_send(), and with -EBUSY while the
 * last sealed message is under way. Returns 1 if the flash refused it, so that it waits in RAM.
 */
int ntru_node_core_send(struct ntru_node *node, const struct ntru_value *values, size_t count);

/* Has the next session open with a full handshake, and not from the ticket. */
static inline void ntru_node_core_shake_hands(struct ntru_node *node)
{
	node->session->state.renew = true;
}

/* Has the readings that are being gathered go with the next poll. */
void ntru_node_core_flush(struct ntru_node *node);

/* As ntru_session_node_poll(), and `wait_ms` covers the channel's timers too. */
int ntru_node_core_poll(struct ntru_node *node, uint32_t *wait_ms);

/* Waits for one message, and takes it. Returns as ntru_channel_receive(). */
int ntru_node_core_receive(struct ntru_node *node, uint32_t timeout_ms);

/* For how long from now an answer is due. At 0 the receiver may be off. */
uint32_t ntru_node_core_listen_ms(const struct ntru_node *node);

/* Whether the node has anything to send, now or after a wait, or awaits an answer. */
bool ntru_node_core_wants_line(struct ntru_node *node);

/* After a poll: whether the power may go with nothing left undone. */
static inline bool ntru_node_core_is_settled(struct ntru_node *node)
{
	return !ntru_node_core_wants_line(node);
}

/* Whether the gateway has left the node unanswered for NTRU_NODE_PATIENCE_MS. */
bool ntru_node_core_is_unanswered(const struct ntru_node *node);

/* For a transport that has found no gateway. It counts as a message with no answer. */
void ntru_node_core_await(struct ntru_node *node);

#endif /* NTRU_SERVICE_NODE_H_ */
