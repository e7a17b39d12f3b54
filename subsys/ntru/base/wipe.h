/* SPDX-License-Identifier: Apache-2.0 */

#ifndef NTRU_BASE_WIPE_H_
#define NTRU_BASE_WIPE_H_

#include <ntru/ntru.h> /* ntru_wipe() */

/*
 * Zeroes the stack just below the caller, where the functions that it called left message
 * schedules and spilled registers. Call it last in a public function that handled a secret.
 */
void ntru_wipe_stack(void);

/* The same, but as deep as key generation goes. */
void ntru_wipe_keygen_stack(void);

/* And as deep as ntru_hkdf() goes, which in the small profile is deeper still. */
void ntru_wipe_hkdf_stack(void);

#endif /* NTRU_BASE_WIPE_H_ */
