/* SPDX-License-Identifier: Apache-2.0 */

/* SHA-512 compression for the AVR; the twin of sha512.c. */

#include "symmetric/sha512.h"

#if defined(__AVR__) && defined(CONFIG_NTRU_ASM_AVR) && defined(WITH_SHA512)

#define WORD 8

#include "symmetric/arch/sha2_avr.h"

/* Each lists its rotations in the order that moves the fewest bits. */
.macro small_sigma0
	sigma	1, 8, 7, shift=1
.endm

.macro small_sigma1
	sigma	19, 61, 6, shift=1
.endm

.macro big_sigma0
	sigma	39, 34, 28
.endm

.macro big_sigma1
	sigma	14, 41, 18
.endm

function ntru_sha512_compress
	/* The block starts eight words in. */
	subi	r22, lo8(-8*WORD)
	sbci	r23, hi8(-8*WORD)
	sha2_compress 80, ntru_sha512_constants
end_function ntru_sha512_compress

#endif
