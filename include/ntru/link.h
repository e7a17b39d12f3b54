/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief The link from nodes to a gateway: sealed messages, and frames for a serial line.
 *
 * Bytes in, bytes out: nothing here does I/O or touches storage, except through your callbacks.
 * A node calls ntru_link_send(), then ntru_frame_write(). A gateway gives each byte that arrives
 * to ntru_frame_read(), and each whole frame to ntru_link_receive(). docs/internals/protocol.md has
 * the formats and the threat model. A link that has a way back is better served by
 * <ntru/session.h>.
 *
 * Needs CONFIG_NTRU_LINK. The rules at the top of <ntru/ntru.h> hold here too. Each struct serves
 * one thread at a time. Initialise structs by member name: later releases may add members, for
 * which zero keeps today's behaviour.
 */

#ifndef NTRU_LINK_H_
#define NTRU_LINK_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <ntru/check.h>
#include <ntru/ntru.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The secret that a node and its gateway share from enrolment. */
#define NTRU_LINK_SECRET_SIZE 32

/** The longest payload of one message. */
#define NTRU_LINK_PAYLOAD_MAX 16384

/** The message that carries @p payload_len bytes to a key of @p set. */
#define NTRU_LINK_MESSAGE_SIZE(set, payload_len) (48 + NTRU_CIPHERTEXT_SIZE(set) + (payload_len))
/** The same, for the largest of the linked sets. */
#define NTRU_LINK_MESSAGE_SIZE_MAX(payload_len) (48 + NTRU_CIPHERTEXT_SIZE_MAX + (payload_len))

/** Why input was dropped. */
enum ntru_link_drop {
	NTRU_DROP_NOISE,         /**< A run of bytes that is no frame. */
	NTRU_DROP_TRUNCATED,     /**< A frame that ended early. */
	NTRU_DROP_OVERSIZE,      /**< A frame or payload that is longer than its buffer. */
	NTRU_DROP_CHECKSUM,      /**< A frame that was damaged on the line. */
	NTRU_DROP_MALFORMED,     /**< Too short for a message, or of an unknown version or type. */
	NTRU_DROP_UNKNOWN_NODE,  /**< From a node that is not enrolled. */
	NTRU_DROP_ALTERED,       /**< The gate's MAC is wrong: altered, forged or a wrong secret. */
	NTRU_DROP_REPLAYED,      /**< Authentic, but its counter is not above the stored one. */
	NTRU_DROP_UNKNOWN_KEY,   /**< Authentic, but for a key that this gateway does not have. */
	NTRU_DROP_UNDECRYPTABLE, /**< Passed the gate, but does not decrypt. */
	NTRU_DROP_LOCAL_ERROR,   /**< The gateway's own storage or cryptography failed. */
	NTRU_DROP_NO_SESSION,    /**< A record of a session that the gateway does not have. */
	NTRU_DROP_REVOKED,       /**< From a node that is revoked. */
};

/** Room for every #ntru_link_drop, now and later. */
#define NTRU_DROP_CAUSES 16

/** What a gateway has seen. Start it at zero. The counts wrap. */
struct ntru_link_stats {
	uint32_t accepted;                  /**< Readings. */
	uint32_t dropped[NTRU_DROP_CAUSES]; /**< By #ntru_link_drop. */
};

/** @return A lower-case word for @p cause, such as "unknown_node", or NULL past the last. */
const char *ntru_link_drop_name(enum ntru_link_drop cause);

/** @name The node */
/** @{ */

/** Who a node is, and whom it talks to. <ntru/provision.h> reads one from flash. */
struct ntru_link_identity {
	uint32_t node;
	const uint8_t *secret;          /**< #NTRU_LINK_SECRET_SIZE bytes. */
	struct ntru_public_key gateway; /**< The key that messages are encrypted to. */
};

/**
 * A node's sending state. No two messages may have the same counter, resets included, so counters
 * are reserved in storage, a block at a time, before they are used. A reset skips what is left of
 * the block.
 */
struct ntru_link_sender {
	const struct ntru_link_identity *identity;
	/** At boot, the last value that @ref reserve stored, or 0 if it never ran. */
	uint32_t reserved;
	/** How many counters one call of @ref reserve covers; at least 1. */
	uint32_t block;
	/** Store @p reserved so that it survives a power cut. @return 0 or a negative errno. */
	int (*reserve)(void *user, uint32_t reserved);
	void *user;
	/** Private: reserved counters that are still unused. Start it at 0. */
	uint32_t unused;
};

/**
 * Make a sealed message: secret, authenticated, and refused if replayed. It costs one NTRU
 * encryption and needs no reply. Needs CONFIG_NTRU_ENCRYPT.
 *
 * @param[out] message NTRU_LINK_MESSAGE_SIZE() bytes.
 * @return The length of @p message, or the error of ntru_link_sender::reserve.
 * @retval -EMSGSIZE  The payload is longer than #NTRU_LINK_PAYLOAD_MAX.
 * @retval -EOVERFLOW All 2^32 - 1 counters are spent. Enrol the node anew.
 */
NTRU_MUST_CHECK int ntru_link_send(const struct ntru_ctx *ctx, struct ntru_link_sender *sender,
				   const uint8_t *payload, size_t payload_len, uint8_t *message,
				   size_t message_size);

/** @} */

/** @name The gateway */
/** @{ */

/** What a gateway knows of an enrolled node. */
struct ntru_link_peer {
	/** #NTRU_LINK_SECRET_SIZE bytes, valid until ntru_link_receive() returns. */
	const uint8_t *secret;
	/** The last value that ntru_link_gateway::store took for this node, or 0 if none. */
	uint32_t counter;
	/** For sessions: the node's public key, in either format. Valid as long as the secret. */
	const uint8_t *key;
	size_t key_len;
	/** Refuse the node. Unlike -ENOENT, this lets a gateway with sessions tell it so. */
	bool revoked;
};

/** A gateway's keys and storage. */
struct ntru_link_gateway {
	const struct ntru_private_key *keys; /**< An array; each message names its key. */
	size_t key_count;
	/** Fill in @p peer. @return 0, -ENOENT if @p node is not enrolled, or another errno. */
	int (*find)(void *user, uint32_t node, struct ntru_link_peer *peer);
	/**
	 * Store a node's counter so that it survives a power cut. Only authentic, fresh messages
	 * get this far, and none is decrypted unless this returns 0.
	 */
	int (*store)(void *user, uint32_t node, uint32_t counter);
	void *user;
	struct ntru_link_stats *stats; /**< May be NULL. */
};

/**
 * Authenticate and decrypt a message of ntru_link_send(), and count it as accepted or dropped.
 * Forged and replayed messages cost no NTRU work and no write. Needs CONFIG_NTRU_DECRYPT.
 *
 * @param[out] node The authenticated sender. Untouched on failure.
 * @return The length of @p payload, or the error of a callback.
 * @retval -EBADMSG  The message is malformed, altered or does not decrypt.
 * @retval -ENOENT   The node is not enrolled, or the message is for another key.
 * @retval -EACCES   The node is revoked.
 * @retval -EALREADY The message is a replay, or a later one overtook it.
 * @retval -ENOBUFS  The payload is longer than @p payload_size. Its counter is not spent.
 */
NTRU_MUST_CHECK int ntru_link_receive(const struct ntru_ctx *ctx,
				      const struct ntru_link_gateway *gateway,
				      const uint8_t *message, size_t message_len, uint32_t *node,
				      uint8_t *payload, size_t payload_size);

/** @return Whether @p message claims to be for ntru_link_receive(), and not for a session. */
bool ntru_link_is_sealed(const uint8_t *message, size_t message_len);

/** @} */

/** @name Frames, for a line that carries a stream of bytes */
/** @{ */

/** The longest message in a frame. */
#define NTRU_FRAME_MESSAGE_MAX 32000

/** The most bytes that a frame around @p message_len bytes takes on the line. */
#define NTRU_FRAME_SIZE(message_len) ((message_len) + 11 + ((message_len) + 8) / 254)

/** Put one byte on the line. @return 0, or a negative errno value, which ends the frame. */
typedef int (*ntru_frame_put_fn)(void *user, uint8_t byte);

/**
 * Send a message as one frame, with no buffer.
 *
 * @return The number of bytes put on the line, or the error of @p put.
 * @retval -EMSGSIZE The message is empty, or longer than #NTRU_FRAME_MESSAGE_MAX.
 */
NTRU_MUST_CHECK int ntru_frame_write(const uint8_t *message, size_t message_len,
				     ntru_frame_put_fn put, void *user);

/** Finds the frames on one line. Set the first three members, and start the rest at zero. */
struct ntru_frame_reader {
	uint8_t *buffer; /**< As long as the longest message; framing takes none of it. */
	size_t size;
	struct ntru_link_stats *stats; /**< May be NULL. */
	/** @cond INTERNAL */
	struct {
		uint32_t crc;
		uint16_t position;
		uint16_t length;
		uint8_t run;
		uint8_t zero_follows;
		uint8_t phase;
	} state;
	/** @endcond */
};

/**
 * Take the next byte from the line. Whatever came before it, a whole frame is always found.
 *
 * @return The length of the message that this byte completed, which stays in
 *         ntru_frame_reader::buffer until the next call; or 0 if there is none yet.
 * @retval -EBADMSG Noise or a bad frame was counted and dropped. Just carry on.
 */
NTRU_MUST_CHECK int ntru_frame_read(struct ntru_frame_reader *reader, uint8_t byte);

/** @} */

#ifdef __cplusplus
}
#endif

#endif /* NTRU_LINK_H_ */
