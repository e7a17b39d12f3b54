/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Sessions: one handshake, then one small acknowledged record for each reading.
 *
 * Both ends are state machines with no I/O: time, storage and sending are your callbacks. The line
 * may lose, repeat and reorder messages. docs/internals/protocol.md has the formats and the threat
 * model.
 *
 * Needs CONFIG_NTRU_SESSION, and a node CONFIG_NTRU_KEYGEN too. The rules at the top of
 * <ntru/link.h> hold here. Callbacks return 0 or a negative errno value unless they say otherwise,
 * and must not call the functions of this file for the same node or gateway. Members marked private
 * start at zero; they hold session keys, which belong in RAM only.
 */

#ifndef NTRU_SESSION_H_
#define NTRU_SESSION_H_

#include <stdbool.h>

#include <ntru/check.h>
#include <ntru/link.h>

#ifdef __cplusplus
extern "C" {
#endif

/** @name Sizes of messages */
/** @{ */

/** What a record adds to its payload. */
#define NTRU_SESSION_OVERHEAD 28
/** Where in a record its payload lies. */
#define NTRU_SESSION_HEADER_SIZE 12
/** The longest acknowledgement or notice. */
#define NTRU_SESSION_SHORT_SIZE 44
/** The longest payload of a node's request. */
#define NTRU_SESSION_REQUEST_MAX 128
/** What a node stores, to resume after a reset. */
#define NTRU_SESSION_TICKET_SIZE 38

/** The node's handshake message. */
#define NTRU_SESSION_HELLO_SIZE(set) (48 + NTRU_CIPHERTEXT_SIZE(set) + NTRU_PUBLIC_KEY_SIZE(set))
/** The gateway's answer. It is the longer of the two with NTRUEncrypt, and else the shorter. */
#define NTRU_SESSION_WELCOME_SIZE(set) (64 + 2 * NTRU_CIPHERTEXT_SIZE(set))
/** Holds either, for any linked set. Only records of your own can be longer. */
#define NTRU_SESSION_WELCOME_SIZE_MAX sizeof(union ntru_max_handshake_)

/** @} */

/** @name What a member of 0 stands for */
/** @{ */
#define NTRU_SESSION_RETRY_MS      UINT32_C(2000)
#define NTRU_SESSION_RETRY_MAX_MS  UINT32_C(600000)
#define NTRU_SESSION_REKEY_RECORDS UINT32_C(65536)
#define NTRU_SESSION_REKEY_MS      UINT32_C(86400000)
#define NTRU_SESSION_EXPIRY_MS     (2 * NTRU_SESSION_REKEY_MS)
/** @} */

/** @cond INTERNAL */

#define NTRU_MAX_HANDSHAKE_(set)                                                                   \
	uint8_t hello_##set[NTRU_SESSION_HELLO_SIZE(set)];                                         \
	uint8_t welcome_##set[NTRU_SESSION_WELCOME_SIZE(set)];

union ntru_max_handshake_ {
	NTRU_LINKED_SETS_(NTRU_MAX_HANDSHAKE_)
};

struct ntru_session_window {
	uint64_t seen; /* bit i: counter next - 1 - i */
	uint32_t next; /* one above the highest counter */
};

struct ntru_session {
	uint8_t send_key[32];
	uint8_t receive_key[32];
	struct ntru_session_window window;
	int64_t born;
	uint32_t sent;
	uint16_t id;
	bool open;
	bool extended; /* at both ends */
};

struct ntru_session_ticket {
	uint8_t secret[32];
	int64_t keyed; /* the last exchange of NTRU keys */
	uint8_t key_id[4];
	bool valid;
};

struct ntru_session_backoff {
	int64_t due;
	uint32_t wait;
	uint8_t tries;
	bool leaving; /* the wait starts once the line is idle */
};

/** @endcond */

/** @name The node */
/** @{ */

/** What a node can tell its application. From the third to the seventh, they are notices. */
enum ntru_session_event {
	NTRU_SESSION_OPENED,       /**< A handshake finished. */
	NTRU_SESSION_EXPIRED,      /**< The session passed twice its limit, and was erased. */
	NTRU_SESSION_UNKNOWN,      /**< The gateway lost the session. A handshake follows. */
	NTRU_SESSION_STALE,        /**< The gateway has spent this handshake. A new one follows. */
	NTRU_SESSION_KEY_UNKNOWN,  /**< The gateway no longer has the key that the node knows. */
	NTRU_SESSION_REVOKED,      /**< The node is revoked. It tries at the longest interval. */
	NTRU_SESSION_KEY_MISMATCH, /**< The gateway has another public key for this node. */
	NTRU_SESSION_RESUMED,      /**< A session opened from the ticket, with no NTRU work. */
	NTRU_SESSION_RENEWED,      /**< One opened from the ticket and a fresh NTRU key. */
};

/** @return A lower-case word for @p event, such as "revoked", or NULL past the last. */
const char *ntru_session_event_name(enum ntru_session_event event);

/** A node. One reading is in flight at a time, and is sent until the gateway acknowledges it. */
struct ntru_session_node {
	const struct ntru_ctx *ctx;
	/** The identity and the counters, as in sealed mode. A handshake takes one counter. */
	struct ntru_link_sender *sender;
	/** The node's own key, of the same set as the gateway's. */
	const struct ntru_private_key *key;

	/** Holds the record of a reading: the longest payload plus #NTRU_SESSION_OVERHEAD. */
	uint8_t *record;
	size_t record_size;

	/** Milliseconds from any start, such as k_uptime_get(). Must not go back. */
	int64_t (*now)(void *user);
	/**
	 * Send one message; a failure counts as a loss. A hello stays unchanged at its address
	 * until the next hello, and a reading's record until the next call of @ref next. An
	 * acknowledgement, which has at most #NTRU_SESSION_SHORT_SIZE bytes, lasts for the call.
	 */
	int (*send)(void *user, const uint8_t *message, size_t len);
	/**
	 * Write the oldest reading that is not yet acknowledged, and any number that tells it from
	 * its neighbours. Called anew for each try, so the reading's age can be up to date.
	 * @return Its length, or -ENODATA, with @p payload untouched, if none is waiting.
	 */
	int (*next)(void *user, uint8_t *payload, size_t size, uint32_t *id);
	/** The gateway has delivered reading @p id: forget it. */
	int (*acknowledged)(void *user, uint32_t id);
	/**
	 * Carry out a command from the gateway. It comes again until this returns 0, and may come
	 * again after that, but never after a later one. May be NULL.
	 */
	int (*command)(void *user, const uint8_t *payload, size_t len);
	/**
	 * The gateway has a new public key, already validated. Store it so that it survives a power
	 * cut, and import the stored copy into ntru_link_identity::gateway. If this fails, the old
	 * key must still be there. A failed import empties its key, so import into another and copy
	 * that; ntru_node_keys_set_gateway() does. May be NULL, for a node that keeps its first
	 * key.
	 */
	int (*store_key)(void *user, const uint8_t *key, size_t len);
	/** May be NULL. */
	void (*event)(void *user, enum ntru_session_event event);
	void *user;

	/**
	 * The wait for an answer until the round trip is measured, and then the shortest. It
	 * doubles with each try. With 0 those are 2 s and 1 s.
	 */
	uint32_t retry_ms;
	uint32_t retry_max_ms;  /**< Where the doubling ends. Up to a quarter is added as jitter. */
	uint32_t rekey_records; /**< Start a new handshake after this many records, */
	uint32_t rekey_ms;      /**< or at this age. At twice either, the old session ends. */

	/**
	 * Offer the gateway an extended session, which has tickets and requests. The callbacks
	 * below may be NULL, and a gateway that does not take the offer sees an ordinary node.
	 */
	bool extended;
	/** Read the stored ticket, of #NTRU_SESSION_TICKET_SIZE bytes. @return 0 if there is one.
	 */
	int (*load_ticket)(void *user, uint8_t *ticket);
	/**
	 * Store the ticket so that it survives a power cut, or with NULL, delete it. Return 0 only
	 * once every earlier one is destroyed: with a recording, those open earlier traffic.
	 */
	int (*store_ticket)(void *user, const uint8_t *ticket);
	/**
	 * Write what the node wants of the gateway. It is called anew for each try, until it is
	 * answered. The record lasts for the call of @ref send.
	 * @return Its length, or -ENODATA for nothing.
	 */
	int (*request)(void *user, uint8_t *payload, size_t size);
	/** Take an answer, which no later one has overtaken. @return 0 if it settles the request.
	 */
	int (*answer)(void *user, const uint8_t *payload, size_t len);
	/** The gateway has something that the node should request. */
	void (*mail)(void *user);

	/** @cond INTERNAL */
	/* For the node service. As `next`, or -ENOTSUP for a reading that `next` must give. */
	int (*next_batch)(void *user, uint8_t *payload, size_t size, uint32_t *id);
	/* What the gateway's `memo` wrote. Called before NTRU_SESSION_RESUMED. */
	void (*memo)(void *user, const uint8_t *memo, size_t len);
	/* As ntru_channel_idle_ms(), and as in struct ntru_transport. */
	int32_t (*idle_ms)(void *user);
	uint32_t hold_ms;
	bool is_resting; /* a resumption can wait */

	struct {
		struct ntru_session session;
		struct ntru_session_backoff hello_backoff;
		struct ntru_session_backoff reading_backoff;
		struct ntru_session_backoff request_backoff;
		struct ntru_session_backoff confirm_backoff;
		uint32_t reading_id;
		uint32_t reading_first; /* the counters of its first and last try */
		uint32_t reading_last;
		uint32_t downlink_next; /* a command or key below this counter is overtaken */
		uint32_t hello_made;    /* this and the next three are the low bits of times */
		uint32_t first_sent;
		uint32_t last_sent;
		uint32_t receipt_sent;
		uint16_t round_trip; /* smoothed, in ms; 0 if unknown */
		uint16_t variation;
		bool measured; /* the round trip is no guess */
		bool receipted;
		uint8_t hello_sends;
		uint8_t last_tag[16];
		bool in_flight;
		bool greeting; /* `hello` awaits its answer */
		bool renew;    /* a handshake is wanted before the session's limits */
		bool confirm;  /* the session has sent no record yet */
		bool heard;    /* and the gateway has sent one */
		bool ticket_loaded;
		bool ticket_stored;
		bool has_ticket;
		uint8_t ticket[32];
		uint8_t hash[32];
		uint8_t chaining_key[32];
		uint8_t ephemeral_form;
		/* The hello, and behind it the secret half of its key. */
		uint8_t hello[48 + NTRU_CIPHERTEXT_SIZE_MAX + NTRU_PRIVATE_KEY_SIZE_MAX];
	} state;
	/** @endcond */
};

/**
 * Do what is due: start or repeat a handshake, send or repeat a reading. Call it at boot, when a
 * reading is queued, after ntru_session_node_receive(), and when @p wait_ms have passed. Starting a
 * handshake costs a key generation and an encryption.
 *
 * @param[out] wait_ms How long the node may sleep. It is set after a failure too.
 * @return 0, or the error of a callback or an operation, which is tried again after a back-off.
 * @retval -EOVERFLOW All 2^32 - 1 counters are spent. Enrol the node anew.
 */
NTRU_MUST_CHECK int ntru_session_node_poll(struct ntru_session_node *node, uint32_t *wait_ms);

/**
 * Take a message from the gateway. It is decrypted in place, and is garbage afterwards. The answer
 * to a handshake costs two decryptions, once it has passed the gate.
 *
 * @return 0, or the error of a callback. After any failure, just carry on.
 * @retval -EBADMSG  The message is malformed or altered.
 * @retval -ENOENT   It is for another node, or for a session or handshake that is over.
 * @retval -EALREADY It is a replay, or a later one overtook it.
 * @retval -ENOTSUP  It is a command or a key, and the node has no callback for that.
 */
NTRU_MUST_CHECK int ntru_session_node_receive(struct ntru_session_node *node, uint8_t *message,
					      size_t len);

/** @return Whether the node has a session. */
bool ntru_session_node_is_open(const struct ntru_session_node *node);

/** @return Whether it is extended. After a full handshake, the gateway's first record tells. */
bool ntru_session_node_is_extended(const struct ntru_session_node *node);

/** @return For how many milliseconds from now an answer is due. At 0 the receiver may be off. */
uint32_t ntru_session_node_listen_ms(const struct ntru_session_node *node);

/** Erase the session and any handshake, as a reset does. A stored ticket stays. */
void ntru_session_node_reset(struct ntru_session_node *node);

/** @} */

/** @name The gateway */
/** @{ */

/**
 * Where a reading came from. A node that is erased numbers its readings from the start again, so
 * its own numbers tell a repeated reading from a new one only within a session.
 */
struct ntru_session_arrival {
	uint32_t session; /**< The counter of the session's hello. */
	uint32_t nonce;   /**< Random. With @ref session, it names no other session of the node. */
	uint32_t record;  /**< Rises with each try of any reading in the session. */
	/** Between its last reading and this session, the node came with a spent counter. */
	bool anew;
	/** The node sends batches. In a new session, any of its last 32 readings may come again. */
	bool batch;
};

/** The sessions of one node: the live one, and the one that its last hello began. Private. */
struct ntru_session_slot {
	/** @cond INTERNAL */
	struct ntru_session live;
	struct ntru_session pending;
	struct ntru_session_ticket ticket;
	struct ntru_session_ticket pending_ticket;
	int64_t heard;
	uint32_t node;
	struct ntru_session_arrival arrival; /* of the live session */
	uint32_t pending_counter;
	uint8_t pending_nonce[8];
	bool pending_resumes;
	uint32_t batch_next;    /* a batch below this counter is overtaken */
	uint32_t pending_hello; /* the end of its gate MAC */
	uint32_t live_hello;
	bool came_spent;     /* since its last reading */
	uint8_t live_key[4]; /* the id of the newest key of the gateway that the node has */
	uint8_t pending_key[4];
	uint32_t command_id;
	uint32_t command_first; /* the counters of its first and last try */
	uint32_t command_last;
	bool commanding;
	bool key_was_last; /* a key and a command take turns */
	uint8_t suite;
	/** @endcond */
};

/** The answer to a hello, kept in case the hello comes again. Private. */
struct ntru_session_reply {
	/** @cond INTERNAL */
	int64_t made;
	size_t len;
	uint8_t hello_gate[16];
	uint8_t message[NTRU_SESSION_WELCOME_SIZE_MAX];
	/** @endcond */
};

/** A gateway. It only ever answers, so it needs no timer but for ntru_session_gateway_expire(). */
struct ntru_session_gateway {
	const struct ntru_ctx *ctx;
	/**
	 * Keys, enrolment list, counters and statistics, as in sealed mode; ntru_link_peer::key is
	 * needed. A handshake finds its node and stores one counter; a record of a known session
	 * does neither. The keys may change between calls. To rotate, put the new one
	 * first: a node that comes with a later one is sent the first of its set.
	 */
	const struct ntru_link_gateway *link;

	/** One for each node. With fewer, the longest silent node must shake hands again. */
	struct ntru_session_slot *slots;
	size_t slot_count;
	/** One for each handshake under way, and at least 1. With fewer, a loss costs a hello. */
	struct ntru_session_reply *replies;
	size_t reply_count;
	/**
	 * Holds a reading, or the record of a command or a key: #NTRU_SESSION_OVERHEAD more than
	 * the longest of them, and so than #NTRU_PUBLIC_KEY_SIZE_MAX.
	 */
	uint8_t *buffer;
	size_t buffer_size;

	/** Milliseconds from any start, such as k_uptime_get(). Must not go back. */
	int64_t (*now)(void *user);
	/**
	 * Send one message to where the one being received came from, or for
	 * ntru_session_gateway_push() to @p node. The bytes last for the call. One received message
	 * causes at most two, and a failure counts as a loss.
	 */
	int (*send)(void *user, uint32_t node, const uint8_t *message, size_t len);
	/**
	 * Output a reading. It is acknowledged only if this returns 0, so return 0 for one that you
	 * will never want. A reading comes again if its acknowledgement is lost: it is a repeat if
	 * its session in @ref arrival, its own numbers and its values are those of the node's last.
	 */
	int (*deliver)(void *user, uint32_t node, const uint8_t *payload, size_t len);
	/**
	 * Write the oldest command that waits for @p node, and any number that tells it from its
	 * neighbours. It is sent after each reading until it is done. May be NULL.
	 * @return Its length, or -ENODATA if none is waiting.
	 */
	int (*command)(void *user, uint32_t node, uint8_t *payload, size_t size, uint32_t *id);
	/** The node has carried out command @p id. Needed with @ref command. */
	void (*command_done)(void *user, uint32_t node, uint32_t id);
	/**
	 * A new session went live, and the node has proved its key. @p key_id is the first 4 bytes
	 * of the fingerprint of the gateway's key that it used: an old key can be deleted once
	 * every node has come with the new one. May be NULL.
	 */
	void (*opened)(void *user, uint32_t node, const uint8_t *key_id);
	void *user;

	uint32_t expiry_ms; /**< The age at which a session is erased, whatever its node does. */

	/** Set by the gateway before each call of @ref deliver. */
	struct ntru_session_arrival arrival;

	/** Take a node's offer of an extended session. The callbacks below may be NULL. */
	bool extended;
	/** Set before each call of @ref command: whether the node's session is extended. */
	bool extended_peer;
	/** Whether @p node should send a request. Each acknowledgement tells it. */
	bool (*has_mail)(void *user, uint32_t node);
	/** Take a request. Call ntru_session_gateway_answer() now or later. It may come again. */
	void (*request)(void *user, uint32_t node, const uint8_t *payload, size_t len);

	/** @cond INTERNAL */
	/* For the gateway service. `place` is that of the node's slot. -EBADMSG if malformed. */
	int (*deliver_batch)(void *user, uint32_t node, size_t place, const uint8_t *payload,
			     size_t len);
	/* Writes up to 64 bytes for a node that resumes, and returns how many. */
	size_t (*memo)(void *user, uint32_t node, size_t place, uint8_t *memo);
	/** @endcond */
};

/**
 * Take a message from a node, answer it, and count it as accepted (a reading) or dropped. Only a
 * fresh hello from an enrolled node costs NTRU work (one decryption, two encryptions) and a write.
 * A sealed message is malformed here: see ntru_link_is_sealed().
 *
 * @return 0, or the error of a callback. After any failure, just carry on.
 * @retval -EBADMSG  The message is malformed, altered or does not decrypt.
 * @retval -ENOENT   The node, the key or the session is unknown.
 * @retval -EACCES   The node is revoked.
 * @retval -EALREADY The message is a replay, or is too old for the window.
 * @retval -ENOBUFS  The payload is longer than ntru_session_gateway::buffer.
 */
NTRU_MUST_CHECK int ntru_session_gateway_receive(struct ntru_session_gateway *gateway,
						 const uint8_t *message, size_t len);

/**
 * Send a waiting key or command now, for a node that listens between its readings.
 *
 * @retval -ENOENT The node has no live session.
 */
NTRU_MUST_CHECK int ntru_session_gateway_push(struct ntru_session_gateway *gateway, uint32_t node);

/**
 * Send the answer to a request. @p payload may lie in ntru_session_gateway::buffer.
 *
 * @retval -ENOENT   The node has no live extended session.
 * @retval -EMSGSIZE Its record is longer than the buffer.
 */
NTRU_MUST_CHECK int ntru_session_gateway_answer(struct ntru_session_gateway *gateway, uint32_t node,
						const uint8_t *payload, size_t len);

/** @return Whether @p node has a live session. */
bool ntru_session_gateway_is_open(const struct ntru_session_gateway *gateway, uint32_t node);

/** Erase a node's sessions and ticket. You must call it when you revoke a node, or enrol it anew.
 */
void ntru_session_gateway_forget(struct ntru_session_gateway *gateway, uint32_t node);

/** Erase the expired sessions of silent nodes. Call it now and then, for forward secrecy. */
void ntru_session_gateway_expire(struct ntru_session_gateway *gateway);

/** @} */

#ifdef __cplusplus
}
#endif

#endif /* NTRU_SESSION_H_ */
