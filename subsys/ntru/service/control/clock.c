/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Dates the readings of earlier boots. The queue stamps each with the node's own clock, and an
 * anchor ties that boot's clock to the gateway's steady one. Only differences within one era of the
 * steady clock are used, so it does not matter what the gateway's wall clock shows.
 */

#include <errno.h>

#include "base/compiler.h"
#include "service/control/parts.h"

/* A node that switches off after each reading is gone by then, and spends nothing on the time. */
#define SETTLE_MS  5000
#define REFRESH_MS INT32_C(86400000)
/* A gateway withholds the time while it waits for its own clock to be set. */
#define AGAIN_MS 15000
#define HOLD_MS  INT32_C(600000)
/* The error is at most half of the round trip. */
#define TRIP_MAX_MS UINT32_C(60000)

/* An anchor: a boot, an era, and the steady clock when that boot's own read 0. Oldest first. */
enum {
	ANCHOR_ERA = 4,
	ANCHOR_STEADY = 8,
	ANCHOR_SIZE = 16,
	ANCHORS_SIZE = 6 * ANCHOR_SIZE,
};

static size_t load_anchors(const struct ntru_node *node, uint8_t anchors[ANCHORS_SIZE])
{
	const int len = node->host->load(node->user, NTRU_KEPT_CLOCK, anchors, ANCHORS_SIZE);

	return len > 0 && len % ANCHOR_SIZE == 0 ? (size_t)len : 0;
}

static NTRU_NOINLINE uint32_t oldest_boot(const struct ntru_node *node)
{
	struct ntru_reading oldest;
	const int err = ntru_queue_peek(node->queue, &oldest, 0);

	return err == 0 ? oldest.boot : err == -ENOENT ? node->queue->boot : 0;
}

/* Keeps only those that a reading may need. If there are too many, the oldest goes. */
static NTRU_NOINLINE void save_anchor(const struct ntru_node *node, uint32_t oldest)
{
	const uint32_t boot = node->queue->boot;
	uint8_t anchors[ANCHORS_SIZE];
	const size_t loaded = load_anchors(node, anchors);
	size_t len = 0;

	for (size_t at = 0; at < loaded; at += ANCHOR_SIZE) {
		if (get_be32(anchors + at) >= oldest && get_be32(anchors + at) < boot) {
			memmove(anchors + len, anchors + at, ANCHOR_SIZE);
			len += ANCHOR_SIZE;
		}
	}
	if (len == ANCHORS_SIZE) {
		len -= ANCHOR_SIZE;
		memmove(anchors, anchors + ANCHOR_SIZE, len);
	}
	put_be32(anchors + len, boot);
	put_be32(anchors + len + ANCHOR_ERA, node->control.clock.era);
	ntru_control_put_ms(anchors + len + ANCHOR_STEADY, node->control.clock.steady);
	(void)node->host->save(node->user, NTRU_KEPT_CLOCK, anchors, len + ANCHOR_SIZE);
}

void ntru_clock_connected(struct ntru_node *node, bool may_wait)
{
	const int64_t now = control_now(node);

	node->control.clock.due = now + (may_wait ? SETTLE_MS : 0);
	node->control.clock.holds_until = now + HOLD_MS;
	node->control.clock.is_withheld = false;
}

void ntru_clock_give_up(struct ntru_node *node)
{
	struct ntru_clock *clock = &node->control.clock;
	const int64_t now = control_now(node);

	if (now >= clock->due) {
		clock->due = now + REFRESH_MS;
		clock->holds_until = now;
	}
}

void ntru_clock_take(struct ntru_node *node, const struct control_item *item)
{
	struct ntru_clock *clock = &node->control.clock;
	const int64_t now = control_now(node);
	const uint32_t trip =
		item->len < CONTROL_TIME_SIZE ? UINT32_MAX : (uint32_t)now - get_be32(item->value);

	/* An answer that is of no use is asked for again, but not without end. */
	if (trip > TRIP_MAX_MS) {
		clock->is_withheld = true;
		clock->due = now + (now < clock->holds_until ? AGAIN_MS : REFRESH_MS / 24);
		return;
	}

	const int64_t then = now - trip / 2;
	const int64_t wall = ntru_control_get_ms(item->value + 16);

	clock->era = get_be32(item->value + 4);
	clock->steady = ntru_control_get_ms(item->value + 8) - then;
	clock->is_set = true;
	if (wall > 0) {
		clock->wall = wall - then;
		clock->has_wall = true;
	}
	clock->due = now + REFRESH_MS;
	save_anchor(node, oldest_boot(node));
}

bool ntru_clock_date(struct ntru_node *node, struct ntru_reading *reading)
{
	if (node->control.host == NULL || reading->boot == node->queue->boot) {
		return true;
	}

	struct ntru_clock *clock = &node->control.clock;
	const int64_t now = control_now(node);
	uint8_t anchors[ANCHORS_SIZE];
	const size_t len = load_anchors(node, anchors);
	const uint8_t *anchor = anchors;

	while (anchor < anchors + len && get_be32(anchor) != reading->boot) {
		anchor += ANCHOR_SIZE;
	}
	if (anchor == anchors + len) {
		return true;
	}
	if (!clock->is_set) {
		if (now < clock->holds_until && !clock->is_withheld && clock->due > now) {
			clock->due = now + 1; /* later than this poll, so that another follows */
		}
		return now >= clock->holds_until;
	}

	const int64_t age =
		now + clock->steady -
		(ntru_control_get_ms(anchor + ANCHOR_STEADY) + (int64_t)reading->taken_ms);

	/* Each anchor is a little off, so a fresh reading may seem to lie ahead. */
	if (get_be32(anchor + ANCHOR_ERA) == clock->era && age > -(int64_t)TRIP_MAX_MS &&
	    age < (int64_t)NTRU_AGE_UNKNOWN) {
		reading->age_ms = age < 0 ? 0 : (uint32_t)age;
	}
	return true;
}

int ntru_clock_wall(const struct ntru_node *node, int64_t *unix_ms)
{
	if (!node->control.clock.has_wall) {
		return -EAGAIN;
	}
	*unix_ms = control_now(node) + node->control.clock.wall;
	return 0;
}
