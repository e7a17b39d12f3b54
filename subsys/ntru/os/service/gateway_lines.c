/* SPDX-License-Identifier: Apache-2.0 */

/* Prints each reading as a line of JSON, after a line with its CRC. */

#include <errno.h>
#include <string.h>

#include <zephyr/drivers/uart.h>
#include <zephyr/sys/crc.h>

#include "os/service/gateway.h"

static void put(const char *text)
{
	for (; *text != '\0'; text++) {
		uart_poll_out(READINGS, *text);
	}
}

int ntru_gateway_lines_start(void)
{
	int err = READINGS_ON_CONSOLE || device_is_ready(READINGS) ? 0 : -ENODEV;

	if (err == 0 && IS_ENABLED(CONFIG_NTRU_GATEWAY_CONFIRM) && !READINGS_ON_CONSOLE) {
		err = ntru_gateway_confirm_listen();
	}
	return err == 0 ? 0 : ntru_gateway_stop("UART for readings", err);
}

/* "checked" tells the host that a reading with no CRC before it has lost that line. */
void ntru_gateway_announce(const char *facts)
{
	say("gateway ready: %s checked\n", facts);
	if (!READINGS_ON_CONSOLE && ntru_gateway_application->reading == NULL) {
		put("\ngateway ready: ");
		put(facts);
		put(" checked\n");
	}
}

void ntru_gateway_print_question(const char *text)
{
	char head[sizeof("ask 0x12345678 ")];

	snprintk(head, sizeof(head), "ask 0x%08x ",
		 crc32_ieee((const uint8_t *)text, strlen(text)));
	if (READINGS_ON_CONSOLE) {
		say("%s%s\n", head, text);
	} else {
		put(head);
		put(text);
		put("\n");
	}
}

static void add_to_first_record(char *json, const struct ntru_session_arrival *arrival)
{
	char members[MEMBERS_SIZE];
	const size_t len = snprintk(
		members, sizeof(members), ",\"session\":\"%u-%08x\",\"record\":%u%s%s",
		arrival->session, arrival->nonce, arrival->record,
		arrival->anew ? ",\"anew\":true" : "", arrival->batch ? ",\"batch\":true" : "");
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

int ntru_gateway_print_line(char *json, const struct ntru_session_arrival *arrival)
{
	if (arrival != NULL) {
		add_to_first_record(json, arrival);
	}

	const uint32_t crc = crc32_ieee((const uint8_t *)json, strlen(json));
	char check[sizeof("confirm 0x12345678\n")];

	snprintk(check, sizeof(check), "confirm 0x%08x\n", crc);
	if (IS_ENABLED(CONFIG_NTRU_GATEWAY_CONFIRM)) {
		ntru_gateway_confirm_expect();
	}
	if (READINGS_ON_CONSOLE) {
		say("%s%s\n", check, json);
	} else {
		put(check);
		put(json);
		put("\n");
	}
	return IS_ENABLED(CONFIG_NTRU_GATEWAY_CONFIRM) ? ntru_gateway_confirm_await(crc) : 0;
}
