/* SPDX-License-Identifier: Apache-2.0 */

/* The rig's node and gateway in session mode, with a clock and a line that the test works. */

#ifndef TESTS_LINK_PAIR_H_
#define TESTS_LINK_PAIR_H_

#include "rig.h"

#include <ntru/session.h>

#include "base/bytes.h"
#include "link/session/ticket.h"

#define PAIR_SLOTS 2

struct packet {
	uint8_t bytes[NTRU_SESSION_WELCOME_SIZE_MAX + 1];
	size_t len;
};

struct line {
	struct packet packets[8];
	size_t count;
};

struct key {
	uint8_t blob[NTRU_PRIVATE_KEY_SIZE_MAX];
	struct ntru_private_key key;
};

struct pair {
	struct ntru_session_node node;
	struct key node_key;
	uint8_t record[NTRU_SESSION_OVERHEAD + 4];
	uint8_t stored_key[NTRU_PUBLIC_KEY_SIZE_MAX];
	uint32_t queued; /* reading n is the four bytes of n, from 1 */
	uint32_t acknowledged;
	uint32_t obeyed; /* the last command, which is likewise a number */
	unsigned int events[NTRU_SESSION_RENEWED + 1];
	uint32_t wait;
	uint8_t ticket[NTRU_SESSION_TICKET_SIZE]; /* in flash */
	bool has_ticket;
	unsigned int ticket_writes;
	int ticket_error;
	uint32_t asked; /* request n is answered with n */
	uint32_t answered;
	unsigned int mails;
	bool has_mail;

	struct ntru_session_gateway gateway;
	struct ntru_session_slot slots[PAIR_SLOTS];
	struct ntru_session_reply replies[PAIR_SLOTS];
	uint8_t buffer[NTRU_SESSION_OVERHEAD + NTRU_PUBLIC_KEY_SIZE_MAX];
	uint8_t enrolled_key[NTRU_PUBLIC_DER_SIZE_MAX];
	size_t enrolled_key_len;
	bool revoked;
	uint32_t counters[4]; /* of the nodes from RIG_NODE on, which all have the same keys */
	uint32_t delivered;   /* the last reading */
	unsigned int deliveries;
	uint32_t commanded;
	uint32_t done;
	uint8_t opened_with[KEY_ID_SIZE];

	int64_t now;
	struct line up;
	struct line down;
	int deliver_error;
	int obey_error;
	int store_key_error;
};

extern struct pair pair;

/* Starts the rig afresh too. Nothing has been sent. */
void pair_start(const struct ntru_set *set, uint64_t seed);

/* The same with the rig's usual set, and then a handshake and one reading. */
void pair_open(void);

/* Gives both ends extended sessions, in which readings go as batches. Call it before any poll. */
void pair_extend(void);

void pair_make_key(struct key *key, const struct ntru_set *set);

/* Each loses all that is in RAM. */
void pair_reset_node(void);
void pair_reset_gateway(void);

/* Polls the node, which must succeed. */
void pair_poll(void);

/* Sleeps for as long as the node asked to, and polls. */
void pair_wake(void);

/* Takes the oldest packet off a line. It must be of this type. */
struct packet pair_take(struct line *line, enum message_type type);

/* Each passes a copy, at an odd address, and returns the result. */
int pair_to_gateway(const struct packet *packet);
int pair_to_node(const struct packet *packet);

/* Polls and delivers, with no loss and no passing of time, until both lines are quiet. */
void pair_settle(void);

/* Queues a reading, and checks that it is delivered and acknowledged with no wait. */
void pair_report(void);

/* Queues a reading, and takes its record off the line. */
struct packet pair_record(void);

void pair_regate(struct packet *packet);

#endif /* TESTS_LINK_PAIR_H_ */
