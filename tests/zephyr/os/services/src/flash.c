/* SPDX-License-Identifier: Apache-2.0 */

#include "flash.h"

#include <string.h>

#include <zephyr/drivers/flash.h>
#include <zephyr/ztest.h>

#include <ntru/provision.h>
#include <ntru_compat/device.h>

#define WORD_SIZE DT_PROP(DT_NODELABEL(failing_cells), write_block_size)

struct failing_flash flash;

/* Not in a header, but how Zephyr's own tests mount the settings again. */
extern bool settings_subsys_initialized;

/* The bits of byte `at`, out of `len`, that the current step gets to change. */
static uint8_t reach(size_t at, size_t len)
{
	if (!flash.off || flash.tear == TEAR_COMPLETE) {
		return 0xFF;
	}
	if (flash.tear == TEAR_SOME_BITS) {
		return (uint8_t)(((flash.steps + at) * 2654435761U) >> 24);
	}
	return flash.tear == TEAR_FIRST_HALF && at < len / 2 ? 0xFF : 0;
}

static bool is_worn(size_t offset)
{
	return &flash.cells[ROUND_DOWN(offset, PAGE_SIZE)] == flash.worn_page;
}

static int read_cells(const struct device *dev, off_t offset, void *data, size_t len)
{
	if (flash.off || flash.unreadable) {
		return -EIO;
	}
	memcpy(data, &flash.cells[offset], len);
	return 0;
}

static int write_cells(const struct device *dev, off_t offset, const void *data, size_t len)
{
	const uint8_t *bytes = data;

	zassert_true(offset % WORD_SIZE == 0 && len % WORD_SIZE == 0);
	for (size_t word = 0; word < len && !flash.off; word += WORD_SIZE) {
		flash.off = ++flash.steps == flash.cut_at;
		for (size_t i = 0;
		     i < WORD_SIZE && !flash.ignores_writes && !is_worn(offset + word); i++) {
			flash.cells[offset + word + i] &= bytes[word + i] | ~reach(i, WORD_SIZE);
		}
	}
	return flash.off ? -EIO : 0;
}

static int erase_cells(const struct device *dev, off_t offset, size_t len)
{
	zassert_true(offset % PAGE_SIZE == 0 && len % PAGE_SIZE == 0);
	for (size_t page = 0; page < len && !flash.off; page += PAGE_SIZE) {
		flash.off = ++flash.steps == flash.cut_at;
		flash.erases++;
		for (size_t i = 0;
		     i < PAGE_SIZE && !flash.ignores_erases && !is_worn(offset + page); i++) {
			flash.cells[offset + page + i] |= reach(i, PAGE_SIZE);
		}
	}
	return flash.off ? -EIO : 0;
}

static const struct flash_parameters *get_parameters(const struct device *dev)
{
	static const struct flash_parameters parameters = {
		.write_block_size = WORD_SIZE,
		.erase_value = 0xFF,
	};

	return &parameters;
}

static void get_layout(const struct device *dev, const struct flash_pages_layout **layout,
		       size_t *count)
{
	static const struct flash_pages_layout pages = {FLASH_SIZE / PAGE_SIZE, PAGE_SIZE};

	*layout = &pages;
	*count = 1;
}

static DEVICE_API(flash, api) = {
	.read = read_cells,
	.write = write_cells,
	.erase = erase_cells,
	.get_parameters = get_parameters,
	.page_layout = get_layout,
};

DEVICE_DT_DEFINE(DT_NODELABEL(failing_flash), NULL, NULL, NULL, NULL, POST_KERNEL,
		 CONFIG_FLASH_INIT_PRIORITY, &api);

void power_cycle(void)
{
	memset(&flash.cut_at, 0, sizeof(flash) - offsetof(struct failing_flash, cut_at));
	settings_subsys_initialized = false;
}

void new_chip(void)
{
	memset(flash.cells, 0xFF, FLASH_SIZE);
	power_cycle();
}

void provision_seed(uint32_t generation, uint8_t fill)
{
	uint8_t *pages = &flash.cells[PARTITION_OFFSET(ntru_seed_partition)];
	uint8_t seed[NTRU_SEED_SIZE];
	const struct ntru_provision_seed record = {.generation = generation, .seed = seed};

	memset(seed, fill, sizeof(seed));
	memset(pages, 0xFF, PARTITION_SIZE(ntru_seed_partition));
	zassert_true(ntru_provision_seed_write(&record, pages, PAGE_SIZE) > 0);
}
