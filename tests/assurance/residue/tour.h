/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A tour of the public functions that handle a secret, one call to a step. Two tours with different
 * secrets must leave the same memory after each step, but for what the step says it holds.
 */

#ifndef TESTS_RESIDUE_TOUR_H_
#define TESTS_RESIDUE_TOUR_H_

#include <ntru/engine.h>
#include <ntru/fragment.h>
#include <ntru/seal.h>
#include <ntru/session.h>

#define TOUR_NODE      7
#define TOUR_TEXT      (NTRU_SEAL_CHUNK_SIZE + 40)
#define TOUR_READING   24
#define TOUR_MTU       200
#define TOUR_LETTERS   64
#define TOUR_EXPIRY_MS 1000
#define TOUR_ROOM      (NTRU_SESSION_WELCOME_SIZE_MAX + TOUR_TEXT)

enum tour_flags {
	/* What may hold a secret after a step. */
	OUT = 1 << 0,        /* the call's output */
	STREAM = 1 << 1,     /* a stream of chunks */
	HELLO = 1 << 2,      /* the part of the node's hello that is sent */
	HANDSHAKE = 1 << 3,  /* the node's ephemeral key and chaining key */
	NODE = 1 << 4,       /* the node's session */
	PENDING = 1 << 5,    /* the gateway's pending session */
	LIVE = 1 << 6,       /* and its live one */
	DISPATCH = 1 << 7,   /* the key of a message that leaves in fragments */
	REASSEMBLY = 1 << 8, /* and of one that arrives */

	POST = 1 << 9, /* the output is published, as a letter */
	ONLY_SVES = 1 << 10,
	ONLY_SNTRUP = 1 << 11,
	HASHES_PUBLIC_KEY = 1 << 12, /* last of all, which leaves that hash's state on the stack */
	TICKET = 1 << 13,            /* the node's ticket may hold a secret, */
	KEPT_TICKET = 1 << 14,       /* the gateway's, */
	NEXT_TICKET = 1 << 15,       /* and that of its pending session */
};

struct tour_step {
	const char *name;
	int (*call)(void);
	int error; /* that it must return, or 0 for any success */
	unsigned int flags;
	uint8_t *keep; /* where the caller puts the output away, if anywhere */
};

struct tour {
	/* The caller's own, which nothing compares. */
	struct {
		uint32_t random;
		uint8_t seed[NTRU_SEED_SIZE];
		uint8_t secret[NTRU_LINK_SECRET_SIZE];
		uint8_t text[TOUR_TEXT];
		uint8_t blobs[2][NTRU_PRIVATE_KEY_SIZE_MAX]; /* the node's and the gateway's */
		uint8_t inbox[TOUR_ROOM];
		uint8_t ticket[NTRU_SESSION_TICKET_SIZE];
		uint8_t record[NTRU_SESSION_OVERHEAD + TOUR_READING];
	} own;
	/* What anyone may know, so copies of it may lie anywhere. */
	struct {
		uint8_t mail[32000]; /* every letter so far, end to end */
		uint8_t node_key[NTRU_PUBLIC_KEY_SIZE_MAX];
		struct ntru_private_key keys[3]; /* which have only pointers and a fingerprint */
		struct ntru_link_identity identity;
		struct ntru_session_reply reply;
		uint32_t times[7]; /* of the node's next tries, whose jitter comes from sent tags */
		uint32_t nonce;    /* that names the session: four bytes of its welcome */
		uint32_t hello;    /* and four of its hello */
	} known;

	const struct ntru_set *set;
	size_t ends[TOUR_LETTERS + 1]; /* letter i lies from ends[i] to ends[i + 1] */
	size_t posted;
	size_t taken;
	uint32_t now;
	uint32_t counter;
	bool has_reading;
	bool has_command;
	bool has_ticket;
	bool forge; /* the next packet of a channel */

	uint8_t out[TOUR_ROOM];
	uint8_t shared[NTRU_SECRET_SIZE];
	struct ntru_workspace workspace;
	struct ntru_ctx ctx;
	struct ntru_seal_stream stream;
	struct ntru_link_sender sender;
	struct ntru_link_gateway link;
	struct ntru_session_node node;
	struct ntru_session_gateway gateway;
	struct ntru_session_slot slot;
	struct ntru_transport transport;
	struct ntru_channel channels[2]; /* the node's and the gateway's */
	struct ntru_dispatch dispatch;
	struct ntru_reassembly reassembly;
	uint8_t pieces[TOUR_MTU + 1];
};

extern struct tour tour;

/* steps.c. The last has no name. */
extern const struct tour_step tour_steps[];

/* Different seeds, which must not be 0, give different secrets. */
void tour_start(const char *set, uint32_t seed);

/* The step after `step`, or the first after NULL, that the set has. NULL at the end. */
const struct tour_step *tour_next(const struct tour_step *step);

/* Makes the step's call, and does nothing afterwards that could cover its traces. */
int tour_call(const struct tour_step *step);

/* Returns whether that was the right result, and puts the output where later steps look for it. */
bool tour_finish(const struct tour_step *step, int result);

/* Zeroes the caller's memory and what `flags` allow. The tour cannot go on from there. */
void tour_hide(unsigned int flags);

/* Where tour.known is, for an emulator. */
const void *tour_known(void);
size_t tour_known_size(void);

/* Whether these four bytes are anywhere in tour.known. */
bool tour_is_known(uint32_t bytes);

/* Copies a letter to the inbox, and returns its length. */
size_t tour_take(void);   /* the next */
size_t tour_again(void);  /* the last one taken */
size_t tour_forged(void); /* the next with its last byte changed, which does not take it */

#endif /* TESTS_RESIDUE_TOUR_H_ */
