/* SPDX-License-Identifier: Apache-2.0 */

/* Binds the flash callbacks of <ntru/queue.h> to a partition. */

#include <errno.h>
#include <string.h>

#include <zephyr/kernel.h>

#include <ntru/queue_flash.h>

#include "os/storage/counter_store.h"
#include "os/storage/flash_area.h"

#define UNRECORDED "ntru/dropped"

/* To the queue, a block that fails its ECC is one that was written in part. */
static int read_torn(const void *area, uint32_t offset, uint8_t *data, size_t len)
{
	int err = ntru_flash_area_read(area, offset, data, len);

	if (err != -EBADMSG) {
		return err;
	}

	/* Only here: the read refuses a user thread, which this call would end. */
	const uint32_t block = flash_area_align(area);

	err = 0;
	for (size_t done = 0, part; err == 0 && done < len; done += part) {
		part = MIN(len - done, block - (offset + done) % block);
		err = ntru_flash_area_read(area, offset + done, data + done, part);
		if (err == -EBADMSG) {
			memset(data + done, 0x5a, part);
			err = 0;
		}
	}
	return err;
}

/* An erase must never take two of the queue's pages. */
static int describe(const struct flash_area *area, struct ntru_queue_flash *pages)
{
	struct ntru_flash flash;

	if (ntru_flash_describe(&flash, area) != 0) {
		return -EINVAL;
	}
	*pages = (struct ntru_queue_flash){
		.read = read_torn,
		.write = flash.write,
		.erase = flash.erase,
		.user = area,
		.page_size = flash.sector_end(area, 0),
		.write_block = flash.write_block,
		.erased = flash.erased,
	};
	for (uint32_t at = 0; at < flash.size; at += pages->page_size) {
		if (flash.sector_end(area, at) != at + pages->page_size ||
		    pages->page_count++ == UINT16_MAX) {
			return -EINVAL;
		}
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

	struct ntru_queue_flash flash;

	if (data_size > NTRU_READING_DATA_MAX || describe(area, &flash) != 0) {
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
