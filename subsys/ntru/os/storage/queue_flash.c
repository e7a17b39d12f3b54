/* SPDX-License-Identifier: Apache-2.0 */

/* Binds the flash callbacks of <ntru/queue.h> to a partition. */

#include <errno.h>

#include <zephyr/drivers/flash.h>
#include <zephyr/kernel.h>
#include <zephyr/storage/flash_map.h>

#include <ntru/queue_flash.h>

#include "os/storage/counter_store.h"

#define UNRECORDED "ntru/dropped"

static int area_read(const void *area, uint32_t offset, uint8_t *data, size_t len)
{
	if (k_is_user_context()) {
		return -EPERM;
	}
	return flash_area_read(area, (off_t)offset, data, len);
}

static int area_write(const void *area, uint32_t offset, const uint8_t *data, size_t len)
{
	if (k_is_user_context()) {
		return -EPERM;
	}
	return flash_area_write(area, (off_t)offset, data, len);
}

static int area_erase(const void *area, uint32_t offset, uint32_t len)
{
	if (k_is_user_context()) {
		return -EPERM;
	}
	/* This also blanks memory that has no erase of its own, such as RRAM. */
	return flash_area_flatten(area, (off_t)offset, len);
}

/* An erase must never reach beyond the partition, or take two of the queue's pages. */
static int count_pages(const struct flash_area *area, struct ntru_queue_flash *flash)
{
	for (size_t at = 0; at < area->fa_size; at += flash->page_size) {
		const off_t start = area->fa_off + (off_t)at;
		struct flash_pages_info page;

		if (flash_get_page_info_by_offs(flash_area_get_device(area), start, &page) != 0 ||
		    page.start_offset != start || page.size > area->fa_size - at ||
		    (at > 0 && page.size != flash->page_size) || flash->page_count == UINT16_MAX) {
			return -EINVAL;
		}
		flash->page_size = page.size;
		flash->page_count++;
	}
	return 0;
}

#ifdef CONFIG_NTRU_COUNTERS
/* If the settings fail too, the count lasts until the next reset. */
static void keep_unrecorded(uint32_t count)
{
	(void)ntru_counter_store(UNRECORDED, count);
}

static void recall_unrecorded(struct ntru_queue *queue)
{
	(void)ntru_counter_load(UNRECORDED, &queue->unrecorded);
	queue->keep_unrecorded = keep_unrecorded;
}

/* The count of boots goes on from the queue's, so that it outlives the readings. */
static void catch_up(const struct ntru_queue *queue, uint32_t boot)
{
	uint32_t counted;

	if (queue->boot > boot && ntru_counter_load(NTRU_COUNTER_BOOTS, &counted) == 0 &&
	    counted == boot) {
		(void)ntru_counter_store(NTRU_COUNTER_BOOTS, queue->boot);
	}
}
#else
static void recall_unrecorded(struct ntru_queue *queue)
{
}

static void catch_up(const struct ntru_queue *queue, uint32_t boot)
{
}
#endif

int ntru_queue_open(struct ntru_queue *queue, uint8_t partition, uint32_t node, uint32_t boot,
		    size_t data_size)
{
	const struct flash_area *area;
	struct ntru_queue_status status;

	if (queue == NULL) {
		return -EINVAL;
	}
	/* Every function refuses this, should the caller ignore an error. */
	*queue = (struct ntru_queue){0};
	if (k_is_user_context()) {
		return -EPERM;
	}

	int err = flash_area_open(partition, &area);

	if (err != 0) {
		return err;
	}

	struct ntru_queue_flash flash = {
		.read = area_read,
		.write = area_write,
		.erase = area_erase,
		.user = area,
		.write_block = (uint8_t)MIN(flash_area_align(area), UINT8_MAX),
		.erased = flash_area_erased_val(area),
	};

	if (data_size > NTRU_READING_DATA_MAX || count_pages(area, &flash) != 0) {
		return -EINVAL;
	}
	queue->flash = flash;
	queue->node = node;
	queue->boot = boot;
	queue->data_size = (uint8_t)data_size;
	recall_unrecorded(queue);
	err = ntru_queue_status(queue, &status);
	catch_up(queue, boot);
	return err;
}
