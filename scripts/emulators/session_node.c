/* SPDX-License-Identifier: Apache-2.0 */

/* A node in session mode for the cycle model. session.py passes its messages and its readings. */

#include <errno.h>
#include <string.h>

#include <ntru/provision.h>
#include <ntru/session.h>

#define PAYLOAD_MAX 256

static struct ntru_workspace workspace;
static struct ntru_link_identity identity;
static struct ntru_private_key key;
static uint8_t record[NTRU_SESSION_OVERHEAD + PAYLOAD_MAX];
static const uint8_t *random_bytes;
static const uint8_t *reading;
static size_t reading_len;

/* The last message of a poll. */
const uint8_t *node_sent;
size_t node_sent_len;

/* A handshake asks once, for NTRU_SEED_SIZE bytes. */
static int fill(void *user, uint8_t *out, size_t len)
{
	(void)user;
	if (random_bytes == NULL || len != NTRU_SEED_SIZE) {
		return -ENODATA;
	}
	memcpy(out, random_bytes, len);
	random_bytes = NULL;
	return 0;
}

static int reserve(void *user, uint32_t reserved)
{
	(void)user, (void)reserved;
	return 0;
}

static int64_t now(void *user)
{
	(void)user;
	return 0;
}

static int send(void *user, const uint8_t *message, size_t len)
{
	(void)user;
	node_sent = message;
	node_sent_len = len;
	return 0;
}

static int next(void *user, uint8_t *payload, size_t size, uint32_t *id)
{
	(void)user;
	if (reading == NULL || reading_len > size) {
		return reading == NULL ? -ENODATA : -EMSGSIZE;
	}
	memcpy(payload, reading, reading_len);
	*id = 0;
	return (int)reading_len;
}

static int acknowledged(void *user, uint32_t id)
{
	(void)user, (void)id;
	reading = NULL;
	return 0;
}

static const struct ntru_ctx ctx = {.workspace = &workspace, .random = fill};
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

int node_start(const uint8_t *provisioned, size_t size, const uint8_t *blob, size_t blob_len,
	       const uint8_t random[NTRU_SEED_SIZE])
{
	int err = ntru_provision_node_read(&identity, provisioned, size);

	random_bytes = random;
	return err != 0 ? err : ntru_private_key_import(&ctx, &key, blob, blob_len);
}

/* Queues a reading, unless `payload` is NULL, and polls. */
int node_poll(const uint8_t *payload, size_t len)
{
	static uint32_t wait;

	if (payload != NULL) {
		reading = payload;
		reading_len = len;
	}
	node_sent_len = 0;
	return ntru_session_node_poll(&node, &wait);
}

int node_receive(uint8_t *message, size_t len)
{
	return ntru_session_node_receive(&node, message, len);
}

size_t node_size(void)
{
	return sizeof(node);
}
