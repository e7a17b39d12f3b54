/* SPDX-License-Identifier: Apache-2.0 */

/* ChaCha20's block function (RFC 8439, section 2.3). */

#ifndef NTRU_SYMMETRIC_CHACHA20_H_
#define NTRU_SYMMETRIC_CHACHA20_H_

#include "base/compiler.h"

#define NTRU_CHACHA20_WORDS 16
#define NTRU_CHACHA20_BLOCK 64

/* The two do not overlap. The target is little-endian, so the bytes of `out` are the key stream. */
void ntru_chacha20_block(ntru_word *out, const ntru_word *state);

#endif /* NTRU_SYMMETRIC_CHACHA20_H_ */
