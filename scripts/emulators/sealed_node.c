/* SPDX-License-Identifier: Apache-2.0 */

/* A node for the Cortex-M0 cycle model, which repeats a send that the host has made. */

#include <errno.h>
#include <string.h>

#include <ntru/provision.h>

#define RANDOM_SIZE 32

static struct ntru_workspace workspace;
static struct ntru_link_identity identity;

static int replay(void *user, uint8_t *out, size_t len)
{
	if (len != RANDOM_SIZE) {
		return -ENODATA;
	}
	memcpy(out, user, len);
	return 0;
}

static int reserve(void *user, uint32_t reserved)
{
	(void)user, (void)reserved;
	return 0;
}

static struct ntru_link_sender sender = {.identity = &identity, .block = 1, .reserve = reserve};

int node_start(const uint8_t *record, size_t size)
{
	return ntru_provision_node_read(&identity, record, size);
}

int node_send(uint8_t random[RANDOM_SIZE], const uint8_t *payload, size_t payload_len,
	      uint8_t *message, size_t message_size)
{
	const struct ntru_ctx ctx = {
		.workspace = &workspace, .random = replay, .random_user = random};

	return ntru_link_send(&ctx, &sender, payload, payload_len, message, message_size);
}
