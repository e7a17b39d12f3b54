/* SPDX-License-Identifier: Apache-2.0 */

/* The keyring, as an operator uses it. */

#include <stdio.h>
#include <string.h>

#include <zephyr/sys/crc.h>
#include <zephyr/sys/byteorder.h>
#include <zephyr/ztest.h>

#include <ntru/zephyr.h>

#include "operator.h"
#include "os/button.h"
#include "os/storage/key_store.h"
#include "os/random/seed.h"
#include "stores.h"
#include "symmetric/hmac.h"

static struct ntru_workspace workspace;
static struct ntru_ctx ctx;
static struct ntru_keyring ring;
static char line[CONFIG_SHELL_CMD_BUFF_SIZE];
static char key[CONFIG_SHELL_CMD_BUFF_SIZE];

static const uint8_t no_psk[32];

static void enrol(const char *node, int secret, const char *answer)
{
	snprintf(line, sizeof(line), "ntru node enrol %s %064x %.800s", node, secret, key);
	type(line, answer);
}

static void reset(void)
{
	power_cycle();
	zassert_ok(ntru_seed_start());
	zassert_ok(OPEN(&ring.store, gateway_partition));
	zassert_ok(ntru_keyring_load(&ring, &ctx));
}

static void new_gateway(uint8_t seed)
{
	new_chip();
	provision_seed(0, seed);
	reset();
}

static void before(void *fixture)
{
	/* Both shells start meanwhile. */
	k_msleep(100);
	ctx = ntru_ctx_for(&workspace);
	new_gateway(1);
	ntru_keyring_shell_attach(&ring);
	keep_pressing_button(true);
	zassert_true(log_in(&ctx, "button", no_psk));
	keep_pressing_button(false);
	type("ntru key show", "error: no key yet");
	type("ntru key rotate", "made key 1");

	/* Any public key will do for a node's. */
	const char *shown = strchr(type("ntru key show", "public key: "), ':') + 2;

	snprintf(key, sizeof(key), "%.*s", (int)strcspn(shown, "\r\n"), shown);
}

ZTEST_SUITE(keyring, NULL, NULL, before, NULL, NULL);

ZTEST(keyring, test_enrol_list_and_revoke)
{
	enrol("010", 1, "enrolled node 10");
	enrol("10", 1, "enrolled node 10");
	enrol("10", 2, "error: that id");
	enrol("11", 1, "error: that id");
	enrol("0xFFFFFFFF", 2, "enrolled node 4294967295");
	enrol("0", 3, "enrolled node 0");
	enrol("4", 4, "error: no room");
	reset();
	type("ntru node list", "3 of 3 nodes");
	type("ntru node revoke 10", "revoked node 10");
	type("ntru node revoke 10", "error: no such node");
	zassert_is_null(strstr(type("ntru node list", "2 of 3 nodes"), "node 10"));
	enrol("4", 4, "enrolled node 4");
}

ZTEST(keyring, test_bad_input_writes_nothing)
{
	static const char *const ids[] = {"-1", "4294967296", "0x", "1e3",
					  "99999999999999999999999"};
	const uint32_t steps = flash.steps;

	ARRAY_FOR_EACH(ids, i) {
		enrol(ids[i], 1, "error: expected a 32-bit number");
	}
	type("ntru node enrol 1 abcd AAAA", "error: the secret must be");
	key[400] = '\0';
	enrol("1", 1, "error: the key or record is damaged");
	key[0] = '!';
	enrol("1", 1, "error: the key or record is damaged");
	type("ntru restore AAAA", "error: the key or record is damaged");
	type("ntru key retire 1 please", "error: usage");
	type("ntru key retire 1 force", "error: this is the newest");
	type("ntru key retire 2", "error: no such key");
	zassert_equal(flash.steps, steps);
}

ZTEST(keyring, test_a_key_stays_while_a_node_may_need_it)
{
	enrol("1", 1, "enrolled");
	type("ntru key rotate", "made key 2");
	type("ntru key rotate", "made key 3");
	type("ntru key rotate", "error: no room");
	type("ntru key retire 1", "error: a node may still need");
	zassert_ok(ntru_keyring_note_use(&ring, 1, ring.keys[1].public_key.fingerprint));
	reset();
	type("ntru node list", "last seen with key 2");
	type("ntru key retire 2", "error: a node may still need");
	type("ntru key retire 1", "retired key 1");
	type("ntru key retire 2 force", "retired key 2");
	type("ntru key list", "1 of 3 keys");
	for (size_t i = 0; i < PAGE_SIZE; i++) {
		zassert_equal(CELLS(gateway_partition)[i], 0xff, "key 1 is still in flash");
	}
}

ZTEST(keyring, test_backup_and_restore)
{
	static char backup[CONFIG_SHELL_BACKEND_DUMMY_BUF_SIZE];

	enrol("1", 1, "enrolled");
	type("ntru key rotate", "made key 2");
	strncpy(backup, type("ntru backup", "keys=2 nodes=1 damaged=0"), sizeof(backup) - 1);

	new_gateway(2);
	for (const char *at = backup; (at = strstr(at, "ntru restore")) != NULL; at++) {
		snprintf(line, sizeof(line), "%.*s", (int)strcspn(at, "\r\n"), at);
		type(line, "restored");
		type(line, "restored");
		line[50] = line[50] == 'A' ? 'B' : 'A';
		type(line, "error: the key or record is damaged");
	}
	reset();
	zassert_str_equal(type("ntru backup", "keys=2"), backup);

	/* A gateway that has made keys of its own keeps them. */
	new_gateway(3);
	type("ntru key rotate", "made key 1");
	type("ntru key rotate", "made key 2");

	const char *first = strstr(backup, "ntru restore");

	snprintf(line, sizeof(line), "%.*s", (int)strcspn(first, "\r\n"), first);
	type(line, "error: that id, secret or key number");
}

ZTEST(keyring, test_worn_flash_is_reported)
{
	enrol("1", 1, "enrolled");
	flash.ignores_erases = true;
	type("ntru node revoke 1", "error: the flash");
	flash.ignores_writes = true;
	enrol("2", 2, "error: the flash");
	type("ntru key rotate", "error: the flash");
	CELLS(gateway_partition)[PAGE_SIZE + 100] ^= 1;
	type("ntru node list", "damaged records: 1");
}

ZTEST(keyring, test_an_erase_that_was_cut_before_it_reached_the_magic)
{
	enrol("1", 1, "enrolled");
	CELLS(gateway_partition)[PAGE_SIZE + 20] |= 0x10;
	reset();
	type("ntru node list", "0 of 3 nodes");
	type("ntru backup", "nodes=0 damaged=1");

	/* The page is not lost: the store can still be filled. */
	enrol("2", 2, "enrolled");
	enrol("3", 3, "enrolled");
	enrol("4", 4, "enrolled");
	type("ntru key rotate", "made key 2");
	type("ntru key rotate", "made key 3");
	type("ntru backup", "keys=3 nodes=3 damaged=0");
}

ZTEST(keyring, test_a_repeated_command_erases_what_a_power_cut_left)
{
	uint8_t *const page = &CELLS(gateway_partition)[PAGE_SIZE];

	/* The erase reached a byte of the secret, or else only the magic. */
	for (size_t at = 0; at <= 20; at += 20) {
		enrol("1", 1, "enrolled");
		page[at] = 0xff;
		reset();
		type("ntru node revoke 1", "error: no such node");
		for (size_t i = 0; i < PAGE_SIZE; i++) {
			zassert_equal(page[i], 0xff);
		}
	}
	type("ntru key list", "1 of 3 keys");
}

ZTEST(keyring, test_the_wire_alone_changes_nothing_and_shows_no_secret)
{
	static const char *const commands[] = {
		"ntru node enrol 2 00 AAAA", "ntru node revoke 1", "ntru key rotate",
		"ntru key retire 1 force",   "ntru backup",        "ntru restore AAAA",
	};

	enrol("1", 1, "enrolled");
	type("ntru key rotate", "made key 2");

	const uint32_t steps = flash.steps;

	ARRAY_FOR_EACH(commands, i) {
		type_plainly(commands[i], "error: this needs a login");
	}
	type_plainly("ntru node list", "1 of 3 nodes");
	zassert_equal(flash.steps, steps);

	/* Every record starts with these letters, in base64. */
	type("ntru backup", "ntru restore TlRSU");
	zassert_is_null(strstr(wire, "TlRSU"));
}

ZTEST(keyring, test_a_command_counts_once)
{
	type("ntru key rotate", "made key 2");
	type_plainly(sealed_line, "error: the line is damaged");
	type_plainly("ntru sealed AAAA", "error: the line is damaged");
	type_plainly("ntru login button AAAA", "error: the line is damaged");
	type("ntru login", "error: you are logged in");
	type("ntru key list", "2 of 3 keys");
}

ZTEST(keyring, test_a_private_key_logs_in_until_it_is_retired)
{
	static const char label[] = "zephyr-ntru console 1";
	struct ntru_stored stored;
	uint8_t psk[32];
	char id[11];

	zassert_true(ntru_stored_find(&ring.store, RECORD_GATEWAY_KEY, 1, &stored));
	zassert_ok(ntru_hkdf(NULL, stored.content, stored.len, label, strlen(label), psk, 32));
	snprintf(id, sizeof(id), "0x%08x", sys_get_be32(ring.keys[0].public_key.fingerprint));

	zassert_false(log_in(&ctx, id, no_psk));
	zassert_true(log_in(&ctx, id, psk));
	type("ntru key rotate", "made key 2");
	type("ntru key retire 1", "retired key 1");
	zassert_false(log_in(&ctx, id, psk));
	zassert_not_null(strstr(wire, "error: no such key"));
}

static void another_request(void)
{
}

ZTEST(keyring, test_only_a_press_for_this_request_lets_in)
{
	for (int stuck = 0; stuck <= 1; stuck++) {
		hold_button(stuck);
		zassert_false(log_in(&ctx, "button", no_psk));
		zassert_not_null(strstr(wire, "error: the button was not pressed"));
	}
	zassert_ok(ntru_button_watch(another_request));
	keep_pressing_button(true);
	zassert_false(log_in(&ctx, "button", no_psk));
	zassert_not_null(strstr(wire, "error: another request"));
	k_sleep(K_SECONDS(1));
	zassert_true(log_in(&ctx, "button", no_psk));
}

ZTEST(keyring, test_the_stored_format)
{
	/* Version 1, kind 6, 611 bytes of body, key number 1. */
	static const uint8_t head[] = {'N', 'T', 'R', 'P', 1, 6, 0, 0, 0, 0, 2, 0x63, 0, 0, 0, 1};
	const size_t crc_at = sizeof(head) + NTRU_PRIVATE_KEY_SIZE(EES401EP2);
	uint8_t *page = CELLS(gateway_partition);

	zassert_mem_equal(page, head, sizeof(head));
	zassert_equal(sys_get_le32(&page[crc_at]), crc32_ieee(page, crc_at));
	page[4] = 2;
	sys_put_le32(crc32_ieee(page, crc_at), &page[crc_at]);
	zassert_equal(OPEN(&ring.store, gateway_partition), -ENOTSUP);
	zassert_equal(OPEN(&ring.store, ntru_seed_partition), -EINVAL);
}
