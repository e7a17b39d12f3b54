/* SPDX-License-Identifier: Apache-2.0 */

/* The shell's "ntru node", "ntru key", "ntru backup" and "ntru restore". */

#include <errno.h>
#include <string.h>

#include <zephyr/shell/shell.h>
#include <zephyr/sys/base64.h>
#include <zephyr/sys/byteorder.h>

#include <ntru/keys.h>

#include "os/shell/keyring_shell.h"
#include "os/supervisor.h"

static struct ntru_keyring *ring;
/* A key or a record, to or from base64. The ring's lock guards it. */
static uint8_t bytes[NTRU_KEYRING_RECORD_MAX];

void ntru_keyring_shell_attach(struct ntru_keyring *attached)
{
	NTRU_SUPERVISOR_ONLY();
	ring = attached;
}

int ntru_shell_refuse(const struct shell *sh, int err, const char *why)
{
	shell_error(sh, "error: %s", why);
	return err;
}

struct ntru_keyring *ntru_shell_ring(const struct shell *sh)
{
	if (ring == NULL) {
		ntru_shell_refuse(sh, -ENODEV, "the application has no keys open");
	}
	return ring;
}

static int explain(const struct shell *sh, int err)
{
	switch (err) {
	case -EBADMSG:
		return ntru_shell_refuse(sh, err, "the key or record is damaged or cut short");
	case -ENOTSUP:
		return ntru_shell_refuse(sh, err,
					 "this needs another parameter set or newer firmware");
	case -ENOSPC:
		return ntru_shell_refuse(sh, err, "no room; revoke a node or retire a key first");
	case -EEXIST:
		return ntru_shell_refuse(sh, err,
					 "that id, secret or key number is already in other use");
	default:
		shell_error(sh, "error: the flash or the generator failed (%d)", err);
		return err;
	}
}

/* strtoul() would take a sign, read 010 as 8, and on some targets go beyond 32 bits. */
bool ntru_shell_number(const struct shell *sh, const char *text, uint32_t *number)
{
	const bool hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
	const uint8_t base = hex ? 16 : 10;
	const char *const digits = hex ? text + 2 : text;
	const char *at = digits;
	uint64_t value = 0;

	for (uint8_t digit; value <= UINT32_MAX && char2hex(*at, &digit) == 0 && digit < base;
	     at++) {
		value = value * base + digit;
	}
	if (at == digits || *at != '\0' || value > UINT32_MAX) {
		ntru_shell_refuse(sh, -EINVAL, "expected a 32-bit number, in decimal or 0x hex");
		return false;
	}
	*number = (uint32_t)value;
	return true;
}

static int decode(const char *text)
{
	size_t len;

	return base64_decode(bytes, sizeof(bytes), &len, (const uint8_t *)text, strlen(text)) == 0
		       ? (int)len
		       : -EBADMSG;
}

void ntru_shell_base64(const struct shell *sh, const char *prefix, const uint8_t *data, size_t len)
{
	enum {
		STEP = 48
	};
	uint8_t text[BASE64_SIZE(STEP) + 1];
	size_t written;

	shell_fprintf(sh, SHELL_NORMAL, "%s", prefix);
	for (size_t at = 0; at < len; at += STEP) {
		base64_encode(text, sizeof(text), &written, data + at, MIN(len - at, STEP));
		shell_fprintf(sh, SHELL_NORMAL, "%s", (const char *)text);
	}
	shell_fprintf(sh, SHELL_NORMAL, "\n");
	ntru_wipe(text, sizeof(text));
}

static int enrol(const struct shell *sh, size_t argc, char **argv)
{
	uint8_t secret[NTRU_LINK_SECRET_SIZE];
	uint32_t node;

	if (!ntru_shell_number(sh, argv[1], &node)) {
		return -EINVAL;
	}

	const bool has_secret = strlen(argv[2]) == 2 * sizeof(secret) &&
				hex2bin(argv[2], 2 * sizeof(secret), secret, sizeof(secret)) != 0;
	int err = decode(argv[3]);

	if (has_secret && err >= 0) {
		err = ntru_keyring_enrol(ring, node, secret, bytes, err);
	}
	ntru_wipe(secret, sizeof(secret));
	if (!has_secret) {
		return ntru_shell_refuse(sh, -EINVAL, "the secret must be 64 hex digits");
	}
	if (err != 0) {
		return explain(sh, err);
	}
	shell_print(sh, "enrolled node %u", node);
	return 0;
}

static int revoke(const struct shell *sh, size_t argc, char **argv)
{
	uint32_t node;

	if (!ntru_shell_number(sh, argv[1], &node)) {
		return -EINVAL;
	}

	const int err = ntru_keyring_revoke(ring, node);

	if (err != 0) {
		return err == -ENOENT ? ntru_shell_refuse(sh, err, "no such node")
				      : explain(sh, err);
	}
	shell_print(sh, "revoked node %u", node);
	return 0;
}

static int list_nodes(const struct shell *sh, size_t argc, char **argv)
{
	const size_t damaged = ntru_key_store_damaged(&ring->store);
	struct ntru_enrolment node = {0};
	size_t cursor = 0;

	for (int err; (err = ntru_keyring_next(ring, &cursor, &node)) != -ENOENT;) {
		uint32_t used;

		if (err != 0 || (err = ntru_keyring_last_use(&node, &used)) != 0) {
			shell_print(sh, "node %u: unusable (error %d)", node.node, err);
			continue;
		}
		shell_fprintf(sh, SHELL_NORMAL, "node %u: %s, fingerprint %08x, ", node.node,
			      ntru_set_info(node.key.set)->name,
			      sys_get_be32(node.key.fingerprint));
		if (used == 0) {
			shell_print(sh, "not seen yet");
		} else {
			shell_print(sh, "last seen with key %u", used);
		}
	}
	if (damaged != 0) {
		shell_warn(sh, "damaged records: %zu; see docs/reference/keys.md", damaged);
	}
	shell_print(sh, "%zu of %zu nodes", ntru_keyring_count(ring), ntru_keyring_capacity(ring));
	return 0;
}

static int list_keys(const struct shell *sh, size_t argc, char **argv)
{
	for (size_t i = 0; i < ring->link.key_count; i++) {
		const struct ntru_public_key *key = &ring->keys[i].public_key;

		shell_print(sh, "key %u: %s, fingerprint %08x%s", ring->numbers[i],
			    ntru_set_info(key->set)->name, sys_get_be32(key->fingerprint),
			    i == 0 ? ", newest" : "");
	}
	shell_print(sh, "%zu of %d keys", ring->link.key_count, NTRU_KEYRING_KEYS);
	return 0;
}

/* The set that the command's argument names; without one, NULL. */
static int chosen_set(const struct shell *sh, size_t argc, char **argv, const struct ntru_set **set)
{
	*set = argc > 1 ? ntru_set_by_name(argv[1]) : NULL;
	if (argc == 1 || *set != NULL) {
		return 0;
	}
	shell_fprintf(sh, SHELL_ERROR, "error: no such set; this firmware has");
	for (size_t i = 0; ntru_set_at(i) != NULL; i++) {
		shell_fprintf(sh, SHELL_ERROR, " %s", ntru_set_info(ntru_set_at(i))->name);
	}
	shell_fprintf(sh, SHELL_ERROR, "\n");
	return -ENOTSUP;
}

static int show_key(const struct shell *sh, size_t argc, char **argv)
{
	const struct ntru_set *set;
	size_t at = 0;

	if (chosen_set(sh, argc, argv, &set) != 0) {
		return -ENOTSUP;
	}
	while (set != NULL && at < ring->link.key_count && ring->keys[at].public_key.set != set) {
		at++;
	}
	if (at == ring->link.key_count) {
		return ntru_shell_refuse(sh, -ENOENT,
					 "no key yet; use key rotate, or restore a backup");
	}

	const int len = ntru_public_key_export(&ring->keys[at].public_key, NTRU_FORMAT_BLOB, bytes,
					       sizeof(bytes));

	if (len < 0) {
		return explain(sh, len);
	}
	ntru_shell_base64(sh, "public key: ", bytes, len);
	return 0;
}

static int rotate(const struct shell *sh, size_t argc, char **argv)
{
	const struct ntru_set *set;

	if (chosen_set(sh, argc, argv, &set) != 0) {
		return -ENOTSUP;
	}

	const int err = set != NULL ? ntru_keyring_add(ring, set) : ntru_keyring_rotate(ring);

	if (err != 0) {
		return explain(sh, err);
	}
	shell_print(sh, "made key %u; take a new backup now", ring->numbers[0]);
	return 0;
}

static int retire(const struct shell *sh, size_t argc, char **argv)
{
	uint32_t number;

	if (!ntru_shell_number(sh, argv[1], &number)) {
		return -EINVAL;
	}
	if (argc > 2 && strcmp(argv[2], "force") != 0) {
		return ntru_shell_refuse(sh, -EINVAL, "usage: ntru key retire NUMBER [force]");
	}

	const int err = ntru_keyring_retire(ring, number, argc > 2);

	switch (err) {
	case 0:
		shell_print(sh, "retired key %u", number);
		return 0;
	case -EBUSY:
		return ntru_shell_refuse(sh, err,
					 "a node may still need this key; see ntru node list");
	case -EPERM:
		return ntru_shell_refuse(sh, err, "this is the newest key; rotate first");
	case -ENOENT:
		return ntru_shell_refuse(sh, err, "no such key");
	default:
		return explain(sh, err);
	}
}

static int backup(const struct shell *sh, size_t argc, char **argv)
{
	const uint8_t *record;
	size_t cursor = 0;
	int len;

	while ((len = ntru_keyring_backup(ring, &cursor, &record)) > 0) {
		ntru_shell_base64(sh, "ntru restore ", record, len);
	}
	if (len != -ENOENT) {
		return explain(sh, len);
	}
	shell_print(sh, "end of backup: keys=%zu nodes=%zu damaged=%zu", ring->link.key_count,
		    ntru_keyring_count(ring), ntru_key_store_damaged(&ring->store));
	return 0;
}

static int restore(const struct shell *sh, size_t argc, char **argv)
{
	const int len = decode(argv[1]);
	const int err = len < 0 ? len : ntru_keyring_restore(ring, bytes, len);

	if (err != 0) {
		return explain(sh, err);
	}
	shell_print(sh, "restored: keys=%zu nodes=%zu", ring->link.key_count,
		    ntru_keyring_count(ring));
	return 0;
}

static int locked(shell_cmd_handler command, const struct shell *sh, size_t argc, char **argv)
{
	if (ntru_shell_ring(sh) == NULL) {
		return -ENODEV;
	}
	k_mutex_lock(&ring->lock, K_FOREVER);

	const int err = command(sh, argc, argv);

	ntru_wipe(bytes, sizeof(bytes));
	k_mutex_unlock(&ring->lock);
	return err;
}

#define LOCKED(command, is_public)                                                                 \
	static int locked_##command(const struct shell *sh, size_t argc, char **argv)              \
	{                                                                                          \
		return (is_public) || ntru_shell_permitted(sh) ? locked(command, sh, argc, argv)   \
							       : -EACCES;                          \
	}
#define FOR_ANYONE(command)  LOCKED(command, true)
#define AFTER_LOGIN(command) LOCKED(command, false)

FOR_ANYONE(list_nodes)
FOR_ANYONE(list_keys)
FOR_ANYONE(show_key)
AFTER_LOGIN(enrol)
AFTER_LOGIN(revoke)
AFTER_LOGIN(rotate)
AFTER_LOGIN(retire)
AFTER_LOGIN(backup)
AFTER_LOGIN(restore)

SHELL_STATIC_SUBCMD_SET_CREATE(
	node_commands,
	SHELL_CMD_ARG(enrol, NULL, "Let a node in: enrol ID SECRET PUBLIC_KEY", locked_enrol, 4, 0),
	SHELL_CMD_ARG(list, NULL, "Show the enrolled nodes", locked_list_nodes, 1, 0),
	SHELL_CMD_ARG(revoke, NULL, "Shut a node out: revoke ID", locked_revoke, 2, 0),
	SHELL_SUBCMD_SET_END);

SHELL_STATIC_SUBCMD_SET_CREATE(
	key_commands, SHELL_CMD_ARG(list, NULL, "Show the gateway's keys", locked_list_keys, 1, 0),
	SHELL_CMD_ARG(retire, NULL, "Erase an old key: retire NUMBER [force]", locked_retire, 2, 1),
	SHELL_CMD_ARG(rotate, NULL, "Make a new key, and keep the old: rotate [SET]", locked_rotate,
		      1, 1),
	SHELL_CMD_ARG(show, NULL, "Print the newest public key: show [SET]", locked_show_key, 1, 1),
	SHELL_SUBCMD_SET_END);

SHELL_SUBCMD_ADD((ntru), node, &node_commands, "The enrolled nodes", NULL, 0, 0);
SHELL_SUBCMD_ADD((ntru), key, &key_commands, "The gateway's keys", NULL, 0, 0);
SHELL_SUBCMD_ADD((ntru), backup, NULL, "Give all keys and secrets", locked_backup, 1, 0);
SHELL_SUBCMD_ADD((ntru), restore, NULL, "Take one line of a backup: restore RECORD", locked_restore,
		 2, 0);
