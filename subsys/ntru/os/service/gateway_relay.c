/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Passes the nodes' requests to `ntru bridge`, whose store has the commands and the images. An
 * answer counts only with a MAC from one of the gateway's private keys, over the question and its
 * nonce. docs/reference/zephyr-gateway.md has the lines.
 */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <zephyr/sys/base64.h>
#include <zephyr/sys/byteorder.h>
#include <zephyr/sys/crc.h>

#include "base/ct.h"
#include "os/service/gateway.h"
#include "os/storage/key_store.h"
#include "service/control/items.h"
#include "symmetric/hmac.h"

#define LABEL       "zephyr-ntru bridge 1"
#define NONCE_SIZE  8
#define KEY_ID_SIZE 4
#define TAG_SIZE    16
#define ANSWER_MAX  576
#define SIGNED_MAX  (KEY_ID_SIZE + TAG_SIZE + ANSWER_MAX)
#define TEXT_MAX    (4 * DIV_ROUND_UP(SIGNED_MAX, 3))
/* After a power cut the host may take so long to start. Its clock is the one that has run on. */
#define HOST_START_MS 120000

static const struct ntru_keyring *ring;
static uint32_t era;

static struct k_spinlock lock;
static K_SEM_DEFINE(answered, 0, 1);

/* What the host has said last. The spinlock guards it. */
static struct {
	char answer[TEXT_MAX + 1];
	uint32_t mailed;
	bool has_mail;
	bool answers; /* a host that only takes readings must not be waited for */
} host;

/* The ring's lock guards the rest. */
static char question[96 + 2 * NTRU_SESSION_REQUEST_MAX];
static uint8_t reply[SIGNED_MAX];
static struct {
	uint32_t node;
	uint8_t token[CONTROL_TOKEN_SIZE];
	bool is_set;
} done;

static void hear_answer(const char *text)
{
	K_SPINLOCK(&lock)
	{
		strncpy(host.answer, text, sizeof(host.answer) - 1);
		host.answers = true;
	}
	k_sem_give(&answered);
}

static void hear_mail(const char *number)
{
	K_SPINLOCK(&lock)
	{
		host.mailed = (uint32_t)strtoul(number, NULL, 10);
		host.has_mail = true;
	}
}

void ntru_gateway_relay_hear(uint8_t byte)
{
	static char line[sizeof("answer ") + TEXT_MAX];
	static size_t len;

	if (byte != '\r' && byte != '\n') {
		line[len] = (char)byte;
		len += len < sizeof(line) - 1;
		return;
	}
	line[len] = '\0';
	len = 0;
	if (strncmp(line, "answer ", strlen("answer ")) == 0) {
		hear_answer(line + strlen("answer "));
	} else if (strncmp(line, "mail ", strlen("mail ")) == 0) {
		hear_mail(line + strlen("mail "));
	}
}

static int answer_command(const struct shell *sh, size_t argc, char **argv)
{
	hear_answer(argv[1]);
	return 0;
}

static int mail_command(const struct shell *sh, size_t argc, char **argv)
{
	hear_mail(argv[1]);
	return 0;
}

SHELL_CMD_ARG_REGISTER(answer, NULL, "For ntru bridge: the answer to a node", answer_command, 2, 0);
SHELL_CMD_ARG_REGISTER(mail, NULL, "For ntru bridge: something waits for a node", mail_command, 2,
		       0);

static int write_question(const char *kind, uint32_t node, const uint8_t *data, size_t len)
{
	uint8_t nonce[NONCE_SIZE];
	char *const end = question + sizeof(question);
	char *at = question;

	if (len > NTRU_SESSION_REQUEST_MAX ||
	    ring->ctx->random(ring->ctx->random_user, nonce, sizeof(nonce)) != 0) {
		return -EIO;
	}
	at += snprintk(at, end - at, "%s %u %08x%08x ", kind, node, sys_get_be32(nonce),
		       sys_get_be32(nonce + 4));
	for (size_t i = 0; i < ring->link.key_count; i++) {
		at += snprintk(at, end - at, "%s%08x", i == 0 ? "" : ",",
			       sys_get_be32(ring->keys[i].public_key.fingerprint));
	}
	*at++ = ' ';
	at += bin2hex(data, len, at, end - at);
	memcpy(at, ".", sizeof("."));
	return 0;
}

static bool is_authentic(size_t len)
{
	struct ntru_stored stored;
	struct ntru_hmac hmac;
	uint8_t secret[NTRU_SHA256_SIZE];
	size_t i = 0;

	while (i < ring->link.key_count &&
	       memcmp(ring->keys[i].public_key.fingerprint, reply, KEY_ID_SIZE) != 0) {
		i++;
	}
	if (i == ring->link.key_count ||
	    !ntru_stored_find(&ring->store, RECORD_GATEWAY_KEY, ring->numbers[i], &stored) ||
	    ntru_hkdf(NULL, stored.content, stored.len, LABEL, strlen(LABEL), secret,
		      sizeof(secret)) != 0) {
		return false;
	}
	ntru_hmac_init(&hmac, secret);
	ntru_hmac_update(&hmac, question, strlen(question));
	ntru_hmac_update(&hmac, reply + KEY_ID_SIZE + TAG_SIZE, len);

	const bool matches = ntru_hmac_final(&hmac, secret) == 0 &&
			     ct_differ(secret, reply + KEY_ID_SIZE, TAG_SIZE) == 0;

	ntru_wipe(secret, sizeof(secret));
	return matches;
}

/* Returns the length of the answer behind the tag, -ENODATA for "none", or -EBADMSG. */
static int read_answer(void)
{
	size_t len = 0;
	int err = -ENODATA;

	K_SPINLOCK(&lock)
	{
		if (strcmp(host.answer, "none") != 0) {
			err = base64_decode(reply, sizeof(reply), &len,
					    (const uint8_t *)host.answer, strlen(host.answer));
		}
	}
	if (err != 0 || len < KEY_ID_SIZE + TAG_SIZE) {
		return err == -ENODATA ? err : -EBADMSG;
	}
	len -= KEY_ID_SIZE + TAG_SIZE;
	return is_authentic(len) ? (int)len : -EBADMSG;
}

/* Returns as read_answer(), or -ETIMEDOUT. */
static int ask(const char *kind, uint32_t node, const uint8_t *data, size_t len)
{
	if (!IS_ENABLED(CONFIG_NTRU_GATEWAY_CONFIRM) || ntru_gateway_application->reading != NULL) {
		return -ENODATA;
	}
	if (write_question(kind, node, data, len) != 0) {
		return -ETIMEDOUT;
	}
	k_sem_reset(&answered);
	ntru_gateway_print_question(question);
	if (!host.answers) {
		return ntru_gateway_stats.accepted > 0 || k_uptime_get() > HOST_START_MS
			       ? -ENODATA
			       : -ETIMEDOUT;
	}

	const k_timepoint_t end = sys_timepoint_calc(K_MSEC(CONFIG_NTRU_GATEWAY_CONFIRM_MS));

	/* A late answer to an earlier question may come first. */
	while (k_sem_take(&answered, sys_timepoint_timeout(end)) == 0) {
		const int result = read_answer();

		if (result != -EBADMSG) {
			return result;
		}
	}
	return -ETIMEDOUT;
}

static void take_request(void *user, uint32_t node, const uint8_t *payload, size_t len)
{
	uint8_t *answer = reply + KEY_ID_SIZE + TAG_SIZE;
	int answer_len = ask("request", node, payload, len);

	if (answer_len == -ENODATA) {
		answer_len = ntru_control_answer_plainly(payload, len, era, k_uptime_get(), answer);
	}
	if (answer_len > 0) {
		/* A failure is a loss, and the node asks again. */
		NTRU_IGNORE(ntru_session_gateway_answer(&ntru_gateway_core.sessions, node, answer,
							(size_t)answer_len));
	}
}

static bool take_mail(void *user, uint32_t node)
{
	bool has_mail = false;

	K_SPINLOCK(&lock)
	{
		has_mail = host.has_mail && host.mailed == node;
		host.has_mail = host.has_mail && !has_mail;
	}
	return has_mail;
}

int ntru_gateway_relay_command(uint32_t node, uint8_t *payload, size_t size, uint32_t *id)
{
	const bool tells = done.is_set && done.node == node;
	const uint8_t *answer = reply + KEY_ID_SIZE + TAG_SIZE;

	if (ntru_gateway_core.sessions.extended_peer || !(take_mail(NULL, node) || tells)) {
		return -ENODATA;
	}

	const int len = ask("command", node, done.token, tells ? sizeof(done.token) : 0);

	done.is_set = done.is_set && !(tells && len != -ETIMEDOUT);
	if (len <= CONTROL_TOKEN_SIZE || (size_t)len - CONTROL_TOKEN_SIZE > size) {
		return -ENODATA;
	}
	*id = sys_get_be32(answer);
	memcpy(payload, answer + CONTROL_TOKEN_SIZE, (size_t)len - CONTROL_TOKEN_SIZE);
	return len - CONTROL_TOKEN_SIZE;
}

void ntru_gateway_relay_done(uint32_t node, uint32_t id)
{
	done.node = node;
	sys_put_be32(id, done.token);
	done.is_set = true;
}

int ntru_gateway_relay_start(const struct ntru_keyring *keyring)
{
	ring = keyring;
	ntru_gateway_core.sessions.request = take_request;
	ntru_gateway_core.sessions.has_mail = take_mail;
	return ring->ctx->random(ring->ctx->random_user, (uint8_t *)&era, sizeof(era));
}
