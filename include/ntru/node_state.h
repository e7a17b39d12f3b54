/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief The part of <ntru/node.h> that needs no Zephyr.
 */

#ifndef NTRU_NODE_STATE_H_
#define NTRU_NODE_STATE_H_

#ifdef __cplusplus
extern "C" {
#endif

/** The most values in a reading of earlier firmware. */
#define NTRU_NODE_CONVERTED_MAX 6

/** With sessions, readings are queued in every state but the first. */
enum ntru_node_state {
	NTRU_NODE_STOPPED,    /**< It is not started, or could not start. */
	NTRU_NODE_CONNECTING, /**< It has no session yet. */
	NTRU_NODE_ONLINE,     /**< The gateway answers. In sealed mode, it has started. */
	NTRU_NODE_OFFLINE,    /**< The gateway has not answered for 30 s. */
	NTRU_NODE_REVOKED,    /**< The gateway has revoked it. */
	NTRU_NODE_REFUSED,    /**< One end lacks the other's key. */
};

/** @return A lower-case word for @p state, such as "online", or NULL past the last. */
const char *ntru_node_state_name(enum ntru_node_state state);

#ifdef __cplusplus
}
#endif

#endif /* NTRU_NODE_STATE_H_ */
