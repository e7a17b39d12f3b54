/* SPDX-License-Identifier: Apache-2.0 */

/* Brackets an access to flash on chips where a word that fails its ECC raises an NMI. */

#ifndef NTRU_OS_ECC_H_
#define NTRU_OS_ECC_H_

#include <stdbool.h>

#ifdef CONFIG_NTRU_FLASH_ECC_NMI

void ntru_ecc_begin(void);

/* Returns whether a word has failed since ntru_ecc_begin(). */
bool ntru_ecc_end(void);

#else

static inline void ntru_ecc_begin(void)
{
}

static inline bool ntru_ecc_end(void)
{
	return false;
}

#endif

#endif /* NTRU_OS_ECC_H_ */
