/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Runs each operation once, and the node's two halves of a handshake. Prints a line for each: its
 * name, its result, a checksum of its output, and the processor's own counts of cycles and
 * instructions. Interrupts stay on.
 */

#include <errno.h>
#include <string.h>

#include <zephyr/arch/riscv/csr.h>
#include <zephyr/kernel.h>
#include <zephyr/sys/printk.h>

#include <ntru/accel.h>

#include "gateway.h"

static struct ntru_workspace workspace;
static struct ntru_private_key key;
static uint8_t blob[NTRU_PRIVATE_KEY_SIZE_MAX];
static uint8_t ciphertext[NTRU_CIPHERTEXT_SIZE_MAX];
static uint8_t message[NTRU_MESSAGE_SIZE_MAX];
static uint8_t welcome[NTRU_SESSION_WELCOME_SIZE_MAX];
static uint8_t record[NTRU_SESSION_OVERHEAD + 32];
static const uint8_t secret[NTRU_LINK_SECRET_SIZE] = "as long as the KEM's own message";
static const uint8_t *output;
static int output_len;

static int draw(void *user, uint8_t *out, size_t len)
{
	static uint32_t state;

	for (size_t i = 0; i < len; i++) {
		state = 1664525 * state + 1013904223;
		out[i] = (uint8_t)(state >> 24);
	}
	return 0;
}

static int reserve(void *user, uint32_t reserved)
{
	return 0;
}

static int64_t now(void *user)
{
	return 0;
}

static int send(void *user, const uint8_t *bytes, size_t len)
{
	output = bytes;
	output_len = (int)len;
	return 0;
}

static int next(void *user, uint8_t *payload, size_t size, uint32_t *id)
{
	return -ENODATA;
}

static int acknowledged(void *user, uint32_t id)
{
	return 0;
}

static const struct ntru_ctx ctx = {
	.workspace = &workspace,
	.random = draw,
#ifdef CONFIG_NTRU_ACCEL
	.engine = &ntru_accel_engine,
#endif
};
static struct ntru_link_identity identity = {.node = 1, .secret = secret};
static struct ntru_link_sender sender = {.identity = &identity, .block = 1, .reserve = reserve};
static struct ntru_session_node node = {
	.ctx = &ctx,
	.sender = &sender,
	.key = &key,
	.record = record,
	.record_size = sizeof(record),
	.now = now,
	.send = send,
	.next = next,
	.acknowledged = acknowledged,
};

/* Each step sets `output`, and returns its length or an error. */

static int keygen(void)
{
	output = blob;
	return ntru_keygen(&ctx, NTRU_SET(NTRU_DEFAULT), &key, blob, sizeof(blob));
}

static int encrypt(void)
{
	output = ciphertext;
	return ntru_encrypt(&ctx, &key.public_key, secret, sizeof(secret), ciphertext,
			    sizeof(ciphertext));
}

static int decrypt(void)
{
	output = message;
	return ntru_decrypt(&ctx, &key, ciphertext, sizeof(ciphertext), message, sizeof(message));
}

static int send_hello(void)
{
	uint32_t wait;
	const int err = ntru_session_node_poll(&node, &wait);

	return err != 0 ? err : output_len;
}

static int take_welcome(void)
{
	const int err = ntru_session_node_receive(&node, welcome, (size_t)output_len);

	output = node.state.session.send_key;
	if (err != 0 || !ntru_session_node_is_open(&node)) {
		return err != 0 ? err : -ENOTCONN;
	}
	return sizeof(node.state.session.send_key);
}

static void measure(const char *name, int (*step)(void))
{
	const uint32_t instructions_before = csr_read(minstret);
	const uint32_t cycles_before = csr_read(mcycle);
	const int len = step();
	const uint32_t cycles = csr_read(mcycle) - cycles_before;
	const uint32_t instructions = csr_read(minstret) - instructions_before;
	uint32_t checksum = 0;

	for (int i = 0; i < len; i++) {
		checksum = 31 * checksum + output[i];
	}
	printk("step: %s %d %u %u %u\n", name, len, checksum, cycles, instructions);
}

int main(void)
{
	measure("keygen", keygen);
	measure("encrypt", encrypt);
	measure("decrypt", decrypt);

	identity.gateway = key.public_key;
	measure("hello", send_hello);
	output_len = gateway_answer(&ctx, &key, secret, output, (size_t)output_len, welcome);
	if (output_len > 0) {
		measure("welcome", take_welcome);
	}
	printk("the end\n");
	return 0;
}
