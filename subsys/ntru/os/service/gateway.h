/* SPDX-License-Identifier: Apache-2.0 */

/* What the files of the gateway service's binding share. */

#ifndef NTRU_OS_SERVICE_GATEWAY_H_
#define NTRU_OS_SERVICE_GATEWAY_H_

#include <zephyr/shell/shell.h>

#include <ntru/keys.h>
#include <ntru/update.h>
#include <ntru/zephyr.h>

#include "service/gateway.h"

#define LINE DEVICE_DT_GET(DT_CHOSEN(ntru_link_uart))

#if DT_NODE_EXISTS(DT_ALIAS(readings_uart))
#define READINGS_NODE DT_ALIAS(readings_uart)
#else
#define READINGS_NODE DT_CHOSEN(zephyr_console)
#endif
#define READINGS DEVICE_DT_GET(READINGS_NODE)

/* Sessions need both halves of the link's UART, and plain text must never go out on it. */
#define READINGS_ON_CONSOLE                                                                        \
	(DT_SAME_NODE(READINGS_NODE, DT_CHOSEN(zephyr_console)) ||                                 \
	 (IS_ENABLED(CONFIG_NTRU_GATEWAY_MODE_SESSION) &&                                          \
	  DT_SAME_NODE(READINGS_NODE, DT_CHOSEN(ntru_link_uart))))

/* The longest payload that the link can deliver. */
#define PAYLOAD_MAX MAX(NTRU_PUBLIC_KEY_SIZE_MAX, NTRU_SENML_CBOR_MAX)
/* A longer pack than the node service's may not fit as SenML, but any fits in base64. */
#define JSON_MAX MAX(NTRU_SENML_JSON_MAX, 64 + 4 * DIV_ROUND_UP(PAYLOAD_MAX, 3))
/* What a line gains in a session, with a NUL. */
#define MEMBERS_SIZE                                                                               \
	sizeof(",\"session\":\"4294967295-ffffffff\",\"record\":4294967295,\"anew\":true,"         \
	       "\"batch\":true")

/* Prints on the console. With a shell there, printk() could land in the middle of its output. */
#ifdef CONFIG_SHELL_BACKEND_SERIAL
#include <zephyr/shell/shell_uart.h>
#define say(...) shell_fprintf(shell_backend_uart_get_ptr(), SHELL_NORMAL, __VA_ARGS__)
#else
#define say(...) printk(__VA_ARGS__)
#endif

/* gateway.c */

extern struct ntru_gateway ntru_gateway_core;
extern struct ntru_link_stats ntru_gateway_stats;
extern const struct ntru_gateway_config *ntru_gateway_application;

/* Says why the gateway cannot work. Returns `err`. */
int ntru_gateway_stop(const char *what, int err);

void ntru_gateway_print_totals(uint32_t bytes_lost);

/* Calls `serve`, which is like ntru_gateway_serve(), and reports when something has come. */
FUNC_NORETURN void ntru_gateway_serve_forever(bool (*serve)(uint32_t timeout_ms));

/* gateway_lines.c: readings for `ntru bridge`. */

/* Returns 0, or the result of ntru_gateway_stop(). */
int ntru_gateway_lines_start(void);

/* Tells the console, and the host that takes the readings, that the gateway is ready. */
void ntru_gateway_announce(const char *facts);

/* `json` has room for MEMBERS_SIZE more. Returns 0 if the reading may be acknowledged. */
int ntru_gateway_print_line(char *json, const struct ntru_session_arrival *arrival);

/* Prints a line of gateway_relay.c, after its CRC. */
void ntru_gateway_print_question(const char *text);

/* gateway_relay.c: commands, the time and images, from `ntru bridge`. */

/* Call it once the sessions are set up. Returns 0, or an error of the generator. */
int ntru_gateway_relay_start(const struct ntru_keyring *keyring);

/* Takes what comes on a UART for readings that is not the console. */
void ntru_gateway_relay_hear(uint8_t byte);

/* As `command` and `command_done` of the sessions, for a node that makes no requests. */
int ntru_gateway_relay_command(uint32_t node, uint8_t *payload, size_t size, uint32_t *id);
void ntru_gateway_relay_done(uint32_t node, uint32_t id);

/* gateway_confirm.c */

/* Takes answers from the UART for readings, and not only from the shell. Returns 0 or an error. */
int ntru_gateway_confirm_listen(void);

/* Forgets the answers so far. */
void ntru_gateway_confirm_expect(void);

/* Returns 0 once the host has answered that it has stored this line, or -ETIMEDOUT. */
int ntru_gateway_confirm_await(uint32_t crc);

/* gateway_sessions.c or gateway_sealed.c */

/* Returns 0, or the result of ntru_gateway_stop(). */
int ntru_gateway_mode_start(void);

/* Waits for one message on the UART, and takes it. Returns whether anything came, noise included.
 */
bool ntru_gateway_serve(uint32_t timeout_ms);

/* Prints the totals when that cannot break into other output. */
void ntru_gateway_report(void);

/* gateway_sessions.c, for the radios */

uint32_t ntru_gateway_now_32(void *user);

/* As ntru_channel::secret, but `secret` may be NULL. */
int ntru_gateway_secret(void *user, uint32_t node, uint8_t *secret);

/* ntru_gateway_serve() for any channel. Each may have a thread of its own. */
bool ntru_gateway_serve_channel(struct ntru_channel *channel, uint32_t timeout_ms);

/* gateway_ble.c and gateway_lora.c. They return 0, or the result of ntru_gateway_stop(). */
int ntru_gateway_ble_start(struct ntru_keyring *ring);
int ntru_gateway_lora_start(void);

#endif /* NTRU_OS_SERVICE_GATEWAY_H_ */
