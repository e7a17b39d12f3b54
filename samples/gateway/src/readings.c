/* SPDX-License-Identifier: Apache-2.0 */

/* Prints each reading as a line of JSON, after a line with its CRC. */

#include <errno.h>
#include <string.h>

#include <zephyr/drivers/uart.h>
#include <zephyr/sys/crc.h>

#include "gateway.h"

/* A longer pack than the samples' may not fit as SenML, but any fits in base64. */
#define JSON_MAX MAX(NTRU_SENML_JSON_MAX, 64 + 4 * DIV_ROUND_UP(PAYLOAD_MAX, 3))

static char json[JSON_MAX + MEMBERS_SIZE];
static uint32_t not_senml;

static void put(const char *text)
{
	for (; *text != '\0'; text++) {
		uart_poll_out(READINGS, *text);
	}
}

int readings_start(void)
{
	int err = READINGS_ON_CONSOLE || device_is_ready(READINGS) ? 0 : -ENODEV;

	if (err == 0 && IS_ENABLED(CONFIG_GATEWAY_CONFIRM) && !READINGS_ON_CONSOLE) {
		err = confirm_listen();
	}
	return err == 0 ? 0 : stop("UART for readings", err);
}

/* "checked" tells the host that a reading with no CRC before it has lost that line. */
void readings_announce(const char *facts)
{
	say("gateway ready: %s checked\n", facts);
	if (!READINGS_ON_CONSOLE) {
		put("\ngateway ready: ");
		put(facts);
		put(" checked\n");
	}
}

static void add_to_first_record(const char *members)
{
	const size_t len = strlen(members);
	char *end = json;

	/* A record holds no other object, but its strings can hold anything. */
	for (bool in_string = false; in_string || *end != '}'; end++) {
		if (*end == '\\') {
			end++;
		} else if (*end == '"') {
			in_string = !in_string;
		}
	}
	memmove(end + len, end, strlen(end) + 1);
	memcpy(end, members, len);
}

int readings_print(uint32_t node, const uint8_t *payload, size_t len, const char *members)
{
	if (ntru_senml_to_json(node, payload, len, json, JSON_MAX) < 0) {
		not_senml++;
		ntru_senml_wrap_payload(node, payload, len, json, JSON_MAX);
	}
	add_to_first_record(members);

	const uint32_t crc = crc32_ieee((const uint8_t *)json, strlen(json));
	char check[sizeof("confirm 0x12345678\n")];

	snprintk(check, sizeof(check), "confirm 0x%08x\n", crc);
	if (IS_ENABLED(CONFIG_GATEWAY_CONFIRM)) {
		confirm_expect();
	}
	if (READINGS_ON_CONSOLE) {
		say("%s%s\n", check, json);
	} else {
		put(check);
		put(json);
		put("\n");
	}
	return IS_ENABLED(CONFIG_GATEWAY_CONFIRM) ? confirm_await(crc) : 0;
}

uint32_t readings_not_senml(void)
{
	return not_senml;
}
