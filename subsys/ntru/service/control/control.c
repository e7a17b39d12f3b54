/* SPDX-License-Identifier: Apache-2.0 */

/* Decides when a node asks, writes its request, and hands each item of the answer to its part. */

#include <errno.h>

#include "base/compiler.h"
#include "service/control/parts.h"
#include "store/crc32.h"

#if defined(CONFIG_NTRU_NODE) && !defined(CONFIG_NTRU_UPDATE_LINK)
#define HAS_SLOT(node) false
#else
#define HAS_SLOT(node) ((node)->control.host->slot != NULL)
#endif

#if defined(CONFIG_NTRU_NODE) && !defined(CONFIG_NTRU_UPDATE)
#define HAS_TRIALS false
#else
#define HAS_TRIALS true
#endif

/* After so many in vain, the node waits for mail or for a new session. */
#define TRIES 8

/* Offsets in a report of the firmware. */
enum {
	REPORT_HASH = 8,
	REPORT_ROOM = REPORT_HASH + NTRU_FIRMWARE_HASH_SIZE,
	REPORT_FLAGS = REPORT_ROOM + 4,
	REPORT_BOARD,
};

void ntru_control_start(struct ntru_node *node)
{
	ntru_command_start(node);
	if (HAS_SLOT(node)) {
		ntru_transfer_start(node);
	}
	if (HAS_TRIALS) {
		struct ntru_firmware running = {0};

		/* It must reach its gateway in time, even if it has nothing else to say. */
		node->control.host->describe(node->user, &running);
		node->control.has_cause = running.is_on_trial;
	}
}

void ntru_control_connected(struct ntru_node *node, bool is_resumed)
{
	struct ntru_control *control = &node->control;

	ntru_clock_connected(node, is_resumed && !control->has_connected);
	control->has_connected = true;
	control->tries = 0;
}

bool ntru_control_has_question(const struct ntru_node *node)
{
	const struct ntru_control *control = &node->control;
	const int64_t now = control_now(node);

	return control->host != NULL &&
	       (control->has_cause || now >= control->clock.due ||
		(control->transfer.is_flowing && now >= control->transfer.due));
}

void ntru_control_mail(void *user)
{
	((struct ntru_node *)user)->control.has_cause = true;
}

/* Returns the digest of the report. */
static NTRU_NOINLINE uint32_t add_report(const struct ntru_node *node, uint8_t **end)
{
	struct ntru_firmware firmware = {0};
	size_t board_len = 0;

	node->control.host->describe(node->user, &firmware);
	while (board_len < NTRU_BOARD_NAME_MAX && firmware.board[board_len] != '\0') {
		board_len++;
	}

	uint8_t *report = ntru_control_add_item(end, CONTROL_FIRMWARE, REPORT_BOARD + board_len);

	report[0] = firmware.major;
	report[1] = firmware.minor;
	put_be16(report + 2, firmware.revision);
	put_be32(report + 4, firmware.build);
	memcpy(report + REPORT_HASH, firmware.hash, sizeof(firmware.hash));
	put_be32(report + REPORT_ROOM, firmware.room);
	report[REPORT_FLAGS] = firmware.is_on_trial;
	memcpy(report + REPORT_BOARD, firmware.board, board_len);
	return ntru_crc32(0, report, REPORT_BOARD + board_len);
}

int ntru_control_request(void *user, uint8_t *payload, size_t size)
{
	struct ntru_node *node = user;
	struct ntru_control *control = &node->control;
	const int64_t now = control_now(node);
	uint8_t *end = payload + CONTROL_REQUEST_HEAD;

	if (!ntru_control_has_question(node)) {
		return -ENODATA;
	}
	if (size < NTRU_SESSION_REQUEST_MAX || control->tries == TRIES) {
		control->serial++;
		control->tries = 0;
		control->has_cause = false;
		control->transfer.is_flowing = false;
		ntru_clock_give_up(node);
		return -ENODATA;
	}
	control->tries++;
	payload[0] = control->serial;
	put_be32(payload + 1, add_report(node, &end));
	if (control->has_reported) {
		end = payload + CONTROL_REQUEST_HEAD;
	}
	control->asks_time = now >= control->clock.due;
	if (control->asks_time) {
		put_be32(ntru_control_add_item(&end, CONTROL_TIME, CONTROL_STAMP_SIZE),
			 (uint32_t)now);
	}
	ntru_command_ask(node, &end);
	if (HAS_SLOT(node)) {
		ntru_transfer_ask(node, &end);
	}
	return (int)(end - payload);
}

int ntru_control_answer(void *user, const uint8_t *payload, size_t len)
{
	struct ntru_node *node = user;
	struct ntru_control *control = &node->control;

	if (len < CONTROL_ANSWER_HEAD || payload[0] != control->serial) {
		return -EALREADY;
	}

	struct packed rest = {payload + CONTROL_ANSWER_HEAD, len - CONTROL_ANSWER_HEAD};
	struct control_item item;

	control->serial++;
	control->tries = 0;
	control->has_cause = false;
	control->has_reported = true;
	/* An answer to a request that was made during a pause does not end the transfer. */
	if (control_now(node) >= control->transfer.due) {
		control->transfer.is_flowing = false;
	}
	while (ntru_control_take_item(&rest, &item)) {
		if (item.kind == CONTROL_TIME) {
			ntru_clock_take(node, &item);
			control->asks_time = false;
		} else if (item.kind == CONTROL_FIRMWARE) {
			control->has_reported = false;
			control->has_cause = true;
		} else if (item.kind == CONTROL_COMMAND) {
			ntru_command_take(node, &item);
		} else if (HAS_SLOT(node)) {
			ntru_transfer_take(node, &item);
		}
	}
	if (control->asks_time) {
		ntru_clock_take(node, &(struct control_item){0});
	}
	return 0;
}

/* What is due already waits for the session, whose timers then decide. */
static uint32_t sooner(uint32_t wait_ms, int64_t left)
{
	return left > 0 && left < (int64_t)wait_ms ? (uint32_t)left : wait_ms;
}

uint32_t ntru_control_wait_ms(const struct ntru_node *node, int64_t polled, uint32_t wait_ms)
{
	const struct ntru_control *control = &node->control;

	if (control->host == NULL) {
		return wait_ms;
	}
	wait_ms = sooner(wait_ms, control->clock.due - polled);
	if (!control->clock.is_set) {
		wait_ms = sooner(wait_ms, control->clock.holds_until - polled);
	}
	return control->transfer.is_flowing ? sooner(wait_ms, control->transfer.due - polled)
					    : wait_ms;
}
