/* SPDX-License-Identifier: Apache-2.0 */

/*
 * What tells two boots from one seed apart. None of it is trusted to be secret or even to vary:
 * it is only ever hashed together with the seed's key.
 */

#include <zephyr/drivers/entropy.h>
#include <zephyr/drivers/hwinfo.h>
#include <zephyr/kernel.h>
#include <zephyr/linker/linker-defs.h>

#include "os/random/seed.h"

#ifdef CONFIG_NTRU_RANDOM_RAM_NOISE
void ntru_noise_fold_ram(uint32_t pool[NTRU_NOISE_WORDS])
{
	const uintptr_t end = ROUND_DOWN((uintptr_t)_image_ram_end, sizeof(uint32_t));
	size_t at = 0;

	/* A sum, since the stack of early boot has no room for a hash. */
	for (uintptr_t address = ROUND_UP((uintptr_t)_image_ram_start, sizeof(uint32_t));
	     address < end; address += sizeof(uint32_t)) {
		const uint32_t *word = (const uint32_t *)address;

		if (word != &pool[at]) {
			pool[at] = (pool[at] << 7 | pool[at] >> 25) + *word;
		}
		at = (at + 1) % NTRU_NOISE_WORDS;
	}
}
#endif

void ntru_noise_hash_chip(struct ntru_hash *hash)
{
	struct {
		uint8_t id[16];
		uint8_t drawn[64];
	} chip = {0};

	/* What fails or is missing leaves zeros. LiteX's driver traps on an unaligned read. */
#if defined(CONFIG_HWINFO) && !defined(CONFIG_HWINFO_LITEX)
	(void)hwinfo_get_device_id(chip.id, sizeof(chip.id));
#endif
#if defined(CONFIG_ENTROPY_HAS_DRIVER) && DT_NODE_HAS_STATUS(DT_CHOSEN(zephyr_entropy), okay)
	const struct device *generator = DEVICE_DT_GET(DT_CHOSEN(zephyr_entropy));

	if (device_is_ready(generator)) {
		(void)entropy_get_entropy(generator, chip.drawn, sizeof(chip.drawn));
	}
#endif
	ntru_hash_update(hash, &chip, sizeof(chip));
	ntru_wipe(&chip, sizeof(chip));
}
