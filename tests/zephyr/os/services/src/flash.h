/* SPDX-License-Identifier: Apache-2.0 */

/* NOR flash that fails on request. It erases to 0xFF, and a write only clears bits. */

#ifndef TESTS_OS_FLASH_H_
#define TESTS_OS_FLASH_H_

#include <stdbool.h>
#include <stdint.h>

#include <ntru_compat/flash_map.h>

#define FLASH_SIZE DT_REG_SIZE(DT_NODELABEL(failing_cells))
#define PAGE_SIZE  DT_PROP(DT_NODELABEL(failing_cells), erase_block_size)

/* What becomes of the word or page that the flash is working on when its power fails. */
enum tear {
	TEAR_UNTOUCHED,
	TEAR_FIRST_HALF,
	TEAR_SOME_BITS,
	TEAR_COMPLETE,
	TEARS,
};

extern struct failing_flash {
	uint8_t cells[FLASH_SIZE];
	/* Power fails at this step, counted from 1; 0 is never. A step is one word or one erase. */
	uint32_t cut_at;
	enum tear tear;
	/* Worn out: it reports success, and changes nothing. */
	bool ignores_writes;
	bool ignores_erases;
	const uint8_t *worn_page; /* both, for this page alone */
	bool unreadable;

	uint32_t steps;
	uint32_t erases;
	bool off;
} flash;

/* Ends every fault, and makes the settings forget what they hold in RAM. The cells stay. */
void power_cycle(void);

/* The same, with every cell erased. */
void new_chip(void);

/* Erases the seed's pages, and writes this seed record, all of whose bytes are `fill`. */
void provision_seed(uint32_t generation, uint8_t fill);

#endif /* TESTS_OS_FLASH_H_ */
