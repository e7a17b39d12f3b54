/* SPDX-License-Identifier: Apache-2.0 */

/* The units of ntru_accel_plus. The bus waits for their results, so nothing here polls or sleeps.
 */

#include <errno.h>

#include "accel.h"
#include "base/words.h"
#include "symmetric/sha.h"

static void clear(const struct device *dev, size_t unit)
{
	accel_write(dev, unit, 0);
	(void)accel_read(dev, unit); /* This waits for the wipe. */
}

void ntru_accel_clear_units(const struct device *dev)
{
	struct accel_data *data = dev->data;

	if (accel_has(dev, NTRU_ACCEL_FEATURE_BINARY)) {
		clear(dev, ACCEL_BINARY);
	}
	if (accel_has(dev, NTRU_ACCEL_FEATURE_HASH)) {
		K_SPINLOCK(&data->lock)
		{
			clear(dev, ACCEL_HASH);
		}
	}
}

/* Whether the words that were read can be trusted. */
static __maybe_unused int judge(const struct device *dev, size_t unit)
{
	if (accel_read(dev, unit) == UNIT_DONE) {
		return 0;
	}
	if (accel_read(dev, ACCEL_MAGIC) != MAGIC_VALUE) {
		return -ENODEV;
	}
	clear(dev, unit);
	return -EIO;
}

#ifdef CONFIG_NTRU_ACCEL_HASH

#define SEND(i, from, port)  sys_write32((from)[i], port)
#define RECEIVE(i, to, port) ((to)[i] = sys_read32(port))

/* Each time, since an FPGA can be loaded anew. */
static bool still_hashes(const struct device *dev)
{
	const uint32_t feature = FIELD_PREP(ID_FEATURES, NTRU_ACCEL_FEATURE_HASH);

	return accel_read(dev, ACCEL_MAGIC) == MAGIC_VALUE &&
	       (accel_read(dev, ACCEL_ID) & (ID_VERSION | feature)) ==
		       (FIELD_PREP(ID_VERSION, KNOWN_VERSION) | feature);
}

static bool exchange(const struct device *dev, ntru_word *next, const ntru_word *state,
		     const ntru_word *block)
{
	const mem_addr_t port = DEVICE_MMIO_GET(dev) + ACCEL_HASH + UNIT_DATA;

	accel_write(dev, ACCEL_HASH, HASH_SHA256);
	LISTIFY(8, SEND, (;), state, port);
	LISTIFY(16, SEND, (;), block, port);
	LISTIFY(8, RECEIVE, (;), next, port);
	return judge(dev, ACCEL_HASH) == 0;
}

/*
 * A hash may be computed anywhere, and while another thread's job sleeps. So a block takes no turn,
 * and holds the spinlock instead. Not inlined, so that its frame is not above the software's.
 */
static NTRU_NOINLINE bool hashed(const struct device *dev, ntru_word *state, ntru_word *block)
{
	struct accel_data *data = dev->data;
	ntru_word *next = block + 16; /* Software needs `state` as it was, should this fail. */
	bool done = false;

	K_SPINLOCK(&data->lock)
	{
		if (atomic_get(&data->owner) != SUSPENDED) {
			done = still_hashes(dev) && exchange(dev, next, state, block);
			++*(done ? &data->stats.hash_blocks : &data->stats.hash_faults);
		}
	}
	if (done) {
		ntru_blocks_copy(state, next, 1);
	}
	return done;
}

void ntru_accel_sha256_compress(ntru_word *state, ntru_word *block)
{
	if (k_is_user_context() || !accel_has(NTRU_ACCEL_DEVICE, NTRU_ACCEL_FEATURE_HASH) ||
	    !hashed(NTRU_ACCEL_DEVICE, state, block)) {
		ntru_sha256_compress(state, block);
	}
}

#endif /* CONFIG_NTRU_ACCEL_HASH */

#ifdef CONFIG_NTRU_ACCEL_BINARY

struct accel_binary {
	struct accel_job job;
	ntru_word *out;
	const ntru_word *a;
	const ntru_word *b;
	size_t words;
};

static int multiply(const struct device *dev, struct accel_job *job)
{
	const struct accel_binary turn = *CONTAINER_OF(job, struct accel_binary, job);
	const mem_addr_t port = DEVICE_MMIO_GET(dev) + ACCEL_BINARY + UNIT_DATA;
	const int err = ntru_accel_begin(dev, 0);

	if (err != 0) {
		return err;
	}
	if (!accel_has(dev, NTRU_ACCEL_FEATURE_BINARY)) {
		return -ENOSYS;
	}
	accel_write(dev, ACCEL_BINARY, turn.words);
	for (size_t i = 0; i < turn.words; i++) {
		sys_write32(turn.a[i], port);
		sys_write32(turn.b[i], port);
	}
	for (size_t i = 0; i < 2 * turn.words; i++) {
		turn.out[i] = sys_read32(port);
	}
	return judge(dev, ACCEL_BINARY);
}

int ntru_accel_binary_product(const struct device *dev, uint32_t *out, const uint32_t *a,
			      const uint32_t *b, size_t words, struct ntru_accel_usage *usage)
{
	struct accel_binary turn = {
		.job = {.run = multiply, .binary_products = 1},
		.out = out,
		.a = a,
		.b = b,
		.words = words,
	};

	return ntru_accel_submit(dev, &turn.job, usage);
}

#endif /* CONFIG_NTRU_ACCEL_BINARY */
