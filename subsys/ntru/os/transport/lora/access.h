/* SPDX-License-Identifier: Apache-2.0 */

/* What a LoRa station sends, and when, with no operating system. Times are in milliseconds. */

#ifndef NTRU_OS_LORA_ACCESS_H_
#define NTRU_OS_LORA_ACCESS_H_

#include <ntru/fragment.h>
#include <ntru/session.h>

#include "os/transport/lora/duty.h"

#define LORA_FRAME_MAX 255
#define LORA_HEAD_SIZE 1
#define LORA_MTU       (LORA_FRAME_MAX - LORA_HEAD_SIZE)
#define LORA_PREAMBLE  8
/* A handshake message in fragments, and a few short packets. */
#define LORA_QUEUE_SIZE (NTRU_SESSION_WELCOME_SIZE_MAX * 17 / 16 + 128)

/* Set the members down to `duty`, and start the rest at zero. */
struct ntru_lora_access {
	const struct ntru_channel *channel;
	uint8_t spreading_factor; /* 7 to 10 */
	uint16_t bandwidth_khz;
	struct ntru_duty duty;

	int64_t quiet_until;
	int64_t heard_at;
	int64_t sent_at;
	uint32_t delay; /* of the first packet, after `quiet_until` */
	uint32_t noise;
	uint8_t crowding;
	bool has_asked; /* and an answer is still due */
	size_t queued;
	uint8_t queue[LORA_QUEUE_SIZE]; /* each packet follows its length */
};

/* The air time of a packet of the channel, with its head. */
uint32_t ntru_lora_air_ms(const struct ntru_lora_access *access, size_t len);

/* The same for a message, which may need fragments. */
uint32_t ntru_lora_message_ms(const struct ntru_lora_access *access, size_t len);

uint32_t ntru_lora_round_trip_ms(const struct ntru_lora_access *access);

/* For how long another station may keep the gateway from answering. */
uint32_t ntru_lora_hold_ms(const struct ntru_lora_access *access);

void ntru_lora_access_start(struct ntru_lora_access *access, int64_t now);

/* Queues a packet of 1 to LORA_MTU bytes, or loses it. */
void ntru_lora_put(struct ntru_lora_access *access, const uint8_t *packet, size_t len, int64_t now);

/* How long it is until all that is queued has left. */
uint32_t ntru_lora_backlog_ms(struct ntru_lora_access *access, int64_t now);

/* How long it is until the next frame may leave, or until this must be asked again. */
uint32_t ntru_lora_due_ms(struct ntru_lora_access *access, int64_t now);

/* Takes the frame that is due, and books it. Returns its length. */
size_t ntru_lora_take(struct ntru_lora_access *access, uint8_t frame[LORA_FRAME_MAX], int64_t now);

void ntru_lora_sent(struct ntru_lora_access *access, int64_t now);

/* Takes note of a frame that ended at `at`. Returns whether the channel is to get its packet. */
bool ntru_lora_heard(struct ntru_lora_access *access, const uint8_t *frame, size_t len, int64_t at,
		     int64_t now);

/* For how long a node's receiver must be on, if its service awaits an answer for `due_ms`. */
uint32_t ntru_lora_listen_ms(struct ntru_lora_access *access, uint32_t due_ms, int64_t now);

#endif /* NTRU_OS_LORA_ACCESS_H_ */
