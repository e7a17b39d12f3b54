/* SPDX-License-Identifier: Apache-2.0 */

/* What a simulated node has for commands and updates: kept values, a slot, and a bootloader. */

#include "fleet.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define SLOT_SIZE (1024 * 1024)
#define PAGE_SIZE 4096

/* The anchors of the clock are of no use without the queue, and so last only as long as that. */
static struct ntru_fleet_value *value_of(struct ntru_fleet_node *node, unsigned int id)
{
	return id == NTRU_KEPT_COMMAND    ? &node->state->command
	       : id == NTRU_KEPT_INTERVAL ? &node->state->interval
	       : id == NTRU_KEPT_UPDATE   ? &node->state->update
					  : NULL;
}

int ntru_fleet_load(struct ntru_fleet_node *node, unsigned int id, uint8_t *value, size_t size)
{
	const struct ntru_fleet_value *kept = value_of(node, id);
	const size_t len = id == NTRU_KEPT_CLOCK ? node->anchors_len : kept != NULL ? kept->len : 0;

	if (len == 0 || len > size || (kept != NULL && len > sizeof(kept->bytes))) {
		return -ENOENT;
	}
	memcpy(value, kept != NULL ? kept->bytes : node->anchors, len);
	return (int)len;
}

int ntru_fleet_save(struct ntru_fleet_node *node, unsigned int id, const uint8_t *value, size_t len)
{
	struct ntru_fleet_value *kept = value_of(node, id);

	if (id == NTRU_KEPT_CLOCK && len <= sizeof(node->anchors)) {
		memcpy(node->anchors, value, len);
		node->anchors_len = len;
	} else if (kept != NULL && len <= sizeof(kept->bytes)) {
		memcpy(kept->bytes, value, len);
		kept->len = (uint8_t)len;
	} else {
		return -ENOSPC;
	}
	return 0;
}

static void describe(void *user, struct ntru_firmware *firmware)
{
	const struct ntru_fleet_node *node = user;
	const struct ntru_fleet_state *state = node->state;

	*firmware = (struct ntru_firmware){
		.board = node->plan->board,
		.major = state->major,
		.minor = state->minor,
		.revision = state->revision,
		.build = state->build,
		.room = SLOT_SIZE,
	};
	memcpy(firmware->hash, state->hash, sizeof(state->hash));
}

static void interval_changed(void *user)
{
	struct ntru_fleet_node *node = user;

	node->next_reading = ntru_host_now();
	node->counts->intervals_set++;
}

/* The slot is in RAM, and only as large as what it holds. */
static int write_slot(void *user, uint32_t offset, const uint8_t *data, size_t len, uint32_t *page)
{
	struct ntru_host_bytes *slot = &((struct ntru_fleet_node *)user)->slot;
	const size_t gap = offset > slot->len ? offset - slot->len : 0;

	slot->len = offset - gap;

	uint8_t *room = ntru_host_room(slot, gap + len);

	if (room == NULL) {
		return -ENOMEM;
	}
	memset(room, 0, gap);
	memcpy(room + gap, data, len);
	slot->len += gap + len;
	*page = (uint32_t)(slot->len - 1) / PAGE_SIZE * PAGE_SIZE;
	return 0;
}

static int read_slot(void *user, uint32_t offset, uint8_t *data, size_t len)
{
	const struct ntru_host_bytes *slot = &((struct ntru_fleet_node *)user)->slot;

	if (offset > slot->len || len > slot->len - offset) {
		return -EINVAL;
	}
	memcpy(data, slot->data + offset, len);
	return 0;
}

static int request_trial(void *user, uint32_t size)
{
	(void)user;
	(void)size;
	return 0;
}

/* No image runs, and no signature is checked: chance decides its trial. */
static void reset(void *user)
{
	struct ntru_fleet_node *node = user;
	struct ntru_fleet_state *state = node->state;
	struct ntru_firmware image = {0};

	if (ntru_image_describe(read_slot, node, &image) != 0 ||
	    ntru_fleet_happens(node->plan, node->plan->rollbacks)) {
		node->counts->rollbacks++;
	} else {
		state->major = image.major;
		state->minor = image.minor;
		state->revision = image.revision;
		state->build = image.build;
		memcpy(state->hash, image.hash, sizeof(state->hash));
		node->counts->updates++;
	}
	free(node->slot.data);
	node->slot = (struct ntru_host_bytes){0};
	node->booted = false;
}

static const struct ntru_image_slot slot = {
	.write = write_slot, .read = read_slot, .request_trial = request_trial, .reset = reset};

void ntru_fleet_control_init(struct ntru_fleet_node *node)
{
	static const struct ntru_control_host host = {
		.describe = describe, .interval_changed = interval_changed, .slot = &slot};

	node->service.control = (struct ntru_control){.host = &host, .takes_interval = true};
}
