/* SPDX-License-Identifier: Apache-2.0 */

/* <ntru/gateway.h>: starts the gateway service, and reports what it has taken and refused. */

#include <errno.h>

#include <zephyr/kernel.h>

#include "os/service/gateway.h"

/* Printing is slow, so a flood of noise must not be able to cause a flood of log lines. */
#define REPORT_INTERVAL_MS 1000
#define IDLE_MS            60000

static struct ntru_workspace workspace;
static struct ntru_ctx ctx;
static char json[JSON_MAX + MEMBERS_SIZE];
static uint32_t not_senml;

struct ntru_gateway ntru_gateway_core;
struct ntru_link_stats ntru_gateway_stats;
const struct ntru_gateway_config *ntru_gateway_application;

int ntru_gateway_stop(const char *what, int err)
{
	if (err == -ENOENT) {
		say("not provisioned: there is no %s in flash; see docs/reference/boards.md\n",
		    what);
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

void ntru_gateway_print_totals(uint32_t bytes_lost)
{
	say("totals: accepted=%u", ntru_gateway_stats.accepted);
	for (int cause = 0; ntru_link_drop_name(cause) != NULL; cause++) {
		print_count(ntru_link_drop_name(cause), ntru_gateway_stats.dropped[cause]);
	}
	print_count("not_senml", not_senml);
	print_count("bytes_lost", bytes_lost);
	say("\n");
}

void ntru_gateway_serve_forever(bool (*serve)(uint32_t timeout_ms))
{
	for (;;) {
		while (!serve(IDLE_MS)) {
		}

		const int64_t due = k_uptime_get() + REPORT_INTERVAL_MS;

		for (int64_t left; (left = due - k_uptime_get()) > 0;) {
			serve((uint32_t)left);
		}
		ntru_gateway_report();
	}
}

static int output(struct ntru_gateway *gateway, const struct ntru_gateway_reading *reading)
{
	const struct ntru_gateway_config *config = ntru_gateway_application;

	not_senml += !reading->is_senml;
	return config->reading != NULL ? config->reading(config->user, reading)
				       : ntru_gateway_print_line(json, reading->arrival);
}

int ntru_gateway_run(const struct ntru_gateway_config *config)
{
	static const struct ntru_gateway_config none;

	ctx = ntru_ctx_for(&workspace);
	ntru_gateway_application = config != NULL ? config : &none;
	ntru_gateway_core.sessions.ctx = &ctx;
	ntru_gateway_core.json = json;
	ntru_gateway_core.json_size = JSON_MAX;
	ntru_gateway_core.output = output;
#ifdef CONFIG_SHELL_BACKEND_SERIAL
	const int priority = k_thread_priority_get(k_current_get());

	/* The shell drops what is printed before its thread has started, so let that run first. */
	k_thread_priority_set(k_current_get(), K_LOWEST_APPLICATION_THREAD_PRIO);
	while (!shell_ready(shell_backend_uart_get_ptr())) {
		k_yield();
	}
	k_thread_priority_set(k_current_get(), priority);
#endif
	ntru_update_selftest();

	int err = ntru_gateway_application->reading != NULL ? 0 : ntru_gateway_lines_start();

	if (err == 0) {
		err = ntru_gateway_mode_start();
	}
	if (err == 0) {
		ntru_gateway_serve_forever(ntru_gateway_serve);
	}
	return err;
}
