/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The random stream of one boot, from the key that the seed's ratchet gives. Each step hashes the
 * key into its successor and 32 bytes of output, so RAM never holds what gave earlier output.
 *
 * Flash that is put back to an earlier state gives the same key again, so the stream also takes in
 * the chip's id, what RAM held at boot, and the time of each step.
 */

#include <errno.h>
#include <string.h>

#include <zephyr/init.h>

#include <ntru/zephyr.h>

#include "base/wipe.h"
#include "os/random/seed.h"
#include "symmetric/hash.h"

static K_MUTEX_DEFINE(lock);
/* Not cleared at boot: where the power stayed on, the last stream's end is noise for the next. */
static __noinit uint32_t key[NTRU_NOISE_WORDS];
static int status = -EAGAIN;

int ntru_seed_start(void)
{
	k_mutex_lock(&lock, K_FOREVER);

	const int err = ntru_seed_ratchet((uint8_t *)key);

	status = err;
	k_mutex_unlock(&lock);
	ntru_wipe_stack();
	return err;
}

/* These two are not inlined, so that no hash lies on the stack above the ratchet's. */
static NTRU_NOINLINE int gather(uint8_t noise[NTRU_SHA256_SIZE])
{
	struct ntru_hash hash;

	ntru_hash_init(&hash, &ntru_sha256);
	ntru_hash_update(&hash, key, sizeof(key));
	ntru_noise_hash_chip(&hash);
	return ntru_hash_final(&hash, noise);
}

static NTRU_NOINLINE int stir(const uint8_t noise[NTRU_SHA256_SIZE])
{
	struct ntru_hash hash;

	ntru_hash_init(&hash, &ntru_sha256);
	ntru_hash_update(&hash, key, sizeof(key));
	ntru_hash_update(&hash, noise, NTRU_SHA256_SIZE);
	return ntru_hash_final(&hash, (uint8_t *)key);
}

int ntru_seed_boot(void)
{
	uint8_t noise[NTRU_SHA256_SIZE];

	k_mutex_lock(&lock, K_FOREVER);

	const int gathered = gather(noise);

	if (ntru_seed_start() == 0 && (gathered != 0 || stir(noise) != 0)) {
		status = -EIO;
	}

	const int err = status;

	k_mutex_unlock(&lock);
	ntru_wipe(noise, sizeof(noise));
	ntru_wipe_stack();
	return err;
}

#ifndef CONFIG_NTRU_SECOND_MAIN_STACK /* There it runs on that stack. */
SYS_INIT(ntru_seed_boot, APPLICATION, 0);
#endif

#ifdef CONFIG_NTRU_RANDOM_RAM_NOISE
static int fold_ram(void)
{
	ntru_noise_fold_ram(key);
	return 0;
}

SYS_INIT(fold_ram, PRE_KERNEL_1, 0);
#endif

enum purpose {
	NEXT_KEY,
	OUTPUT,
};

static int hash_key(uint8_t purpose, uint8_t digest[NTRU_SHA256_SIZE])
{
	const uint32_t now = k_cycle_get_32();
	struct ntru_hash hash;

	ntru_hash_init(&hash, &ntru_sha256);
	ntru_hash_update(&hash, key, sizeof(key));
	ntru_hash_update(&hash, &purpose, 1);
	ntru_hash_update(&hash, &now, sizeof(now));
	return ntru_hash_final(&hash, digest);
}

int ntru_random(void *user, uint8_t *out, size_t len)
{
	uint8_t block[NTRU_SHA256_SIZE];

	ARG_UNUSED(user);
	if (k_is_user_context()) {
		ntru_wipe(out, len);
		return -EPERM;
	}
	k_mutex_lock(&lock, K_FOREVER);

	/* A failure can leave the key spoilt, so it ends the stream. */
	for (size_t done = 0; status == 0 && done < len; done += sizeof(block)) {
		if (hash_key(OUTPUT, block) != 0 || hash_key(NEXT_KEY, (uint8_t *)key) != 0) {
			status = -EIO;
		} else {
			memcpy(out + done, block, MIN(len - done, sizeof(block)));
		}
	}

	const int err = status;

	k_mutex_unlock(&lock);
	if (err != 0) {
		ntru_wipe(out, len);
	}
	ntru_wipe(block, sizeof(block));
	ntru_wipe_stack();
	return err;
}
