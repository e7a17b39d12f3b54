/* SPDX-License-Identifier: Apache-2.0 */

/* What the gateway's parts share. The link's mode is either session.c or sealed.c. */

#ifndef GATEWAY_GATEWAY_H_
#define GATEWAY_GATEWAY_H_

#include <ntru/update.h>
#include <ntru/zephyr.h>

#include <ntru/senml.h>

#define LINE     DEVICE_DT_GET(DT_CHOSEN(ntru_link_uart))
#define READINGS DEVICE_DT_GET(DT_ALIAS(readings_uart))

/* Sessions need both halves of the link's UART, and plain text must never go out on it. */
#define READINGS_ON_CONSOLE                                                                        \
	(DT_SAME_NODE(DT_ALIAS(readings_uart), DT_CHOSEN(zephyr_console)) ||                       \
	 (IS_ENABLED(CONFIG_SAMPLE_MODE_SESSION) &&                                                \
	  DT_SAME_NODE(DT_ALIAS(readings_uart), DT_CHOSEN(ntru_link_uart))))

/* The longest payload that the link can deliver, and the longest `members` with their NUL. */
#define PAYLOAD_MAX MAX(NTRU_PUBLIC_KEY_SIZE_MAX, NTRU_SENML_CBOR_MAX)
#define MEMBERS_SIZE                                                                               \
	sizeof(",\"session\":\"4294967295-ffffffff\",\"record\":4294967295,\"anew\":true")

/* From main.c. */

extern struct ntru_ctx ctx;
extern struct ntru_link_stats stats;

/* Prints on the console. With a shell there, printk() could land in the middle of its output. */
#ifdef CONFIG_SHELL
#include <zephyr/shell/shell_uart.h>
#define say(...) shell_fprintf(shell_backend_uart_get_ptr(), SHELL_NORMAL, __VA_ARGS__)
#else
#define say(...) printk(__VA_ARGS__)
#endif

/* Says why the gateway cannot work. Returns `err`. */
int stop(const char *what, int err);

void print_totals(void);

/* Calls `serve_one`, which is like serve(), and prints the totals when something has come. */
FUNC_NORETURN void serve_forever(bool (*serve_one)(uint32_t timeout_ms));

/* From readings.c. */

/* Returns 0, or the result of stop(). */
int readings_start(void);

/* Tells the console, and the host that takes the readings, that the gateway is ready. */
void readings_announce(const char *facts);

/*
 * Prints an authenticated payload as a line of JSON, whose first record gains the `members`, each
 * with a comma before it. Returns 0 if it may be acknowledged.
 */
int readings_print(uint32_t node, const uint8_t *payload, size_t len, const char *members);

uint32_t readings_not_senml(void);

/* From confirm.c. */

/* Takes answers from the UART for readings, and not only from the shell. Returns 0 or an error. */
int confirm_listen(void);

/* Forgets the answers so far. */
void confirm_expect(void);

/* Returns 0 once the host has answered that it has stored this line, or -ETIMEDOUT. */
int confirm_await(uint32_t crc);

/* From the mode. */

/* Returns 0, or the result of stop(). */
int serve_start(void);

/* Waits for one message, and handles it. Returns whether anything came, noise included. */
bool serve(uint32_t timeout_ms);

/* Calls print_totals() when it cannot break into other output. */
void serve_report(void);

uint32_t serve_bytes_lost(void);

#endif /* GATEWAY_GATEWAY_H_ */
