/* SPDX-License-Identifier: Apache-2.0 */

/* The node's end of the handshake, and of the renewal, which has no static keys. */

#include "link/session/node.h"

#if defined(CONFIG_NTRU_SESSION) && defined(CONFIG_NTRU_KEYGEN)

#include <errno.h>
#include <string.h>

#include "base/compiler.h"
#include "link/common/hedge.h"
#include "seal/scrub.h"
#include "link/common/sender.h"

/*
 * The ephemeral key costs no memory of its own: its public half is the one in the hello, and its
 * secret half lies behind the hello.
 */

static bool renews(const struct ntru_session_node *node)
{
	return node->state.hello[HEADER_TYPE] == TYPE_RENEW;
}

static const struct ntru_noise_pattern *pattern(const struct ntru_session_node *node)
{
	return renews(node) ? &ntru_noise_pq_nn_psk0 : &ntru_noise_pq_kk_psk2;
}

static uint8_t *ephemeral_public(struct ntru_session_node *node)
{
	return node->state.hello + HEADER_SIZE +
	       (renews(node) ? 0 : ntru_set_info(node->key->public_key.set)->ciphertext_size);
}

static uint8_t *ephemeral_secret(struct ntru_session_node *node)
{
	return node->state.hello + greeting_size(node);
}

static size_t secret_size(const struct ntru_session_node *node)
{
	const struct ntru_set_info *info = ntru_set_info(node->key->public_key.set);

	return (size_t)info->private_key_size - info->public_key_size;
}

void ntru_node_end_handshake(struct ntru_session_node *node)
{
	ntru_wipe(ephemeral_secret(node), secret_size(node));
	ntru_wipe(node->state.hash, sizeof(node->state.hash));
	ntru_wipe(node->state.chaining_key, sizeof(node->state.chaining_key));
	node->state.greeting = false;
}

static int generate(struct ntru_session_node *node, const struct ntru_ctx *ctx,
		    struct ntru_private_key *ephemeral)
{
	const struct ntru_set *set = node->key->public_key.set;
	int len = ntru_keygen(ctx, set, ephemeral, ephemeral_public(node),
			      ntru_set_info(set)->private_key_size);

	if (len < 0) {
		return len;
	}
	/* The tag and the gate MAC will overwrite what this leaves behind. */
	memmove(ephemeral_secret(node), ephemeral->secret, secret_size(node));
	node->state.ephemeral_form = ephemeral->form;
	return 0;
}

/* Not inlined, so that its state is not on the stack beneath the key generation. */
static NTRU_NOINLINE int write_noise(struct ntru_session_node *node, const struct ntru_ctx *ctx,
				     const struct ntru_private_key *ephemeral)
{
	uint8_t *hello = node->state.hello;
	struct ntru_noise noise = {
		.pattern = pattern(node),
		.local_static = node->key,
		.remote_static = &node->sender->identity->gateway,
		.ephemeral = ephemeral,
		.initiator = true,
	};
	int err = ntru_noise_start(&noise, ctx, hello, HEADER_SIZE);

	if (err == 0 && renews(node)) {
		err = ntru_ticket_psk(node->state.ticket, noise.psk);
	}
	if (err == 0) {
		err = ntru_noise_write(&noise, ctx, hello, 0, hello + HEADER_SIZE);
	}
	/* The answer starts with MixKey(), so k is not kept. */
	memcpy(node->state.hash, noise.hash, sizeof(noise.hash));
	memcpy(node->state.chaining_key, noise.chaining_key, sizeof(noise.chaining_key));
	ntru_wipe(&noise, sizeof(noise));
	ntru_link_scrub_stack();
	return err;
}

int ntru_node_write_hello(struct ntru_session_node *node, enum message_type type)
{
	uint8_t *hello = node->state.hello;
	struct ntru_private_key ephemeral;
	struct ntru_hedge hedge;
	struct ntru_ctx hedged = *node->ctx;
	int err = ntru_link_next_header(node->sender, type, hello);

	/* Only now, since storing a counter may move it. */
	const uint8_t *secret = node->sender->identity->secret;

	hedged.random = ntru_hedge_random;
	hedged.random_user = &hedge;
	if (err == 0) {
		err = ntru_hedge_init(&hedge, node->ctx, secret, hello, hello, 0);
	}
	if (err == 0) {
		err = generate(node, &hedged, &ephemeral);
	}
	if (err == 0) {
		err = write_noise(node, &hedged, &ephemeral);
	}
	if (err == 0) {
		err = ntru_link_gate_write(secret, hello, greeting_size(node));
	}
	node->state.greeting = err == 0;
	if (err != 0) {
		ntru_node_end_handshake(node);
		ntru_wipe(hello, sizeof(node->state.hello));
	}
	ntru_wipe(&hedge, sizeof(hedge));
	ntru_wipe(&ephemeral, sizeof(ephemeral));
	return err;
}

static NTRU_NOINLINE int read_noise(struct ntru_session_node *node, uint8_t *message)
{
	struct ntru_private_key ephemeral = {
		.secret = ephemeral_secret(node),
		.form = node->state.ephemeral_form,
	};
	struct ntru_noise noise = {
		.pattern = pattern(node),
		.local_static = node->key,
		.ephemeral = &ephemeral,
		.writable = message + HEADER_SIZE,
		.initiator = true,
		.message = 1,
	};
	int err = ntru_public_key_import(&ephemeral.public_key, ephemeral_public(node),
					 ntru_set_info(node->key->public_key.set)->public_key_size);

	memcpy(noise.hash, node->state.hash, sizeof(noise.hash));
	memcpy(noise.chaining_key, node->state.chaining_key, sizeof(noise.chaining_key));
	if (err == 0) {
		err = ntru_link_psk(node->sender->identity->secret, noise.psk);
	}
	if (err == 0) {
		err = ntru_noise_read(&noise, node->ctx, noise.writable, message, 0);
	}
	if (err == 0) {
		err = ntru_session_start(&node->state.session, &noise, node->state.hello,
					 node->now(node->user));
	}
	if (err == 0 && node->extended) {
		node->state.session.sent = EXTENDED_COUNTER;
		node->state.has_ticket = false;
		err = ntru_ticket_issue(&noise, node->state.ticket);
		if (err != 0) {
			ntru_node_close(node);
		}
	}
	ntru_wipe(&noise, sizeof(noise));
	ntru_wipe(&ephemeral, sizeof(ephemeral));
	ntru_link_scrub_stack();
	return err;
}

int ntru_node_read_welcome(struct ntru_session_node *node, uint8_t *message, size_t len)
{
	const struct ntru_set *set = node->key->public_key.set;
	const bool is_renewed = message[HEADER_TYPE] == TYPE_RENEWED;

	if (len != (is_renewed ? renewed_size(set) : welcome_size(set))) {
		return -EBADMSG;
	}
	if (!is_greeting(node, is_renewed ? TYPE_RENEW : TYPE_HELLO) ||
	    memcmp(message + HEADER_SUITE, node->state.hello + HEADER_SUITE,
		   HEADER_SIZE - HEADER_SUITE) != 0) {
		return -ENOENT;
	}

	int err = ntru_link_gate_check(node->sender->identity->secret, message, len);

	if (err == 0) {
		err = read_noise(node, message);
	}
	if (err == 0) {
		ntru_node_end_handshake(node);
	}
	return err;
}

#endif /* CONFIG_NTRU_SESSION && CONFIG_NTRU_KEYGEN */
