/* SPDX-License-Identifier: Apache-2.0 */

/* Authenticates and decrypts what the nodes send, and prints each reading as a line of JSON. */

#include <errno.h>

#include <zephyr/kernel.h>

#include "gateway.h"

/* Printing is slow, so a flood of noise must not be able to cause a flood of log lines. */
#define REPORT_INTERVAL_MS 1000
#define IDLE_MS            60000

static struct ntru_workspace workspace;
struct ntru_ctx ctx;
struct ntru_link_stats stats;

int stop(const char *what, int err)
{
	if (err == -ENOENT) {
		say("not provisioned: there is no %s in flash; see docs/boards.md\n", what);
	} else if (err == -ENOTSUP) {
		say("stopped: the %s needs another parameter set or newer firmware\n", what);
	} else {
		say("stopped: cannot use the %s (error %d)\n", what, err);
	}
	return err;
}

static void print_count(const char *name, uint32_t count)
{
	if (count != 0) {
		say(" %s=%u", name, count);
	}
}

void print_totals(void)
{
	say("totals: accepted=%u", stats.accepted);
	for (int cause = 0; ntru_link_drop_name(cause) != NULL; cause++) {
		print_count(ntru_link_drop_name(cause), stats.dropped[cause]);
	}
	print_count("not_senml", readings_not_senml());
	print_count("bytes_lost", serve_bytes_lost());
	say("\n");
}

void serve_forever(bool (*serve_one)(uint32_t timeout_ms))
{
	for (;;) {
		while (!serve_one(IDLE_MS)) {
		}

		const int64_t due = k_uptime_get() + REPORT_INTERVAL_MS;

		for (int64_t left; (left = due - k_uptime_get()) > 0;) {
			serve_one((uint32_t)left);
		}
		serve_report();
	}
}

int main(void)
{
	ctx = ntru_ctx_for(&workspace);
#ifdef CONFIG_SHELL
	const int priority = k_thread_priority_get(k_current_get());

	/* The shell drops what is printed before its thread has started, so let that run first. */
	k_thread_priority_set(k_current_get(), K_LOWEST_APPLICATION_THREAD_PRIO);
	while (!shell_ready(shell_backend_uart_get_ptr())) {
		k_yield();
	}
	k_thread_priority_set(k_current_get(), priority);
#endif
	ntru_update_selftest();
	if (readings_start() != 0 || serve_start() != 0) {
		return 0;
	}
	serve_forever(serve);
}
