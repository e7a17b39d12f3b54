/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Fetches an image piece by piece. What is kept of its progress is the start of a page: a power cut
 * may have torn a write behind that, so the page is erased and fetched again.
 */

#include <errno.h>

#include "base/compiler.h"
#include "service/control/parts.h"
#include "store/crc32.h"

enum phase {
	NONE,
	RECEIVING,
	INSTALLED, /* the bootloader was asked; which image now runs tells how that went */
	UNFIT,
	FLASH_FAILED,
	DAMAGED,
};

/* An offer is a token, a size and a CRC. What is kept has the progress and the phase too. */
enum {
	OFFER_SIZE = 12,
	KEPT_SIZE = OFFER_SIZE + 5,
	PIECE_DATA = CONTROL_TOKEN_SIZE + 4,
	STATUS_SIZE = PIECE_DATA + 3,
};

#define KEEP_EVERY 4096
#define PIECE_MAX  1024
/* For a link whose packets are too short for a useful piece, so that it goes in fragments. */
#define PIECE_MIN        64
#define PIECE_FRAGMENTED 256
#define PIECE_OVERHEAD                                                                             \
	(NTRU_SESSION_OVERHEAD + CONTROL_ANSWER_HEAD + CONTROL_ITEM_HEAD + PIECE_DATA)

static void read_offer(struct ntru_download *transfer, const uint8_t *offer)
{
	*transfer = (struct ntru_download){
		.token = get_be32(offer),
		.size = get_be32(offer + 4),
		.crc = get_be32(offer + 8),
	};
}

void ntru_transfer_start(struct ntru_node *node)
{
	struct ntru_download *transfer = &node->control.transfer;
	uint8_t kept[KEPT_SIZE];

	if (node->host->load(node->user, NTRU_KEPT_UPDATE, kept, sizeof(kept)) == KEPT_SIZE) {
		read_offer(transfer, kept);
		transfer->offset = transfer->kept = get_be32(kept + OFFER_SIZE);
		transfer->phase = kept[KEPT_SIZE - 1];
		transfer->is_flowing = transfer->phase == RECEIVING;
	}
}

/* Enters a phase, and has the gateway told. */
static void keep(struct ntru_node *node, enum phase phase, uint32_t offset)
{
	struct ntru_download *transfer = &node->control.transfer;
	uint8_t kept[KEPT_SIZE];

	put_be32(kept, transfer->token);
	put_be32(kept + 4, transfer->size);
	put_be32(kept + 8, transfer->crc);
	put_be32(kept + OFFER_SIZE, offset);
	kept[KEPT_SIZE - 1] = (uint8_t)phase;
	transfer->kept = offset;
	transfer->phase = node->host->save(node->user, NTRU_KEPT_UPDATE, kept, sizeof(kept)) == 0
				  ? (uint8_t)phase
				  : FLASH_FAILED;
	node->control.has_cause |= transfer->phase != RECEIVING;
}

static uint16_t piece_size(const struct ntru_node *node)
{
	const size_t mtu = node->channel->transport->mtu;

	if (mtu < PIECE_OVERHEAD + PIECE_MIN) {
		return PIECE_FRAGMENTED;
	}

	const size_t fit = (mtu - PIECE_OVERHEAD) & ~(size_t)(NTRU_IMAGE_ALIGNMENT - 1);

	return fit < PIECE_MAX ? (uint16_t)fit : PIECE_MAX;
}

void ntru_transfer_ask(const struct ntru_node *node, uint8_t **end)
{
	const struct ntru_download *transfer = &node->control.transfer;

	if (transfer->phase != NONE) {
		uint8_t *status = ntru_control_add_item(end, CONTROL_TRANSFER, STATUS_SIZE);

		put_be32(status, transfer->token);
		put_be32(status + 4, transfer->offset);
		put_be16(status + 8, control_now(node) >= transfer->due ? piece_size(node) : 0);
		status[10] = transfer->phase;
	}
}

static void take_offer(struct ntru_node *node, const uint8_t *offer, uint32_t room)
{
	struct ntru_download *transfer = &node->control.transfer;

	read_offer(transfer, offer);
	keep(node, transfer->size > 0 && transfer->size <= room ? RECEIVING : UNFIT, 0);
	transfer->is_flowing = true;
}

static void take_piece(struct ntru_node *node, uint32_t offset, const uint8_t *data, size_t len)
{
	const struct ntru_image_slot *slot = node->control.host->slot;
	struct ntru_download *transfer = &node->control.transfer;
	const uint32_t left = transfer->size - offset;
	uint32_t page = 0;

	if (offset != transfer->offset || offset > transfer->size || len == 0 || len > left ||
	    (len < left && len % NTRU_IMAGE_ALIGNMENT != 0)) {
		return;
	}
	if (slot->write(node->user, offset, data, len, &page) != 0) {
		keep(node, FLASH_FAILED, 0);
		return;
	}
	transfer->offset += (uint32_t)len;
	transfer->is_flowing = true;
	if (len == left) {
		keep(node, RECEIVING, transfer->size);
		return;
	}
	transfer->due = control_now(node) + slot->pause_ms;
	if (page >= transfer->kept + KEEP_EVERY) {
		keep(node, RECEIVING, page);
	}
}

/* Tells an image that the flash has spoilt, or that mcumgr has overwritten, from a bad one. */
static NTRU_NOINLINE bool is_whole(const struct ntru_node *node)
{
	const struct ntru_download *transfer = &node->control.transfer;
	uint8_t block[64];
	uint32_t crc = 0;

	for (uint32_t at = 0; at < transfer->size; at += sizeof(block)) {
		const size_t len = transfer->size - at < sizeof(block)
					   ? (size_t)(transfer->size - at)
					   : sizeof(block);

		if (node->control.host->slot->read(node->user, at, block, len) != 0) {
			return false;
		}
		crc = ntru_crc32(crc, block, len);
	}
	return crc == transfer->crc;
}

static void install(struct ntru_node *node)
{
	const struct ntru_image_slot *slot = node->control.host->slot;
	struct ntru_download *transfer = &node->control.transfer;

	if (!is_whole(node)) {
		transfer->offset = 0;
		keep(node, transfer->is_second_try ? DAMAGED : RECEIVING, 0);
		transfer->is_second_try = true;
		transfer->is_flowing = true;
	} else if (slot->request_trial(node->user, transfer->size) != 0) {
		keep(node, FLASH_FAILED, 0);
	} else {
		/* Not before the request: a power cut between the two would look like a rollback.
		 */
		keep(node, INSTALLED, transfer->size);
		slot->reset(node->user);
	}
}

void ntru_transfer_take(struct ntru_node *node, const struct control_item *item)
{
	const struct ntru_download *transfer = &node->control.transfer;
	struct ntru_firmware running = {0};

	/* During a trial the slot holds the image that a rollback needs. */
	node->control.host->describe(node->user, &running);
	if (item->len < CONTROL_TOKEN_SIZE || running.is_on_trial) {
		return;
	}
	if (transfer->phase == NONE || get_be32(item->value) != transfer->token) {
		if (item->kind == CONTROL_TRANSFER && item->len >= OFFER_SIZE) {
			take_offer(node, item->value, running.room);
		}
	} else if (transfer->phase != RECEIVING) {
		return;
	} else if (item->kind == CONTROL_PIECE && item->len >= PIECE_DATA) {
		take_piece(node, get_be32(item->value + 4), item->value + PIECE_DATA,
			   item->len - PIECE_DATA);
	} else if (item->kind == CONTROL_INSTALL && transfer->offset == transfer->size) {
		install(node);
	}
}
