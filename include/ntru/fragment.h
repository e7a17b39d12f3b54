/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief A channel: messages of any size over any transport.
 *
 * A message that fits the MTU travels as it is. A longer one is cut into authenticated fragments,
 * and those that get lost are sent again. All memory is the caller's; a channel whose messages
 * always fit needs no slots, and no @ref ntru_channel::secret. docs/reference/transports.md has the
 * format.
 *
 * Needs CONFIG_NTRU_LINK. A channel serves one thread. Initialise structs by member name, and
 * start the private members at zero.
 */

#ifndef NTRU_FRAGMENT_H_
#define NTRU_FRAGMENT_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <ntru/check.h>
#include <ntru/link.h>
#include <ntru/transport.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The most fragments of one message. */
#define NTRU_FRAGMENT_COUNT_MAX 512
/** What each fragment adds to its piece of the message. */
#define NTRU_FRAGMENT_OVERHEAD 6
/** The longest packet of a message in fragments, however large the MTU. */
#define NTRU_FRAGMENT_PACKET_MAX (255 + NTRU_FRAGMENT_OVERHEAD)

/** @cond INTERNAL */
struct ntru_transfer {
	uint8_t key[32];
	uint8_t name[11];
	uint8_t phase;
	uint16_t count;
	uint16_t missing;
	uint32_t since;
	uint32_t round_trip; /* as last measured */
};
/** @endcond */

/** Room for one message that arrives in fragments. */
struct ntru_reassembly {
	uint8_t *buffer; /**< As long as the longest message. */
	size_t size;
	/** @cond INTERNAL */
	struct ntru_transfer transfer;
	uint8_t have[NTRU_FRAGMENT_COUNT_MAX / 8];
	/** @endcond */
};

/** Room for one message that leaves in fragments. */
struct ntru_dispatch {
	uint8_t *buffer; /**< A message that fits is copied here. */
	size_t size;
	/**
	 * Take longer messages too, with no copy. Such a one must stay in place while
	 * ntru_channel_sending() is true, or until another is sent from the same address.
	 */
	bool borrow;
	/** @cond INTERNAL */
	struct ntru_transfer transfer;
	const uint8_t *message;
	struct ntru_address to;
	uint32_t round_began;
	uint32_t wait;
	uint8_t round;
	uint8_t tries;
	uint8_t offers; /* of this round */
			/** @endcond */
};

/** What a channel has seen. The counts wrap. */
struct ntru_channel_stats {
	uint32_t packets_sent;
	uint32_t bytes_sent;
	uint32_t fragments_sent; /**< First and later copies. */
	uint32_t refused;        /**< Packets that were malformed, forged, or for no transfer. */
	uint32_t no_room;   /**< Authentic offers for which no slot was free and large enough. */
	uint32_t expired;   /**< Reassemblies that timed out. */
	uint32_t abandoned; /**< Messages that the other end did not confirm. */
};

/** One end of a transport, and its messages under way. */
struct ntru_channel {
	struct ntru_transport *transport;
	/** True at the gateway's end, and false at a node's. */
	bool gateway;
	/** Milliseconds from any start. They may wrap. */
	uint32_t (*now)(void *user);
	/** Copy out the enrolment secret of @p node. @return 0, or a negative errno for none. */
	int (*secret)(void *user, uint32_t node, uint8_t secret[NTRU_LINK_SECRET_SIZE]);
	void *user;

	/** One for each node that is served at a time. */
	struct ntru_reassembly *reassemblies;
	size_t reassembly_count;
	/** The same, or two for sessions, where one message can cause two. */
	struct ntru_dispatch *dispatches;
	size_t dispatch_count;

	/**
	 * How long a sender waits for an answer before it asks again, unless the measured round
	 * trip needs more. 0 means 250 at first, and up to 8,000 while there is no answer.
	 */
	uint16_t retry_ms;
	/**
	 * How often it asks without progress before it gives up. 0 means 16. A reassembly ends
	 * after the first wait times this, and four round trips, without a new fragment.
	 */
	uint8_t tries;

	struct ntru_channel_stats stats; /**< Start it at zero. */
	/** @cond INTERNAL */
	uint32_t busy_until;
	bool was_busy;
	/** @endcond */
};

/**
 * Send a message, or start to: ntru_channel_receive() moves its fragments. Sending a message again
 * while it is under way changes nothing. The long messages for one node take turns.
 * Success does not mean that a message will arrive.
 *
 * @param node The node at one end of the exchange: the sender, or whom the gateway sends to.
 * @param to   From ntru_channel_receive(), or NULL for the transport's own peer.
 * @return 0, or the error of the transport or of ntru_channel::secret.
 * @retval -EMSGSIZE The message is empty, needs too many fragments, or fits no dispatch slot.
 * @retval -EBUSY    All slots that could take it are in use.
 */
NTRU_MUST_CHECK int ntru_channel_send(struct ntru_channel *channel, uint32_t node,
				      const struct ntru_address *to, const uint8_t *message,
				      size_t len);

/**
 * Wait for the next message. Meanwhile answer the other end, resend and time out.
 *
 * @param[out] from    May be NULL.
 * @param[out] message The caller's to read and change until the next call. It is not yet
 *                     authenticated, and may be a duplicate.
 * @param timeout_ms   0 takes at most one packet. May be #NTRU_FOREVER.
 * @return The length of @p message, or the error of the transport.
 * @retval -EAGAIN The time is up.
 */
NTRU_MUST_CHECK int ntru_channel_receive(struct ntru_channel *channel, struct ntru_address *from,
					 uint8_t **message, uint32_t timeout_ms);

/** @return Whether a message is still under way, so that ntru_channel_receive() has work to do. */
bool ntru_channel_sending(const struct ntru_channel *channel);

#ifdef __cplusplus
}
#endif

#endif /* NTRU_FRAGMENT_H_ */
