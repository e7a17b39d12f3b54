/* SPDX-License-Identifier: Apache-2.0 */

#include <stdio.h>
#include <string.h>

#include <zephyr/drivers/gpio/gpio_emul.h>
#include <zephyr/shell/shell_dummy.h>
#include <zephyr/sys/base64.h>
#include <zephyr/sys/byteorder.h>
#include <zephyr/ztest.h>

#include "link/common/noise.h"
#include "operator.h"

#define LABEL "zephyr-ntru console 1"
#define PART  512

const char *wire;
char sealed_line[CONFIG_SHELL_CMD_BUFF_SIZE];

static const struct gpio_dt_spec button = GPIO_DT_SPEC_GET(DT_ALIAS(sw0), gpios);
static uint8_t bytes[CONFIG_SHELL_CMD_BUFF_SIZE];
static uint8_t keys[2][NTRU_AEAD_KEY_SIZE];
static uint8_t nonces[2][NTRU_AEAD_NONCE_SIZE];

void hold_button(bool down)
{
	gpio_pin_configure_dt(&button, GPIO_INPUT);
	gpio_emul_input_set(button.port, button.pin, down);
}

static void toggle(struct k_timer *timer)
{
	gpio_emul_input_set(button.port, button.pin, !gpio_pin_get_dt(&button));
}

static K_TIMER_DEFINE(finger, toggle, NULL);

void keep_pressing_button(bool on)
{
	k_timer_stop(&finger);
	hold_button(false);
	if (on) {
		k_timer_start(&finger, K_MSEC(200), K_MSEC(200));
	}
}

void type_plainly(const char *command, const char *answer)
{
	const struct shell *sh = shell_backend_dummy_get_ptr();
	size_t len;

	shell_backend_dummy_clear_output(sh);
	shell_execute_cmd(sh, command);
	wire = shell_backend_dummy_get_output(sh, &len);
	zassert_not_null(strstr(wire, answer), "%.40s: %s", command, wire);
}

static void send(const char *start, const uint8_t *data, size_t len)
{
	const size_t at = snprintf(sealed_line, sizeof(sealed_line), "%s ", start);

	zassert_ok(base64_encode((uint8_t *)sealed_line + at, sizeof(sealed_line) - at, &len, data,
				 len));
	type_plainly(sealed_line, "");
}

static size_t decode(const char *line)
{
	const char *text = strchr(line, ' ') + 1;
	size_t len;

	zassert_ok(base64_decode(bytes, sizeof(bytes), &len, (const uint8_t *)text,
				 strcspn(text, "\r\n")));
	return len;
}

bool log_in(const struct ntru_ctx *ctx, const char *how, const uint8_t psk[32])
{
	static uint8_t blob[NTRU_PRIVATE_KEY_SIZE_MAX];
	struct ntru_private_key key;
	struct ntru_noise noise = {.pattern = &ntru_noise_pq_n_psk1, .local_static = &key};
	const int len = ntru_keygen(ctx, NTRU_SET(NTRU_DEFAULT), NULL, blob, sizeof(blob));
	char start[32];

	zassert_ok(ntru_private_key_import(ctx, &key, blob, len));
	snprintf(start, sizeof(start), "ntru login %s", how);
	send(start, bytes,
	     ntru_public_key_export(&key.public_key, NTRU_FORMAT_BLOB, bytes, sizeof(bytes)));
	if (strstr(wire, "welcome: ") == NULL) {
		return false;
	}
	decode(strstr(wire, "welcome: "));
	memcpy(noise.psk, psk, sizeof(noise.psk));
	memset(nonces, 0, sizeof(nonces));
	zassert_ok(ntru_noise_start(&noise, ctx, (const uint8_t *)LABEL, strlen(LABEL)));
	return ntru_noise_read(&noise, ctx, bytes, (uint8_t *)keys, sizeof(keys)) == 0;
}

static void count(uint8_t *nonce)
{
	sys_put_le64(sys_get_le64(nonce + 4) + 1, nonce + 4);
}

const char *type(const char *command, const char *answer)
{
	static char text[CONFIG_SHELL_BACKEND_DUMMY_BUF_SIZE];
	size_t text_len = 0;

	zassert_ok(ntru_aead_encrypt(keys[0], nonces[0], bytes, 0, (const uint8_t *)command,
				     strlen(command), bytes));
	count(nonces[0]);

	const size_t size = strlen(command) + NTRU_AEAD_TAG_SIZE;
	size_t sent = 0;

	for (; size - sent > PART; sent += PART) {
		send("ntru part", bytes + sent, PART);
		zassert_not_null(strstr(wire, "part: "), "%s", wire);
	}
	send("ntru sealed", bytes + sent, size - sent);
	for (const char *at = wire; (at = strstr(at, "sealed: ")) != NULL; at++) {
		const size_t len = decode(at) - NTRU_AEAD_TAG_SIZE;

		zassert_ok(ntru_aead_decrypt(keys[1], nonces[1], bytes, 0, bytes, len, bytes));
		count(nonces[1]);
		memcpy(text + text_len, bytes + 1, len - 1);
		text_len += len - 1;
	}
	text[text_len] = '\0';
	zassert_not_null(strstr(text, answer), "%.40s: %s%s", command, text, wire);
	zassert_equal(bytes[0], strstr(text, "error: ") != NULL ? 2 : 1);
	return text;
}
