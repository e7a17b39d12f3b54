/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Runs each operation in software and then with the accelerator, each in a second of its own, and
 * prints a line for each: its result, a checksum of its output, the clocks of emulated time and how
 * many it slept, the products so far, in all and by DMA, the whole operations, the products
 * over GF(2) and the blocks of SHA-256.
 */

#include <zephyr/kernel.h>
#include <zephyr/sys/printk.h>

#include <ntru/accel.h>

static struct ntru_workspace workspace;
static struct ntru_private_key key;
static uint8_t blob[NTRU_PRIVATE_KEY_SIZE_MAX];
static uint8_t ciphertext[NTRU_CIPHERTEXT_SIZE_MAX];
static uint8_t message[NTRU_MESSAGE_SIZE_MAX];
static const uint8_t secret[32] = "as long as the KEM's own message";
static uint32_t state;

static int draw(void *user, uint8_t *out, size_t len)
{
	ARG_UNUSED(user);
	for (size_t i = 0; i < len; i++) {
		state = 1664525 * state + 1013904223;
		out[i] = (uint8_t)(state >> 24);
	}
	return 0;
}

/* The trace is priced from this function's entry to its return. */
int measured(const struct ntru_ctx *ctx, enum ntru_op op);

__attribute__((noinline)) int measured(const struct ntru_ctx *ctx, enum ntru_op op)
{
	switch (op) {
	case NTRU_OP_KEYGEN:
		return ntru_keygen(ctx, NTRU_SET(NTRU_DEFAULT), &key, blob, sizeof(blob));
	case NTRU_OP_ENCRYPT:
		return ntru_encrypt(ctx, &key.public_key, secret, sizeof(secret), ciphertext,
				    sizeof(ciphertext));
	default:
		return ntru_decrypt(ctx, &key, ciphertext, sizeof(ciphertext), message,
				    sizeof(message));
	}
}

int main(void)
{
	uint8_t *const outputs[] = {blob, ciphertext, message};
	const size_t sizes[] = {sizeof(blob), sizeof(ciphertext), sizeof(message)};

	for (int step = 0; step < 6; step++) {
		const enum ntru_op op = step / 2;
		struct ntru_accel_usage usage = {0};
		const struct ntru_engine engine = {
			.product = ntru_accel_engine_product,
			.operation = ntru_accel_engine_operation,
			.user = &usage,
		};
		const struct ntru_ctx ctx = {
			.workspace = &workspace,
			.random = draw,
			.engine = step % 2 == 0 ? NULL : &engine,
		};
		struct ntru_accel_stats stats;
		uint32_t checksum = 0;

		state = 1;
		ntru_wipe(outputs[op], sizes[op]);
		k_sleep(K_TIMEOUT_ABS_MS(1000 * (int64_t)step + 10));

		const uint32_t start = k_cycle_get_32();
		const int len = measured(&ctx, op);
		const uint32_t clocks = k_cycle_get_32() - start;

		for (int i = 0; i < len; i++) {
			checksum = 31 * checksum + outputs[op][i];
		}
		ntru_accel_get_stats(NTRU_ACCEL_DEVICE, &stats);
		printk("step: %d %u %u %u %u %u %u %u %u\n", len, checksum, clocks,
		       (uint32_t)usage.asleep, stats.products, stats.dma_products, stats.operations,
		       stats.binary_products, stats.hash_blocks);
	}
	return 0;
}
