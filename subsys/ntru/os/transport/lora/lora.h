/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A transport on Zephyr's LoRa API. It has no thread: send() queues, and each receive() transmits
 * at most one frame, for which it may outlast its timeout.
 */

#ifndef NTRU_OS_LORA_LORA_H_
#define NTRU_OS_LORA_LORA_H_

#include <zephyr/device.h>
#include <zephyr/kernel.h>

#include "os/transport/lora/access.h"

struct lora_arrival {
	uint32_t at;
	uint8_t len;
	uint8_t frame[LORA_FRAME_MAX];
};

/* Set `radio`, `due_ms`, and the callbacks and `user` of `access.duty`. Start the rest at zero. */
struct ntru_lora {
	struct ntru_transport transport;
	const struct device *radio;
	/* A node's: for how long an answer is due. It gets the same `user`. */
	uint32_t (*due_ms)(void *user);
	struct ntru_lora_access access;

	sys_snode_t entry;
	bool is_listening;
	struct k_msgq arrivals;
	struct lora_arrival room[3];
	struct lora_arrival held;
};

/* Gives `channel` this transport, and timers to suit it. Returns 0, or the driver's error. */
int ntru_lora_open(struct ntru_lora *lora, struct ntru_channel *channel);

/* Switches the receiver as is needed now. Returns for how long that holds, or the radio's error. */
int64_t ntru_lora_tend(struct ntru_lora *lora);

/* Switches the receiver off, until the transport is next used. */
void ntru_lora_rest(struct ntru_lora *lora);

/* The same, before the power goes. The device must not start again before its clock reads `then`.
 */
void ntru_lora_leave(struct ntru_lora *lora, int64_t then);

/* Switches the receiver off for good. */
void ntru_lora_close(struct ntru_lora *lora);

#endif /* NTRU_OS_LORA_LORA_H_ */
