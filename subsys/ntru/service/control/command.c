/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Carries out each command once. The gateway sends the next only when it has the result of the
 * last, so that result is all that a node must keep.
 */

#include <errno.h>

#include "base/compiler.h"
#include "service/control/parts.h"

/* Offsets: in a command after its token, and in a result after the same. */
enum {
	COMMAND_FORM = CONTROL_TOKEN_SIZE,
	COMMAND_BODY,
	RESULT_OUTCOME = CONTROL_TOKEN_SIZE,
	RESULT_ERROR,
};

enum form {
	BYTES,
	VALUES,
};

/* C libraries number their errors differently, so the usual ones have numbers of our own. */
enum outcome {
	DONE,
	UNKNOWN,
	INVALID,
	INTERRUPTED,
	FAILED,
};

/* The command of bytes that sets the interval: this byte, and the seconds. */
#define INTERVAL_COMMAND 1
#define INTERVAL_SIZE    4
#define INTERVAL_MAX_S   INT32_C(86400)

static bool is_interval(uint32_t seconds)
{
	return seconds >= 1 && seconds <= INTERVAL_MAX_S;
}

void ntru_command_start(struct ntru_node *node)
{
	uint8_t *result = node->control.result;
	uint8_t seconds[INTERVAL_SIZE];

	if (node->control.takes_interval &&
	    node->host->load(node->user, NTRU_KEPT_INTERVAL, seconds, sizeof(seconds)) ==
		    INTERVAL_SIZE &&
	    is_interval(get_be32(seconds))) {
		node->control.interval_s = get_be32(seconds);
	}
	if (node->host->load(node->user, NTRU_KEPT_COMMAND, result, NTRU_COMMAND_RESULT_SIZE) !=
	    NTRU_COMMAND_RESULT_SIZE) {
		memset(result, 0, NTRU_COMMAND_RESULT_SIZE);
	}
}

void ntru_command_ask(const struct ntru_node *node, uint8_t **end)
{
	if (get_be32(node->control.result) != 0) {
		memcpy(ntru_control_add_item(end, CONTROL_COMMAND, NTRU_COMMAND_RESULT_SIZE),
		       node->control.result, NTRU_COMMAND_RESULT_SIZE);
	}
}

static int set_interval(struct ntru_node *node, uint32_t seconds)
{
	uint8_t kept[INTERVAL_SIZE];

	if (seconds == node->control.interval_s) {
		return 0;
	}
	put_be32(kept, seconds);

	const int err = node->host->save(node->user, NTRU_KEPT_INTERVAL, kept, sizeof(kept));

	if (err == 0) {
		node->control.interval_s = seconds;
		if (node->control.host->interval_changed != NULL) {
			node->control.host->interval_changed(node->user);
		}
	}
	return err;
}

int ntru_control_command(void *user, const uint8_t *command, size_t len)
{
	struct ntru_node *node = user;

	if (node->control.takes_interval && len == 1 + INTERVAL_SIZE &&
	    command[0] == INTERVAL_COMMAND) {
		const uint32_t seconds = get_be32(command + 1);

		return is_interval(seconds) ? set_interval(node, seconds) : -EINVAL;
	}
	return node->host->command == NULL ? -ENOTSUP
					   : node->host->command(node->user, command, len);
}

/* Each value is its shape and then its content, as a queued reading has them. */
static NTRU_NOINLINE int set_values(struct ntru_node *node, struct packed body)
{
	struct ntru_value values[NTRU_COMMAND_VALUES_MAX];
	size_t count = 0;
	int64_t seconds = 0;

	do {
		struct ntru_value *value = &values[count];

		if (count == NTRU_COMMAND_VALUES_MAX || !ntru_unpack_value(&body, &body, value)) {
			return -EINVAL;
		}
		if (value->type == NTRU_VALUE_TEXT_ &&
		    (value->len == 0 || ((const char *)value->data)[--value->len] != '\0')) {
			return -EINVAL;
		}
		if (!node->control.takes_interval || !ntru_value_is(value, "interval")) {
			count++;
		} else if (ntru_value_get_integer(value, 1, INTERVAL_MAX_S, &seconds) != 0) {
			return -EINVAL;
		}
	} while (body.len > 0);

	/* The interval comes last, so that a command which the application refuses does nothing. */
	const int err = count == 0 ? 0
			: node->control.host->set == NULL
				? -ENOTSUP
				: node->control.host->set(node->user, values, count);

	return err == 0 && seconds != 0 ? set_interval(node, (uint32_t)seconds) : err;
}

/* A node whose flash has failed must still obey, and then remembers until its next reset. */
static void keep(struct ntru_node *node, enum outcome outcome, int err)
{
	uint8_t *result = node->control.result;

	result[RESULT_OUTCOME] = (uint8_t)outcome;
	result[RESULT_ERROR] = err < 0 && err >= -UINT8_MAX ? (uint8_t)-err : 0;
	(void)node->host->save(node->user, NTRU_KEPT_COMMAND, result, NTRU_COMMAND_RESULT_SIZE);
}

void ntru_command_take(struct ntru_node *node, const struct control_item *item)
{
	if (item->len < COMMAND_BODY || get_be32(item->value) == 0) {
		return;
	}
	node->control.has_cause = true;
	if (memcmp(item->value, node->control.result, CONTROL_TOKEN_SIZE) == 0) {
		return;
	}
	/* First, or a command that resets the node would do so for ever. */
	memcpy(node->control.result, item->value, CONTROL_TOKEN_SIZE);
	keep(node, INTERRUPTED, 0);

	const struct packed body = {item->value + COMMAND_BODY, item->len - COMMAND_BODY};
	const uint8_t form = item->value[COMMAND_FORM];
	const int err = form == VALUES  ? set_values(node, body)
			: form == BYTES ? ntru_control_command(node, body.at, body.len)
					: -ENOTSUP;

	keep(node,
	     err == 0                           ? DONE
	     : err == -ENOTSUP                  ? UNKNOWN
	     : err == -EINVAL || err == -ERANGE ? INVALID
						: FAILED,
	     err);
}
