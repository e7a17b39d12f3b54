/* SPDX-License-Identifier: Apache-2.0 */

/*
 * On these STM32s the read of a word that a power cut has torn raises an NMI. Zephyr's driver reads
 * with memcpy(), and its handler of the NMI waits for ever. The read itself completes, so it is
 * enough to clear the flag and to tell the reader.
 */

#include "os/storage/ecc.h"

#include <zephyr/arch/arm/nmi.h>
#include <zephyr/init.h>
#include <zephyr/kernel.h>
#include <zephyr/sys/barrier.h>
#include <zephyr/sys/reboot.h>

#include <soc.h>

#if defined(FLASH_ECCDR_ECCD)
#define DETECTED FLASH_ECCDR_ECCD
#elif defined(FLASH_ECCR_ECCD2)
#define DETECTED (FLASH_ECCR_ECCD | FLASH_ECCR_ECCD2)
#else
#define DETECTED FLASH_ECCR_ECCD
#endif

static atomic_t readers;
static volatile uint32_t failures;

/* The flags are cleared by writing ones. */
static bool take(volatile uint32_t *flags)
{
	const uint32_t found = *flags;

	if ((found & DETECTED) != 0) {
		*flags = found;
	}
	return (found & DETECTED) != 0;
}

static void on_nmi(void)
{
#if defined(CONFIG_SOC_SERIES_STM32H5X)
	bool is_ecc = take(&FLASH->ECCDETR);
#elif defined(CONFIG_SOC_SERIES_STM32U3X)
	bool is_ecc = take(&FLASH->ECCDR);
#else
	bool is_ecc = take(&FLASH->ECCR);
#endif

#ifdef FLASH_ECC2R_ECCD
	is_ecc |= take(&FLASH->ECC2R);
#endif
	/* Whoever else met the word would go on with wrong bytes. */
	if (!is_ecc || atomic_get(&readers) == 0) {
		sys_reboot(SYS_REBOOT_COLD);
	}
	failures++;
}

uint32_t ntru_ecc_begin(void)
{
	atomic_inc(&readers);
	return failures;
}

bool ntru_ecc_end(uint32_t begun)
{
	barrier_dsync_fence_full();
	barrier_isync_fence_full();
	atomic_dec(&readers);
	return failures != begun;
}

static int install(void)
{
	z_arm_nmi_set_handler(on_nmi);
	return 0;
}

SYS_INIT(install, POST_KERNEL, 0);
