/* SPDX-License-Identifier: Apache-2.0 */

/* Brackets an access to flash on chips where a word that fails its ECC raises an NMI. */

#ifndef NTRU_OS_ECC_H_
#define NTRU_OS_ECC_H_

#include <stdbool.h>
#include <stdint.h>

#ifdef CONFIG_NTRU_FLASH_ECC_NMI

uint32_t ntru_ecc_begin(void);

/* Returns whether a word has failed since the ntru_ecc_begin() that gave `begun`. */
bool ntru_ecc_end(uint32_t begun);

#else

static inline uint32_t ntru_ecc_begin(void)
{
	return 0;
}

static inline bool ntru_ecc_end(uint32_t begun)
{
	return false;
}

#endif

#endif /* NTRU_OS_ECC_H_ */
