/* SPDX-License-Identifier: Apache-2.0 */

/*
 * How the SHA-256 of the private key begins, and that of the ciphertext. The seed and the message
 * are the bytes 0 to 31, and the salt, or what the KEM draws, counts on from 32.
 */

#ifndef NTRU_OS_SELFTEST_ANSWERS_H_
#define NTRU_OS_SELFTEST_ANSWERS_H_

/* BEGIN ./run sets */
#define ANSWERS_EES401EP1  0xa3a9c576, 0xbfa714cf
#define ANSWERS_EES449EP1  0xfc9a0aee, 0x3143977d
#define ANSWERS_EES677EP1  0xdede5c0e, 0xf5b85baf
#define ANSWERS_EES1087EP2 0x47d1d2ef, 0x7eef6b1a
#define ANSWERS_EES541EP1  0x7c05580f, 0x534d5722
#define ANSWERS_EES613EP1  0x1776585f, 0x1d1793f6
#define ANSWERS_EES887EP1  0x1915258f, 0x400db49b
#define ANSWERS_EES1171EP1 0x5310c635, 0x59470eb9
#define ANSWERS_EES659EP1  0xd39474a4, 0xd7f2aeb0
#define ANSWERS_EES761EP1  0x54f9995b, 0x6988b577
#define ANSWERS_EES1087EP1 0x3b0e0514, 0x751f19f6
#define ANSWERS_EES1499EP1 0xf408ebc3, 0x046e8f69
#define ANSWERS_EES401EP2  0x78681ab9, 0x6d0672d5
#define ANSWERS_EES443EP1  0xb0dd75c9, 0x3e4df82b
#define ANSWERS_EES587EP1  0x5d0be1aa, 0x43099fa7
#define ANSWERS_EES743EP1  0x21679b23, 0xb9a9e4e5
#define ANSWERS_SNTRUP653  0x0a095d31, 0xbd56e2ba
#define ANSWERS_SNTRUP761  0x5c426ec7, 0x5ca64e9e
/* END ./run sets */

#endif /* NTRU_OS_SELFTEST_ANSWERS_H_ */
