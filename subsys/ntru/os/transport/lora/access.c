/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Zephyr's API cannot tell whether the air is busy. So each frame says for how long its sender will
 * go on, and a node that speaks unasked first waits for a random time.
 *
 * A node that is out of air time holds its packets. What is useless once the other end has stopped
 * waiting is dropped: a node's fragments, and all of a gateway's packets.
 */

#include "os/transport/lora/access.h"

#include <string.h>

#include "link/channel/fragment.h"

/* The head: who sends, and how long the rest of its burst is, in halves of the longest frame. */
#define FROM_NODE    0xa0
#define FROM_GATEWAY 0xc0
#define REST_MASK    0x1f

/* For the other end to change from sending to receiving, and to start its next reception. */
#define TURN_MS 50
#define GAP_MS  20
/* A packet that is queued so soon after one was heard is an answer. */
#define ANSWER_MS 250
/* A repeat doubles the random wait, so many times at most, and so many first tries halve it. */
#define DOUBLINGS 4
#define EASING    6
/* For the other end's work, beside a longest frame each way. */
#define WORK_MS 500

/* Semtech's formula, for a header, a CRC and a coding rate of 4/5. */
uint32_t ntru_lora_air_ms(const struct ntru_lora_access *access, size_t len)
{
	const uint32_t block_bits = 4U * access->spreading_factor;
	const uint32_t blocks = (8 * (uint32_t)(LORA_HEAD_SIZE + len) + 43) / block_bits;
	const uint32_t quarter_symbols = 4 * (LORA_PREAMBLE + 8 + 5 * blocks) + 17;

	return (quarter_symbols << (access->spreading_factor - 2)) / access->bandwidth_khz + 1;
}

uint32_t ntru_lora_message_ms(const struct ntru_lora_access *access, size_t len)
{
	const size_t piece = LORA_MTU - NTRU_FRAGMENT_OVERHEAD;

	return len <= LORA_MTU
		       ? ntru_lora_air_ms(access, len)
		       : (uint32_t)(len / piece) * ntru_lora_air_ms(access, LORA_MTU) +
				 ntru_lora_air_ms(access, len % piece + NTRU_FRAGMENT_OVERHEAD) +
				 2 * ntru_lora_air_ms(access, CONTROL_SIZE);
}

static uint32_t rest_unit_ms(const struct ntru_lora_access *access)
{
	return ntru_lora_air_ms(access, LORA_MTU) / 2;
}

uint32_t ntru_lora_round_trip_ms(const struct ntru_lora_access *access)
{
	return 2 * ntru_lora_air_ms(access, LORA_MTU) + WORK_MS;
}

uint32_t ntru_lora_hold_ms(const struct ntru_lora_access *access)
{
	return REST_MASK * rest_unit_ms(access);
}

void ntru_lora_access_start(struct ntru_lora_access *access, int64_t now)
{
	access->heard_at = access->sent_at = INT32_MIN;
	ntru_duty_start(&access->duty, now);
}

static uint32_t queued_ms(const struct ntru_lora_access *access, uint32_t gap)
{
	uint32_t ms = 0;

	for (size_t at = 0; at < access->queued; at += 1 + access->queue[at]) {
		ms += ntru_lora_air_ms(access, access->queue[at]) + gap;
	}
	return ms;
}

static bool is_queued(const struct ntru_lora_access *access, const uint8_t *packet, size_t len)
{
	for (size_t at = 0; at < access->queued; at += 1 + access->queue[at]) {
		if (access->queue[at] == len && memcmp(access->queue + at + 1, packet, len) == 0) {
			return true;
		}
	}
	return false;
}

static bool can_spend(struct ntru_lora_access *access, uint32_t air, int64_t now)
{
	if (ntru_duty_wait(&access->duty, queued_ms(access, 0) + air, now) == 0) {
		return true;
	}
	ntru_duty_note_wait(&access->duty, now);
	return false;
}

/* Each packet ends in a MAC, so no two nodes draw the same delays. */
static uint32_t draw_delay(struct ntru_lora_access *access, const uint8_t *packet, size_t len)
{
	if (access->has_asked) {
		access->crowding =
			(uint8_t)sooner(access->crowding + EASING, DOUBLINGS * EASING + EASING - 1);
	} else if (access->crowding > 0) {
		access->crowding--;
	}
	access->has_asked = true;

	const uint32_t window = 8 * ntru_lora_air_ms(access, CONTROL_SIZE)
				<< access->crowding / EASING;

	for (size_t i = 0; i < len; i++) {
		access->noise = (access->noise + packet[i]) * 1664525U + 1013904223U;
	}
	return window * (access->noise >> 24) / 256;
}

void ntru_lora_put(struct ntru_lora_access *access, const uint8_t *packet, size_t len, int64_t now)
{
	const bool is_gateway = access->channel->gateway;
	const bool is_perishable = is_gateway || packet[0] >= TYPE_FRAGMENT;
	/* The last of the air time is for short packets, such as acknowledgements. */
	const uint32_t spared = len > LORA_MTU / 2 ? access->duty.allowance / 16 : 0;

	if (access->queued + 1 + len > sizeof(access->queue) || is_queued(access, packet, len) ||
	    (is_perishable && !can_spend(access, ntru_lora_air_ms(access, len) + spared, now))) {
		return;
	}
	if (access->queued == 0) {
		access->quiet_until = access->quiet_until > now ? access->quiet_until : now;
		access->delay = is_gateway || now - access->heard_at < ANSWER_MS
					? 0
					: draw_delay(access, packet, len);
	}
	access->queue[access->queued] = (uint8_t)len;
	memcpy(access->queue + access->queued + 1, packet, len);
	access->queued += 1 + len;
}

/* The air time that must be free before the queue starts. A node offers only what it can send. */
static uint32_t needed_ms(const struct ntru_lora_access *access)
{
	const uint8_t *first = access->queue + 1;
	const bool offers = !access->channel->gateway && access->queue[0] == CONTROL_SIZE &&
			    first[0] == TYPE_OFFER;

	return queued_ms(access, 0) +
	       (offers ? ntru_lora_message_ms(access, get_be16(first + 1 + NAME_LENGTH)) +
				 access->duty.allowance / 16
		       : 0);
}

static uint32_t wait_ms(struct ntru_lora_access *access, int64_t now)
{
	const uint32_t dry_ms = ntru_duty_wait(&access->duty, needed_ms(access), now);

	if (dry_ms != 0) {
		ntru_duty_note_wait(&access->duty, now);
	}
	/* Nodes that ran dry together must not start together, so the delay comes after this. */
	if (dry_ms != 0 && now + dry_ms > access->quiet_until) {
		access->quiet_until = now + dry_ms;
	}

	const int64_t left = access->quiet_until + access->delay - now;

	return left > 0 ? (uint32_t)left : 0;
}

uint32_t ntru_lora_backlog_ms(struct ntru_lora_access *access, int64_t now)
{
	return access->queued == 0 ? 0 : wait_ms(access, now) + queued_ms(access, GAP_MS);
}

uint32_t ntru_lora_due_ms(struct ntru_lora_access *access, int64_t now)
{
	return access->queued == 0 ? NTRU_FOREVER : sooner(wait_ms(access, now), 60000);
}

size_t ntru_lora_take(struct ntru_lora_access *access, uint8_t frame[LORA_FRAME_MAX], int64_t now)
{
	const size_t len = access->queue[0];
	const uint32_t unit = rest_unit_ms(access);

	memcpy(frame + LORA_HEAD_SIZE, access->queue + 1, len);
	access->queued -= 1 + len;
	memmove(access->queue, access->queue + 1 + len, access->queued);
	frame[0] = (uint8_t)((access->channel->gateway ? FROM_GATEWAY : FROM_NODE) |
			     sooner((queued_ms(access, TURN_MS) + unit - 1) / unit, REST_MASK));
	ntru_duty_spend(&access->duty, ntru_lora_air_ms(access, len), now);
	return LORA_HEAD_SIZE + len;
}

void ntru_lora_sent(struct ntru_lora_access *access, int64_t now)
{
	access->sent_at = now;
	access->quiet_until = now + GAP_MS;
	access->delay = 0;
}

/*
 * The answer to a handshake message is as long as the message. A gateway takes one on only if it
 * can pay for that and still serve the nodes that have joined, and not while it sends another.
 */
static bool admits(struct ntru_lora_access *access, const uint8_t *packet, size_t len, int64_t now)
{
	const struct ntru_channel *channel = access->channel;
	const uint32_t allowance = access->duty.allowance;

	if (len != CONTROL_SIZE || (packet[0] & ~ROUND_MASK) != TYPE_OFFER) {
		return true;
	}

	const uint8_t *name = packet + 1;
	const size_t offered = get_be16(name + NAME_LENGTH);
	const uint32_t air = ntru_lora_message_ms(access, offered) + allowance / 8;

	for (size_t i = 0; i < channel->reassembly_count; i++) {
		const struct ntru_transfer *held = &channel->reassemblies[i].transfer;

		if (held->phase != TRANSFER_FREE && memcmp(held->name, name, NAME_SIZE) == 0) {
			return true;
		}
	}
	return offered / 2 <= LORA_MTU ||
	       (!ntru_channel_sending(channel) && can_spend(access, air, now));
}

bool ntru_lora_heard(struct ntru_lora_access *access, const uint8_t *frame, size_t len, int64_t at,
		     int64_t now)
{
	const bool is_gateway = access->channel->gateway;

	if (len <= LORA_HEAD_SIZE ||
	    (frame[0] & ~REST_MASK) != (is_gateway ? FROM_NODE : FROM_GATEWAY)) {
		return false;
	}

	const uint32_t rest_ms = (frame[0] & REST_MASK) * rest_unit_ms(access);

	access->heard_at = now;
	access->quiet_until = at + rest_ms + TURN_MS;
	return !is_gateway || admits(access, frame + LORA_HEAD_SIZE, len - LORA_HEAD_SIZE, now);
}

uint32_t ntru_lora_listen_ms(struct ntru_lora_access *access, uint32_t due_ms, int64_t now)
{
	/* An answer follows soon, unless the gateway is heard to be busy. */
	int64_t until = access->sent_at + 2 * (int64_t)ntru_lora_round_trip_ms(access);

	if (access->queued == 0) {
		const int64_t busy_until = access->heard_at + ntru_lora_hold_ms(access);

		until = busy_until > until ? busy_until : until;
		access->has_asked = access->has_asked && due_ms != 0;
	}
	return until > now ? sooner(due_ms, (uint32_t)(until - now)) : 0;
}
