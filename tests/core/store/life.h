/* SPDX-License-Identifier: Apache-2.0 */

/* A node's use of its log on a modelled chip, and what the log must hold after it. */

#ifndef TESTS_STORE_LIFE_H_
#define TESTS_STORE_LIFE_H_

#include "chip.h"

#include "store/log.h"

#define TICKET_SIZE 38

extern const struct geometry stm32l0, stm32l0_64k, stm32f0, stm32f4, stm32f7, stm32h7, stm32l4,
	stm32u5, nrf52, nrf52_8k, rram;

/* Each version of a value has bytes of its own. Version 0 is none. */
struct life {
	struct ntru_log log;
	struct ntru_queue queue;
	uint32_t boots;
	uint32_t saved[NTRU_KEPT_COUNT];
	uint32_t tried[NTRU_KEPT_COUNT];
	uint32_t key_at; /* as one who uses it in place knows it */
	uint32_t numbered;
	uint32_t pushed;
	uint32_t removed;
	uint32_t last_removed;
	uint32_t cuts;
	uint8_t reading_size;
};

extern struct chip chip;
extern struct life life;

size_t value_of(unsigned int id, uint32_t version, uint8_t *value);

/* Flashes an image with this version of the identity, the key and the seed. */
void provision(uint32_t version);

/* Restores the power, and opens the log. */
int boot(void);

/* A new chip, provisioned and booted. */
void begin(const struct geometry *geometry);

/* Saves the next version. */
int save(unsigned int id);

int push(void);

/* Checks and removes the oldest reading. */
int take(void);

void tidy_all(void);

void check_values(void);

/* Each reading is there, or was removed, or is counted. Returns the count of drops. */
uint32_t check_readings(void);

#endif /* TESTS_STORE_LIFE_H_ */
