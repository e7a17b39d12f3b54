/* SPDX-License-Identifier: Apache-2.0 */

#include "rig.h"

#include "base/bytes.h"
#include "link/common/message.h"

struct rig rig;

static const uint8_t payload[RIG_PAYLOAD] = "the same words each time";

bool rig_fails(struct fault *fault)
{
	return ++fault->calls == fault->fail_at;
}

/* The linker sends the core's calls here; see builds.py. */

__typeof__(ntru_hash_final) __real_ntru_hash_final;
__typeof__(ntru_aead_encrypt) __real_ntru_aead_encrypt;
__typeof__(ntru_aead_decrypt) __real_ntru_aead_decrypt;

int __wrap_ntru_hash_final(struct ntru_hash *hash, uint8_t *digest)
{
	const int err = __real_ntru_hash_final(hash, digest);

	return rig_fails(&rig.symmetric) ? -EIO : err;
}

int __wrap_ntru_aead_encrypt(const uint8_t *key, const uint8_t *nonce, const uint8_t *associated,
			     size_t associated_len, const uint8_t *in, size_t len, uint8_t *out)
{
	return rig_fails(&rig.symmetric) ? -EIO
					 : __real_ntru_aead_encrypt(key, nonce, associated,
								    associated_len, in, len, out);
}

int __wrap_ntru_aead_decrypt(const uint8_t *key, const uint8_t *nonce, const uint8_t *associated,
			     size_t associated_len, const uint8_t *in, size_t len, uint8_t *out)
{
	return rig_fails(&rig.symmetric) ? -EIO
					 : __real_ntru_aead_decrypt(key, nonce, associated,
								    associated_len, in, len, out);
}

static int fill(void *user, uint8_t *out, size_t len)
{
	return rig_fails(&rig.random) ? -ENODATA : prng_fill(user, out, len);
}

static int count(void *user, const struct ntru_ctx *ctx, const struct ntru_operation *operation)
{
	(*(unsigned int *)user)++;
	return operation->software(ctx, operation);
}

static int reserve(void *user, uint32_t reserved)
{
	if (rig_fails(&rig.reserve)) {
		return -ENOSPC;
	}
	*(uint32_t *)user = reserved;
	return 0;
}

static int find(void *user, uint32_t node, struct ntru_link_peer *peer)
{
	if (rig_fails(&rig.find)) {
		return -ENOSPC;
	}
	*peer = (struct ntru_link_peer){.secret = rig.secret, .counter = *(uint32_t *)user};
	return node == RIG_NODE ? 0 : -ENOENT;
}

static int store(void *user, uint32_t node, uint32_t counter)
{
	assert_int_equal(node, RIG_NODE);
	if (rig_fails(&rig.store)) {
		return -ENOSPC;
	}
	*(uint32_t *)user = counter;
	return 0;
}

void rig_start(const struct ntru_set *set, uint64_t seed)
{
	memset(&rig, 0, sizeof(rig));
	rig.prng.state = seed;
	rig.engine = (struct ntru_engine){.operation = count, .user = &rig.operations};
	rig.ctx = (struct ntru_ctx){&rig.workspace, fill, &rig.prng, &rig.engine};
	assert_true(ntru_keygen(&rig.ctx, set, &rig.key, rig.blob, sizeof(rig.blob)) > 0);
	prng_fill(&rig.prng, rig.secret, sizeof(rig.secret));
	rig.identity = (struct ntru_link_identity){RIG_NODE, rig.secret, rig.key.public_key};
	rig.gateway = (struct ntru_link_gateway){
		.keys = &rig.key,
		.key_count = 1,
		.find = find,
		.store = store,
		.user = &rig.gateway_flash,
		.stats = &rig.stats,
	};
	rig.operations = 0;
	rig_boot(1);
}

void rig_boot(uint32_t block)
{
	rig.sender = (struct ntru_link_sender){
		.identity = &rig.identity,
		.reserved = rig.node_flash,
		.block = block,
		.reserve = reserve,
		.user = &rig.node_flash,
	};
}

struct message rig_send(void)
{
	struct message message = {0};
	const int len = ntru_link_send(&rig.ctx, &rig.sender, payload, sizeof(payload),
				       message.bytes, sizeof(message.bytes));

	assert_true(len > 0);
	message.len = len;
	return message;
}

int rig_deliver(const struct message *message)
{
	uint8_t *in = odd_alloc(message->len);
	uint8_t *out = odd_alloc(RIG_PAYLOAD);
	uint32_t node = 0;

	memcpy(in, message->bytes, message->len);

	const int len = ntru_link_receive(&rig.ctx, &rig.gateway, in, message->len, &node, out,
					  RIG_PAYLOAD);

	if (len < 0) {
		assert_int_equal(node, 0);
		assert_blank(out, RIG_PAYLOAD);
	} else {
		assert_int_equal(node, RIG_NODE);
		assert_int_equal(len, RIG_PAYLOAD);
		assert_memory_equal(out, payload, RIG_PAYLOAD);
	}
	odd_free(in);
	odd_free(out);
	return len < 0 ? len : 0;
}

void rig_regate(struct message *message)
{
	const size_t len = message->len - GATE_SIZE;

	assert_int_equal(ntru_link_gate(rig.secret, message->bytes, len, message->bytes + len), 0);
}

uint32_t rig_counter(const struct message *message)
{
	return get_be32(message->bytes + HEADER_COUNTER);
}

void rig_assert_dropped(enum ntru_link_drop cause)
{
	assert_int_equal(rig.stats.dropped[cause], 1);
	rig.stats.dropped[cause] = 0;
	assert_all_bytes(rig.stats.dropped, 0, sizeof(rig.stats.dropped));
}

uint8_t *odd_alloc(size_t size)
{
	return (uint8_t *)memset(malloc(size + 1), 0xaa, size + 1) + 1;
}

void odd_free(uint8_t *buffer)
{
	free(buffer - 1);
}

void assert_blank(const uint8_t *buffer, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		assert_true(buffer[i] == 0xaa || buffer[i] == 0);
	}
}
