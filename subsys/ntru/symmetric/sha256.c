/* SPDX-License-Identifier: Apache-2.0 */

/* SHA-256 (FIPS 180-4, section 6.2): its constants, and the C twin of the assembly in arch/. */

#include "symmetric/sha.h"

#ifndef CONFIG_NTRU_HASH_PSA

const struct ntru_hash_algorithm ntru_sha256 = {
	.size = NTRU_SHA256_SIZE,
	.initial = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c,
		    0x1f83d9ab, 0x5be0cd19},
#ifdef CONFIG_NTRU_ACCEL_HASH
	.compress = ntru_accel_sha256_compress,
#else
	.compress = ntru_sha256_compress,
#endif
};

#endif

#ifdef CONFIG_NTRU_HASH_BUILTIN

const uint32_t ntru_sha256_constants[64] NTRU_ASM_TABLE = {
	0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4,
	0xab1c5ed5, 0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe,
	0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f,
	0x4a7484aa, 0x5cb0a9dc, 0x76f988da, 0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7,
	0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967, 0x27b70a85, 0x2e1b2138, 0x4d2c6dfc,
	0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85, 0xa2bfe8a1, 0xa81a664b,
	0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070, 0x19a4c116,
	0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
	0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7,
	0xc67178f2,
};

#if !defined(CONFIG_NTRU_ASM) && !defined(CONFIG_NTRU_ASM_AVR)

void ntru_sha256_compress(ntru_word *state, ntru_word *block)
{
	uint32_t v[8];

	for (ntru_word *w = block; w < block + 48; w++) {
		w[16] = w[0] + (sha_rotate(w[1], 7) ^ sha_rotate(w[1], 18) ^ (w[1] >> 3)) + w[9] +
			(sha_rotate(w[14], 17) ^ sha_rotate(w[14], 19) ^ (w[14] >> 10));
	}
	NTRU_UNROLL
	for (size_t i = 0; i < 8; i++) {
		v[i] = state[i];
	}
	for (size_t t = 0; t < 64; t += 8) {
		/* Not the values move from round to round, but their names. */
		NTRU_UNROLL
		for (size_t i = 0; i < 8; i++) {
			uint32_t a = v[(8 - i) & 7];
			uint32_t b = v[(9 - i) & 7];
			uint32_t c = v[(10 - i) & 7];
			uint32_t e = v[(12 - i) & 7];
			uint32_t f = v[(13 - i) & 7];
			uint32_t g = v[(14 - i) & 7];
			uint32_t sum = v[7 - i] + ntru_sha256_constants[t + i] + block[t + i];

			sum += sha_rotate(e ^ sha_rotate(e ^ sha_rotate(e, 14), 5), 6);
			sum += g ^ (e & (f ^ g));
			v[(11 - i) & 7] += sum;
			sum += sha_rotate(a ^ sha_rotate(a ^ sha_rotate(a, 9), 11), 2);
			v[7 - i] = sum + (b ^ ((a ^ b) & (b ^ c)));
		}
	}
	NTRU_UNROLL
	for (size_t i = 0; i < 8; i++) {
		state[i] += v[i];
	}
}

#endif /* the C twin */
#endif /* CONFIG_NTRU_HASH_BUILTIN */
