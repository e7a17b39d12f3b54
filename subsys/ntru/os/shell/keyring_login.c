/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The shell's "ntru login", "ntru part" and "ntru sealed", which `ntru manage` speaks.
 * docs/reference/zephyr-gateway.md has the exchange. A decrypted command runs on a second shell,
 * all of whose output is encrypted.
 */

#include <errno.h>
#include <string.h>

#include <zephyr/init.h>
#include <zephyr/sys/base64.h>
#include <zephyr/sys/byteorder.h>

#include "link/common/noise.h"
#include "os/button.h"
#include "os/storage/key_store.h"
#include "os/shell/keyring_shell.h"
#include "symmetric/hmac.h"

#define VERSION 1
#define LABEL   "zephyr-ntru console 1"

#define PIECE_SIZE  256
#define SEALED_MAX  (NTRU_SHELL_COMMAND_MAX + NTRU_AEAD_TAG_SIZE)
#define MESSAGE_MAX (NTRU_CIPHERTEXT_SIZE_MAX + 2 * NTRU_AEAD_KEY_SIZE + NTRU_AEAD_TAG_SIZE)

BUILD_ASSERT(CONFIG_SHELL_CMD_BUFF_SIZE > NTRU_SHELL_COMMAND_MAX,
	     "CONFIG_SHELL_CMD_BUFF_SIZE is too small for a line that holds a key");
BUILD_ASSERT(SEALED_MAX >= MESSAGE_MAX);

enum direction {
	COMMANDS,
	ANSWERS,
	DIRECTIONS,
};

/* The first byte of each piece of an answer. */
enum piece_kind {
	MORE,
	SUCCEEDED,
	FAILED,
};

/* The ring's lock guards all three. */
static struct {
	bool is_open;
	uint8_t keys[DIRECTIONS][NTRU_AEAD_KEY_SIZE];
	uint64_t counts[DIRECTIONS];
	size_t gathered; /* How much of the next command is in `bytes`. */
} session;

static struct {
	const struct shell *to; /* NULL unless a command is running */
	size_t len;
	uint8_t bytes[1 + PIECE_SIZE + NTRU_AEAD_TAG_SIZE];
} piece;

static uint8_t bytes[SEALED_MAX];

static void make_nonce(uint8_t nonce[NTRU_AEAD_NONCE_SIZE], uint64_t count)
{
	sys_put_le32(0, nonce);
	sys_put_le64(count, nonce + sizeof(uint32_t));
}

static void send_piece(enum piece_kind kind)
{
	const size_t len = 1 + piece.len;
	uint8_t nonce[NTRU_AEAD_NONCE_SIZE];

	make_nonce(nonce, session.counts[ANSWERS]++);
	piece.bytes[0] = kind;
	piece.len = 0;
	/* A failure leaves zeros, which the host refuses. */
	(void)ntru_aead_encrypt(session.keys[ANSWERS], nonce, nonce, 0, piece.bytes, len,
				piece.bytes);
	ntru_shell_base64(piece.to, "sealed: ", piece.bytes, len + NTRU_AEAD_TAG_SIZE);
}

static int inner_write(const struct shell_transport *transport, const void *data, size_t len,
		       size_t *written)
{
	for (size_t i = 0; piece.to != NULL && i < len; i++) {
		piece.bytes[++piece.len] = ((const uint8_t *)data)[i];
		if (piece.len == PIECE_SIZE) {
			send_piece(MORE);
		}
	}
	*written = len;
	return 0;
}

static int inner_read(const struct shell_transport *transport, void *data, size_t size, size_t *len)
{
	*len = 0;
	return 0;
}

static int inner_init(const struct shell_transport *transport, const void *config,
		      shell_transport_handler_t handler, void *context)
{
	return 0;
}

static int inner_uninit(const struct shell_transport *transport)
{
	return 0;
}

static int inner_enable(const struct shell_transport *transport, bool blocking)
{
	return 0;
}

static const struct shell_transport_api inner_api = {
	.init = inner_init,
	.uninit = inner_uninit,
	.enable = inner_enable,
	.write = inner_write,
	.read = inner_read,
};
static struct shell_transport inner_transport = {.api = &inner_api};

SHELL_DEFINE(ntru_inner_shell, "", &inner_transport, 256, 0, SHELL_FLAG_CRLF_DEFAULT);

static int start_inner_shell(void)
{
	return shell_init(&ntru_inner_shell, NULL, (struct shell_backend_config_flags){0}, false,
			  0);
}

SYS_INIT(start_inner_shell, POST_KERNEL, 0);

bool ntru_shell_permitted(const struct shell *sh)
{
	if (sh != &ntru_inner_shell) {
		ntru_shell_refuse(sh, -EACCES, "this needs a login: give it through `ntru manage`");
	}
	return sh == &ntru_inner_shell;
}

static struct ntru_keyring *ring_for_outer(const struct shell *sh)
{
	if (sh == &ntru_inner_shell) {
		ntru_shell_refuse(sh, -EALREADY, "you are logged in");
		return NULL;
	}
	return ntru_shell_ring(sh);
}

static int refuse_line(const struct shell *sh)
{
	session.gathered = 0;
	return ntru_shell_refuse(sh, -EACCES, "the line is damaged, or not of this login");
}

/* Encrypted, a command is longer than the shell's line, so it may come in parts. */
static int gather(const struct shell *sh, const char *text)
{
	size_t len;

	if (!session.is_open ||
	    base64_decode(bytes + session.gathered, sizeof(bytes) - session.gathered, &len,
			  (const uint8_t *)text, strlen(text)) != 0) {
		return refuse_line(sh);
	}
	session.gathered += len;
	return 0;
}

static int run_gathered(const struct shell *sh)
{
	const size_t len = session.gathered;
	uint8_t nonce[NTRU_AEAD_NONCE_SIZE];

	make_nonce(nonce, session.counts[COMMANDS]);
	if (len < NTRU_AEAD_TAG_SIZE ||
	    ntru_aead_decrypt(session.keys[COMMANDS], nonce, nonce, 0, bytes,
			      len - NTRU_AEAD_TAG_SIZE, bytes) != 0) {
		return refuse_line(sh);
	}
	session.gathered = 0;
	session.counts[COMMANDS]++;
	bytes[len - NTRU_AEAD_TAG_SIZE] = '\0';
	piece.to = sh;

	const int err = shell_execute_cmd(&ntru_inner_shell, (const char *)bytes);

	send_piece(err == 0 ? SUCCEEDED : FAILED);
	ntru_wipe(&piece, sizeof(piece));
	ntru_wipe(ntru_inner_shell.ctx->cmd_buff, sizeof(ntru_inner_shell.ctx->cmd_buff));
	ntru_wipe(ntru_inner_shell.ctx->temp_buff, sizeof(ntru_inner_shell.ctx->temp_buff));
	return 0;
}

static int sealed(const struct shell *sh, size_t argc, char **argv)
{
	struct ntru_keyring *ring = ring_for_outer(sh);

	if (ring == NULL) {
		return -ENODEV;
	}
	k_mutex_lock(&ring->lock, K_FOREVER);

	int err = gather(sh, argv[1]);

	if (err == 0 && strcmp(argv[0], "part") == 0) {
		shell_print(sh, "part: %zu", session.gathered);
	} else if (err == 0) {
		err = run_gathered(sh);
		ntru_wipe(bytes, sizeof(bytes));
	}
	k_mutex_unlock(&ring->lock);
	return err;
}

static K_SEM_DEFINE(press, 0, 1);

static void pressed(void)
{
	k_sem_give(&press);
}

static int await_button(const struct shell *sh, const struct ntru_public_key *visitor)
{
	k_sem_reset(&press);

	const int err = ntru_button_watch(pressed);

	if (err != 0) {
		return ntru_shell_refuse(sh, err,
					 err == -ENODEV
						 ? "there is no button: log in with a key"
						 : "another request waits for the button: do not "
						   "press it, and try again in a minute");
	}
	shell_print(sh, "press the button to let %08x in", sys_get_be32(visitor->fingerprint));
	if (k_sem_take(&press, K_SECONDS(NTRU_BUTTON_SECONDS + 1)) != 0) {
		return ntru_shell_refuse(sh, -ETIMEDOUT, "the button was not pressed");
	}
	return 0;
}

/* Whoever holds one of the gateway's private keys can work out the same. */
static int derive_psk(const struct ntru_keyring *ring, uint32_t key_id, uint8_t *psk)
{
	for (size_t i = 0; i < ring->link.key_count; i++) {
		struct ntru_stored key;

		if (sys_get_be32(ring->keys[i].public_key.fingerprint) == key_id &&
		    ntru_stored_find(&ring->store, RECORD_GATEWAY_KEY, ring->numbers[i], &key)) {
			return ntru_hkdf(NULL, key.content, key.len, LABEL, strlen(LABEL), psk,
					 NTRU_NOISE_PSK_SIZE);
		}
	}
	return -ENOENT;
}

/* Sends the visitor two fresh keys. Without a `key_id` the button vouches, and the psk is zero. */
static int welcome(const struct shell *sh, const struct ntru_keyring *ring,
		   const struct ntru_public_key *visitor, const uint32_t *key_id)
{
	struct ntru_noise noise = {
		.pattern = &ntru_noise_pq_n_psk1,
		.remote_static = visitor,
		.initiator = true,
	};
	uint8_t *const keys = (uint8_t *)session.keys;
	const struct ntru_ctx *ctx = ring->ctx;
	int err = key_id == NULL ? 0 : derive_psk(ring, *key_id, noise.psk);

	if (err == -ENOENT) {
		return ntru_shell_refuse(sh, err, "no such key");
	}
	ntru_wipe(&session, sizeof(session));
	if (err == 0) {
		err = ctx->random == NULL
			      ? -EIO
			      : ctx->random(ctx->random_user, keys, sizeof(session.keys));
	}
	if (err == 0) {
		err = ntru_noise_start(&noise, ctx, (const uint8_t *)LABEL, strlen(LABEL));
	}
	if (err == 0) {
		err = ntru_noise_write(&noise, ctx, keys, sizeof(session.keys), bytes);
	}
	ntru_wipe(&noise, sizeof(noise));
	if (err != 0) {
		ntru_wipe(&session, sizeof(session));
		return ntru_shell_refuse(sh, -EIO, "the generator or the cipher failed");
	}
	session.is_open = true;
	ntru_shell_base64(sh, "welcome: ", bytes,
			  ntru_set_info(visitor->set)->ciphertext_size + sizeof(session.keys) +
				  NTRU_AEAD_TAG_SIZE);
	return 0;
}

static void offer(const struct shell *sh, const struct ntru_keyring *ring)
{
	shell_fprintf(sh, SHELL_NORMAL, "login: version=%d set=%s keys=", VERSION,
		      ntru_set_info(NTRU_SET(NTRU_DEFAULT))->name);
	for (size_t i = 0; i < ring->link.key_count; i++) {
		shell_fprintf(sh, SHELL_NORMAL, "%s%08x", i == 0 ? "" : ",",
			      sys_get_be32(ring->keys[i].public_key.fingerprint));
	}
	shell_fprintf(sh, SHELL_NORMAL, "\n");
}

/* Decodes in place, where the key then stays: the shell's line is ours until we return. */
static bool read_key(char *text, struct ntru_public_key *key, struct ntru_keyring *ring)
{
	size_t len;

	k_mutex_lock(&ring->lock, K_FOREVER);

	const bool decoded =
		base64_decode(bytes, sizeof(bytes), &len, (const uint8_t *)text, strlen(text)) == 0;

	if (decoded) {
		memcpy(text, bytes, len);
	}
	k_mutex_unlock(&ring->lock);
	return decoded && ntru_public_key_import(key, (const uint8_t *)text, len) == 0;
}

static int login(const struct shell *sh, size_t argc, char **argv)
{
	struct ntru_keyring *ring = ring_for_outer(sh);
	const bool by_button = argc == 3 && strcmp(argv[1], "button") == 0;
	struct ntru_public_key visitor;
	uint32_t key_id = 0;
	int err = 0;

	if (ring == NULL) {
		return -ENODEV;
	}
	if (argc == 2 || (argc == 3 && !read_key(argv[2], &visitor, ring))) {
		return ntru_shell_refuse(sh, -EBADMSG, "the line is damaged or cut short");
	}
	if (by_button) {
		err = await_button(sh, &visitor);
	} else if (argc == 3 && !ntru_shell_number(sh, argv[1], &key_id)) {
		err = -EINVAL;
	}
	if (err != 0) {
		return err;
	}
	k_mutex_lock(&ring->lock, K_FOREVER);
	if (argc == 1) {
		offer(sh, ring);
	} else {
		err = welcome(sh, ring, &visitor, by_button ? NULL : &key_id);
	}
	k_mutex_unlock(&ring->lock);
	return err;
}

SHELL_SUBCMD_ADD((ntru), login, NULL, "For ntru manage: log in", login, 1, 2);
SHELL_SUBCMD_ADD((ntru), part, NULL, "For ntru manage: part of a long command", sealed, 2, 0);
SHELL_SUBCMD_ADD((ntru), sealed, NULL, "For ntru manage: an encrypted command", sealed, 2, 0);
