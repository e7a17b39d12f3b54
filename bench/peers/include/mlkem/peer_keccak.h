/* SPDX-License-Identifier: Apache-2.0 */

/* The hashes that mlkem-native asks for. Its crate leaves out its own, so they are PQClean's. */

#ifndef BENCH_PEER_KECCAK_H_
#define BENCH_PEER_KECCAK_H_

#include <fips202.h>

typedef struct {
	uint64_t lanes[25];
} mlk_shake128ctx;

#define mlk_shake128_init(state)    (void)(state)
#define mlk_shake128_release(state) mlk_zeroize(state, sizeof(mlk_shake128ctx))
#define mlk_sha3_256                sha3_256
#define mlk_sha3_512                sha3_512

void mlk_shake128_absorb_once(mlk_shake128ctx *state, const uint8_t *in, size_t len);
void mlk_shake128_squeezeblocks(uint8_t *out, size_t blocks, mlk_shake128ctx *state);
void mlk_shake256(uint8_t *out, size_t out_len, const uint8_t *in, size_t len);

#endif /* BENCH_PEER_KECCAK_H_ */
