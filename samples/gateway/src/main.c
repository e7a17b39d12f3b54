/* SPDX-License-Identifier: Apache-2.0 */

/* Prints the nodes' readings for `ntru bridge`, and sets their intervals from the shell. */

#include <errno.h>

#include <zephyr/shell/shell.h>
#include <zephyr/shell/shell_uart.h>
#include <zephyr/sys/byteorder.h>

#include <ntru/gateway.h>
#include <ntru/keys.h>

/* The command of bytes that every node's service knows: this byte, and the seconds. */
#define COMMAND_INTERVAL      1
#define COMMAND_INTERVAL_SIZE 5
#define INTERVAL_MIN_S        1
#define INTERVAL_MAX_S        86400

#ifdef CONFIG_NTRU_GATEWAY_MODE_SESSION

static int interval(const struct shell *sh, size_t argc, char **argv)
{
	uint8_t command[COMMAND_INTERVAL_SIZE] = {COMMAND_INTERVAL};
	uint32_t node;
	uint32_t seconds;

	if (!ntru_shell_permitted(sh)) {
		return -EACCES;
	}
	if (!ntru_shell_number(sh, argv[1], &node) || !ntru_shell_number(sh, argv[2], &seconds)) {
		return -EINVAL;
	}
	if (!IN_RANGE(seconds, INTERVAL_MIN_S, INTERVAL_MAX_S)) {
		shell_error(sh, "error: an interval is %d to %d s", INTERVAL_MIN_S, INTERVAL_MAX_S);
		return -EINVAL;
	}
	sys_put_be32(seconds, &command[1]);

	const int err = ntru_gateway_command(node, command, sizeof(command));

	if (err != 0) {
		shell_error(sh, "error: no such node");
	} else {
		shell_print(sh, "node %u will be told after its next reading", node);
	}
	return err;
}

SHELL_CMD_ARG_REGISTER(interval, NULL, "Set a node's reporting interval: interval ID SECONDS",
		       interval, 3, 0);

static void done(void *user, uint32_t node, const uint8_t *command, size_t len)
{
	shell_print(shell_backend_uart_get_ptr(), "node %u: interval is now %u s", node,
		    sys_get_be32(&command[1]));
}

static const struct ntru_gateway_config config = {.command_done = done};
#else
static const struct ntru_gateway_config config;
#endif

int main(void)
{
	return ntru_gateway_run(&config);
}
