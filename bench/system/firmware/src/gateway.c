/* SPDX-License-Identifier: Apache-2.0 */

#include "gateway.h"

#include <errno.h>
#include <string.h>

struct exchange {
	struct ntru_link_peer peer;
	uint8_t *welcome;
	int len;
};

static int find(void *user, uint32_t node, struct ntru_link_peer *peer)
{
	*peer = ((struct exchange *)user)->peer;
	return 0;
}

static int store(void *user, uint32_t node, uint32_t counter)
{
	return 0;
}

static int64_t now(void *user)
{
	return 0;
}

static int send(void *user, uint32_t node, const uint8_t *message, size_t len)
{
	struct exchange *exchange = user;

	memcpy(exchange->welcome, message, len);
	exchange->len = (int)len;
	return 0;
}

static int deliver(void *user, uint32_t node, const uint8_t *payload, size_t len)
{
	return 0;
}

int gateway_answer(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
		   const uint8_t secret[NTRU_LINK_SECRET_SIZE], const uint8_t *hello, size_t len,
		   uint8_t welcome[NTRU_SESSION_WELCOME_SIZE_MAX])
{
	static struct ntru_session_slot slot;
	static struct ntru_session_reply reply;
	static uint8_t buffer[NTRU_SESSION_OVERHEAD + NTRU_PUBLIC_KEY_SIZE_MAX];
	static uint8_t public_key[NTRU_PUBLIC_KEY_SIZE_MAX];
	const int key_len = ntru_public_key_export(&key->public_key, NTRU_FORMAT_BLOB, public_key,
						   sizeof(public_key));
	struct exchange exchange = {
		.peer = {.secret = secret, .key = public_key, .key_len = (size_t)key_len},
		.len = -ENODATA,
	};
	const struct ntru_link_gateway link = {
		.keys = key,
		.key_count = 1,
		.find = find,
		.store = store,
		.user = &exchange,
	};
	struct ntru_session_gateway gateway = {
		.ctx = ctx,
		.link = &link,
		.slots = &slot,
		.slot_count = 1,
		.replies = &reply,
		.reply_count = 1,
		.buffer = buffer,
		.buffer_size = sizeof(buffer),
		.now = now,
		.send = send,
		.deliver = deliver,
		.user = &exchange,
	};

	exchange.welcome = welcome;

	const int err = key_len < 0 ? key_len : ntru_session_gateway_receive(&gateway, hello, len);

	return err != 0 ? err : exchange.len;
}
