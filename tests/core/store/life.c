/* SPDX-License-Identifier: Apache-2.0 */

#include "life.h"

#include "store/record.h"

#define VALUE_MAX 1200
#define MINUTE_MS UINT64_C(60000)

const struct geometry stm32l0 = {"STM32L0", {{128, 128}}, 4, 0x00, 1, false, false, 9};
const struct geometry stm32l0_64k = {"STM32L0, 64 KB", {{128, 512}}, 4, 0x00, 1, false, false, 32};
const struct geometry stm32f0 = {"STM32F0", {{KB(2), 8}}, 2, 0xff, 1, false, false, 3};
const struct geometry stm32f4 = {"STM32F4", {{KB(16), 1}, {KB(64), 1}}, 1, 0xff, 9, false, false,
				 0};
const struct geometry stm32f7 = {"STM32F7", {{KB(256), 2}}, 1, 0xff, 9, false, false, 0};
const struct geometry stm32h7 = {"STM32H7", {{KB(128), 2}}, 32, 0xff, 1, true, false, 3};
const struct geometry stm32l4 = {"STM32L4", {{KB(2), 16}}, 8, 0xff, 1, true, true, 0};
const struct geometry stm32u5 = {"STM32U5", {{KB(8), 2}}, 16, 0xff, 1, true, true, 0};
const struct geometry nrf52 = {"nRF52", {{KB(4), 4}}, 4, 0xff, 2, false, false, 0};
const struct geometry nrf52_8k = {"nRF52, 8 KB", {{KB(4), 2}}, 4, 0xff, 2, false, false, 0};
const struct geometry rram = {"RRAM", {{KB(4), 3}}, 16, 0xff, 0, false, false, 0};

struct chip chip;
struct life life;

static void fill(uint32_t seed, uint8_t *bytes, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		seed = seed * 1664525 + 1013904223;
		bytes[i] = (uint8_t)(seed >> 24);
	}
}

size_t value_of(unsigned int id, uint32_t version, uint8_t *value)
{
	/* The keys are those of EES443EP1. */
	const size_t len = id == NTRU_KEPT_IDENTITY     ? 651
			   : id == NTRU_KEPT_KEY        ? 663
			   : id == NTRU_KEPT_SEED       ? 32
			   : id == NTRU_KEPT_COUNTERS   ? 8
			   : id == NTRU_KEPT_RESUMPTION ? TICKET_SIZE
							: 30;

	fill(version * 2654435761U + id * 40503U, value, len);
	return len;
}

void provision(uint32_t version)
{
	static const uint8_t kinds[][2] = {
		{RECORD_NODE, NTRU_KEPT_IDENTITY},
		{RECORD_SEED, NTRU_KEPT_SEED},
		{RECORD_NODE_KEY, NTRU_KEPT_KEY},
	};
	uint8_t image[3 * VALUE_MAX] = {0};
	size_t at = RECORD_BODY;

	life = (struct life){.reading_size = 6};
	for (size_t i = 0; i < 3; i++) {
		const size_t generation = kinds[i][0] == RECORD_SEED ? 4 : 0;
		const size_t len =
			value_of(kinds[i][1], version, image + at + RECORD_BODY + generation);

		at += (size_t)ntru_record_close(image + at, kinds[i][0], generation + len);
		life.saved[kinds[i][1]] = life.tried[kinds[i][1]] = version;
	}
	chip_program(&chip, image,
		     (size_t)ntru_record_close(image, RECORD_IMAGE, at - RECORD_BODY));
}

static void moved(unsigned int id, uint32_t from, uint32_t to)
{
	if (id == NTRU_KEPT_KEY && life.key_at != 0) {
		assert_int_equal(from, life.key_at);
		life.key_at = to;
	}
}

int boot(void)
{
	life.cuts += chip.off;
	chip.off = false;
	memset(&life.log, 0xa5, sizeof(life.log));
	life.log.flash = chip.flash;
	life.log.vault = chip.vault;
	life.log.moved = moved;
	life.key_at = 0;

	const int err = ntru_log_open(&life.log);

	ntru_log_attach(&life.log, &life.queue);
	life.queue.boot = ++life.boots;
	if (err == 0) {
		(void)ntru_log_find(&life.log, NTRU_KEPT_KEY, &life.key_at);
	}
	return err;
}

void begin(const struct geometry *geometry)
{
	chip_start(&chip, geometry);
	provision(1);
	assert_int_equal(boot(), 0);
}

int save(unsigned int id)
{
	uint8_t value[VALUE_MAX];
	const int err = ntru_log_save(&life.log, id, value, value_of(id, ++life.tried[id], value));

	if (err == 0) {
		life.saved[id] = life.tried[id];
	}
	return err;
}

/* A reading is its number, and bytes that follow from that. */
int push(void)
{
	uint8_t data[NTRU_READING_DATA_MAX];
	const uint32_t number = ++life.numbered;

	fill(number, data, life.reading_size);
	memcpy(data, &number, sizeof(number));

	const int err = ntru_queue_push_fitted(&life.queue, data, life.reading_size,
					       500 + life.queue.sequence * MINUTE_MS);

	life.pushed += err == 0;
	return err;
}

static uint64_t now(void)
{
	return 500 + life.queue.sequence * MINUTE_MS;
}

static uint32_t number_of(const struct ntru_reading *reading)
{
	uint8_t data[NTRU_READING_DATA_MAX];
	uint32_t number;

	memcpy(&number, reading->data, sizeof(number));
	fill(number, data, life.reading_size);
	assert_int_equal(reading->len, life.reading_size);
	assert_memory_equal(reading->data + 4, data + 4, life.reading_size - 4U);
	if (reading->boot == life.boots) {
		assert_int_equal(life.queue.sequence - reading->sequence,
				 life.numbered - number + 1);
		assert_int_equal(reading->age_ms, (life.numbered - number + 1) * MINUTE_MS);
	} else {
		assert_in_range(reading->boot, 1, life.boots - 1);
		assert_int_equal(reading->age_ms, NTRU_AGE_UNKNOWN);
	}
	return number;
}

int take(void)
{
	struct ntru_reading reading;
	int err = ntru_queue_peek(&life.queue, &reading, now());

	if (err == 0) {
		const uint32_t number = number_of(&reading);

		err = ntru_queue_remove(&life.queue, reading.boot, reading.sequence);
		life.removed += number > life.last_removed;
		life.last_removed = number > life.last_removed ? number : life.last_removed;
	}
	return err;
}

void tidy_all(void)
{
	while (ntru_log_tidy(&life.log)) {
	}
}

void check_values(void)
{
	uint8_t found[VALUE_MAX];
	uint8_t value[VALUE_MAX];

	for (unsigned int id = 0; id < NTRU_KEPT_COUNT; id++) {
		const int len = ntru_log_load(&life.log, id, found, sizeof(found));
		uint32_t version = life.saved[id];

		while (len != -ENOENT && version <= life.tried[id] &&
		       (len != (int)value_of(id, version, value) ||
			memcmp(found, value, (size_t)len) != 0)) {
			version++;
		}
		if (len == -ENOENT ? version != 0 : version > life.tried[id]) {
			fail_msg("%s: value %u gives %d", chip.geometry->name, id, len);
		}
		life.saved[id] = version;
	}
	assert_memory_equal(chip.cells + life.key_at, value,
			    value_of(NTRU_KEPT_KEY, life.saved[NTRU_KEPT_KEY], value));
}

uint32_t check_readings(void)
{
	struct ntru_queue_place cursor = {0};
	struct ntru_queue_status status;
	struct ntru_reading reading;
	uint32_t last = 0;
	uint32_t fresh = 0;
	uint32_t found = 0;

	assert_int_equal(ntru_queue_status(&life.queue, &status), 0);
	for (; ntru_queue_peek_next(&life.queue, &cursor, &reading, now()) == 0; found++) {
		const uint32_t number = number_of(&reading);

		assert_true(number > last);
		fresh += number > life.last_removed;
		last = number;
	}
	/* A cut may add a reading that is sent again, or one that was torn or never confirmed. */
	assert_in_range(status.waiting, found, found + life.cuts);
	assert_in_range(found, fresh, fresh + life.cuts);
	/* A damaged one counts as waiting until it is the oldest. */
	assert_true(life.removed + fresh + status.dropped + (status.waiting - found) >=
		    life.pushed);
	assert_true(life.removed + fresh + status.dropped <= life.pushed + life.cuts);
	return status.dropped;
}
