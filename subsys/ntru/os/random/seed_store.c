/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The seed's two flash pages. One holds a record of <ntru/provision.h>, and the other is erased.
 *
 * A ratchet writes the successor to the spare page, reads it back, erases the old page, and only
 * then gives out a key. So a whole record exists at every moment; if there are two, the older one's
 * key was never used, and the newer one counts. Generation 0 always counts, since it may be a new
 * seed that was flashed beside the one in use.
 */

#include <errno.h>
#include <string.h>

#include <zephyr/drivers/flash.h>
#include <ntru_compat/flash_map.h>

#include <ntru/provision.h>

#include "base/wipe.h"
#include "os/random/seed.h"
#include "os/storage/flash_area.h"
#include "symmetric/hmac.h"

#if !PARTITION_EXISTS(ntru_seed_partition)
#error "CONFIG_NTRU_RANDOM_SEED needs an ntru_partition, or an ntru_seed_partition of two pages"
#endif

#define HALF ((off_t)PARTITION_SIZE(ntru_seed_partition) / 2)

/* A record, padded to whole units of writing. */
#define SLOT_SIZE                                                                                  \
	ROUND_UP(NTRU_PROVISION_SEED_SIZE,                                                         \
		 DT_PROP_OR(NTRU_PARTITION_MEMORY(ntru_seed_partition), write_block_size, 64))

struct slot {
	uint8_t bytes[SLOT_SIZE] __aligned(4);
	struct ntru_provision_seed record; /* points into bytes */
	off_t offset;
};

struct ratchet {
	struct slot slots[2];
	struct {
		uint8_t seed[NTRU_SEED_SIZE];
		uint8_t key[NTRU_SEED_SIZE];
	} next;
};

static const char label[] = NTRU_SEED_LABEL;

/* If the halves shared a page, erasing one would destroy both. */
static bool halves_are_pages(const struct flash_area *area)
{
	for (off_t offset = area->fa_off; offset < area->fa_off + 2 * HALF; offset += HALF) {
		struct flash_pages_info page;

		if (flash_get_page_info_by_offs(flash_area_get_device(area), offset, &page) != 0 ||
		    page.start_offset != offset || HALF % page.size != 0) {
			return false;
		}
	}
	return true;
}

static int read_slot(const struct flash_area *area, struct slot *slot)
{
	const int err = ntru_flash_area_read(area, (uint32_t)slot->offset, slot->bytes, SLOT_SIZE);

	if (err != 0) {
		return err == -EBADMSG ? err : -EIO;
	}
	return ntru_provision_seed_read(&slot->record, slot->bytes, SLOT_SIZE);
}

/* Returns the index of the slot that counts. */
static int find_newest(const struct flash_area *area, struct slot slots[2])
{
	const int first = read_slot(area, &slots[0]);
	const int second = read_slot(area, &slots[1]);

	/* A page that cannot be read might hold the newer record. */
	if (first == -EIO || second == -EIO) {
		return -EIO;
	}
	if (first == 0 && second == 0) {
		return slots[0].record.generation != 0 &&
		       slots[1].record.generation > slots[0].record.generation;
	}
	if (first == 0 || second == 0) {
		return second == 0;
	}
	return first == -ENOENT ? second : first;
}

static int write_slot(const struct flash_area *area, struct slot *slot,
		      const struct ntru_provision_seed *record)
{
	memset(slot->bytes, flash_area_erased_val(area), SLOT_SIZE);

	/* Erase even a page that reads as blank: its last erase may have been cut short. */
	if (ntru_provision_seed_write(record, slot->bytes, SLOT_SIZE) < 0 ||
	    flash_area_flatten(area, slot->offset, HALF) != 0 ||
	    flash_area_write(area, slot->offset, slot->bytes, SLOT_SIZE) != 0 ||
	    read_slot(area, slot) != 0 || slot->record.generation != record->generation) {
		return -EIO;
	}
	return 0;
}

static int advance(const struct flash_area *area, struct ratchet *ratchet)
{
	const int newest = find_newest(area, ratchet->slots);

	if (newest < 0) {
		return newest;
	}

	struct slot *old = &ratchet->slots[newest];
	const struct ntru_provision_seed successor = {
		.generation = old->record.generation + 1,
		.seed = ratchet->next.seed,
	};

	if (successor.generation == 0) {
		return -EOVERFLOW;
	}

	const int derived =
		ntru_hkdf(NULL, old->record.seed, NTRU_SEED_SIZE, label, sizeof(label) - 1,
			  (uint8_t *)&ratchet->next, sizeof(ratchet->next));

	ntru_wipe_hkdf_stack();
	if (derived != 0 || write_slot(area, &ratchet->slots[1 - newest], &successor) != 0 ||
	    flash_area_flatten(area, old->offset, HALF) != 0 || read_slot(area, old) != -ENOENT) {
		return -EIO;
	}
	return 0;
}

int ntru_seed_ratchet(uint8_t key[NTRU_SEED_SIZE])
{
	struct ratchet ratchet = {.slots[1].offset = HALF};
	const struct flash_area *area;

	ntru_wipe(key, NTRU_SEED_SIZE);
	if (flash_area_open(PARTITION_ID(ntru_seed_partition), &area) != 0) {
		return -EIO;
	}

	const int err = halves_are_pages(area) ? advance(area, &ratchet) : -EINVAL;

	if (err == 0) {
		memcpy(key, ratchet.next.key, NTRU_SEED_SIZE);
	}
	ntru_wipe(&ratchet, sizeof(ratchet));
	flash_area_close(area);
	return err;
}
