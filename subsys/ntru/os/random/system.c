/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Randomness from the chip's generator. Kconfig has already refused those that it does not know.
 *
 * No byte of the generator is handed on as it came. A request hashes twice as many as a key needs,
 * as NIST SP 800-90B conditions a source, and expands the digest in counter mode. There is no
 * state, so a thread in user mode can call it.
 */

#include <errno.h>
#include <string.h>

#include <zephyr/random/random.h>

#include <ntru/zephyr.h>

#include "base/wipe.h"
#include "symmetric/hash.h"

struct request {
	uint8_t key[NTRU_SHA256_SIZE];
	uint32_t counter;
	uint8_t block[NTRU_SHA256_SIZE];
};

static int digest(const void *data, size_t len, uint8_t out[NTRU_SHA256_SIZE])
{
	struct ntru_hash hash;

	ntru_hash_init(&hash, &ntru_sha256);
	ntru_hash_update(&hash, data, len);
	return ntru_hash_final(&hash, out);
}

static int draw_key(uint8_t key[NTRU_SHA256_SIZE])
{
	uint8_t raw[2][NTRU_SHA256_SIZE] = {0};
	uint8_t change = 0;
	int err = sys_csrand_get(raw, sizeof(raw));

	/* A generator without its clock repeats a byte or a word, and its driver may not notice. */
	for (size_t i = 0; i < sizeof(raw[0]); i++) {
		change |= raw[0][i] ^ raw[1][i];
	}
	err = err != 0 || change == 0 ? -EIO : digest(raw, sizeof(raw), key);
	ntru_wipe(raw, sizeof(raw));
	return err;
}

int ntru_random(void *user, uint8_t *out, size_t len)
{
	struct request request = {0};
	int err = draw_key(request.key);

	ARG_UNUSED(user);
	for (size_t done = 0; err == 0 && done < len; done += sizeof(request.block)) {
		err = digest(&request, offsetof(struct request, block), request.block);
		memcpy(out + done, request.block, MIN(len - done, sizeof(request.block)));
		request.counter++;
	}
	if (err != 0) {
		ntru_wipe(out, len);
	}
	ntru_wipe(&request, sizeof(request));
	ntru_wipe_stack();
	return err;
}
