/* SPDX-License-Identifier: Apache-2.0 */

/* Whether a linked scheme needs SHA-512. Assembly includes this too. */

#ifndef NTRU_SYMMETRIC_SHA512_H_
#define NTRU_SYMMETRIC_SHA512_H_

#ifdef CONFIG_NTRU_NEEDS_SNTRUP
#define WITH_SHA512
#endif

#endif /* NTRU_SYMMETRIC_SHA512_H_ */
