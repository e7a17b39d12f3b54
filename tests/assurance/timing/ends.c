/* SPDX-License-Identifier: Apache-2.0 */

#include "ends.h"

#include "symmetric/hmac.h"

int ends_hmac(const uint8_t *key, const uint8_t *data, size_t len, uint8_t *mac)
{
	struct ntru_hmac hmac;

	ntru_hmac_init(&hmac, key);
	ntru_hmac_update(&hmac, data, len);
	return ntru_hmac_final(&hmac, mac);
}

int ends_hkdf(const uint8_t *salt, const uint8_t *secret, size_t len, uint8_t out[64])
{
	return ntru_hkdf(salt, secret, len, "info", 4, out, 64);
}

static int reserve(void *user, uint32_t reserved)
{
	(void)user, (void)reserved;
	return 0;
}

int ends_send(const struct ntru_ctx *ctx, const struct ntru_public_key *key, const uint8_t *secret,
	      const uint8_t *payload, size_t payload_len, uint8_t *message, size_t message_size)
{
	const struct ntru_link_identity identity = {.node = 1, .secret = secret, .gateway = *key};
	struct ntru_link_sender sender = {.identity = &identity, .block = 1, .reserve = reserve};

	return ntru_link_send(ctx, &sender, payload, payload_len, message, message_size);
}

static int find(void *user, uint32_t node, struct ntru_link_peer *peer)
{
	(void)node;
	*peer = *(const struct ntru_link_peer *)user;
	return 0;
}

static int store(void *user, uint32_t node, uint32_t counter)
{
	(void)user, (void)node, (void)counter;
	return 0;
}

int ends_receive(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
		 const uint8_t *secret, const uint8_t *message, size_t message_len,
		 uint8_t *payload, size_t payload_size)
{
	struct ntru_link_peer peer = {.secret = secret};
	const struct ntru_link_gateway gateway = {
		.keys = key, .key_count = 1, .find = find, .store = store, .user = &peer};
	uint32_t node;

	return ntru_link_receive(ctx, &gateway, message, message_len, &node, payload, payload_size);
}
