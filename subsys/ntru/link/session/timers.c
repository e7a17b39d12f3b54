/* SPDX-License-Identifier: Apache-2.0 */

/* How long a node waits for an answer: TCP's estimator (RFC 6298), with jitter. */

#include "link/session/node.h"

#if defined(CONFIG_NTRU_SESSION) && defined(CONFIG_NTRU_KEYGEN)

#define SHORTEST_WAIT_MS UINT32_C(1000)
/* A receiver need not stay on for all of a long wait. This covers the slowest link. */
#define LISTEN_MAX_MS UINT32_C(32000)

static uint32_t longer(uint32_t a, uint32_t b)
{
	return a > b ? a : b;
}

static uint32_t shorter(uint32_t a, uint32_t b)
{
	return a < b ? a : b;
}

void ntru_node_measure(struct ntru_session_node *node, uint32_t ms, bool is_guess)
{
	const uint32_t sample = longer(shorter(ms, UINT16_MAX), 1);
	const uint32_t known = node->state.round_trip;

	if (!node->state.measured) {
		node->state.round_trip = (uint16_t)sample;
		node->state.variation = is_guess ? 0 : (uint16_t)(sample / 2);
		node->state.measured = !is_guess;
	} else if (!is_guess) {
		const uint32_t error = longer(sample, known) - shorter(sample, known);

		node->state.variation =
			(uint16_t)((3 * (uint32_t)node->state.variation + error) / 4);
		node->state.round_trip = (uint16_t)((7 * known + sample) / 8);
	}
}

/* A handshake takes the gateway longer than a record, so a fast link does not shorten its wait. */
static uint32_t first_wait(const struct ntru_session_node *node, bool for_record)
{
	const uint32_t known = node->state.round_trip;
	const uint32_t least =
		or_default(node->retry_ms,
			   for_record && known != 0 ? SHORTEST_WAIT_MS : NTRU_SESSION_RETRY_MS);

	return longer(least, known + longer(4 * (uint32_t)node->state.variation, known / 2));
}

void ntru_node_back_off(const struct ntru_session_node *node, struct ntru_session_backoff *backoff,
			const uint8_t tag[NOTICE_CAUSE_SIZE], int64_t now)
{
	const uint32_t longest = longest_wait(node);
	uint32_t wait = first_wait(node, backoff != &node->state.hello_backoff);

	for (uint8_t i = 0; i < backoff->tries && wait < longest; i++) {
		wait = wait <= longest / 2 ? 2 * wait : longest;
	}
	wait = shorter(wait, longest);

	const uint32_t share = tag[backoff->tries % NOTICE_CAUSE_SIZE]; /* in 1024ths */
	const uint32_t jitter = wait / 1024 * share + wait % 1024 * share / 1024;

	backoff->wait = wait + shorter(jitter, UINT32_MAX - wait);
	backoff->due = now + backoff->wait;
	backoff->tries += backoff->tries < TRIES_MAX;
	backoff->leaving = true;
}

static void hold(struct ntru_session_backoff *backoff, int32_t idle_ms, int64_t now)
{
	if (backoff->tries != 0 && backoff->leaving) {
		const int64_t due = now - (idle_ms > 0 ? idle_ms : 0) + backoff->wait;

		backoff->due = due > backoff->due ? due : backoff->due;
		backoff->leaving = idle_ms < 0;
	}
}

void ntru_node_mind_line(struct ntru_session_node *node, int64_t now)
{
	const int32_t idle_ms = node->idle_ms(node->user);
	struct ntru_session_backoff *hello = &node->state.hello_backoff;

	/*
	 * A hello also waits for as long as its answer is on its way in. Readings keep the line
	 * busy too, and must not put off a renewal each time.
	 */
	hello->leaving = node->state.greeting && (hello->leaving || !node->state.session.open ||
						  (idle_ms < 0 && !node->state.in_flight));
	hold(hello, idle_ms, now);
	hold(&node->state.reading_backoff, idle_ms, now);
	hold(&node->state.request_backoff, idle_ms, now);
	hold(&node->state.confirm_backoff, idle_ms, now);
}

/* What is left of the first `window` ms of a wait. */
static uint32_t left_of(const struct ntru_session_backoff *backoff, uint32_t window, int64_t now)
{
	const uint64_t waited = (uint64_t)now - ((uint64_t)backoff->due - backoff->wait);

	window = shorter(window, backoff->wait);
	return backoff->tries != 0 && waited < window ? window - (uint32_t)waited : 0;
}

uint32_t ntru_session_node_listen_ms(const struct ntru_session_node *node)
{
	if (!ntru_node_is_usable(node)) {
		return 0;
	}

	const int64_t now = node->now(node->user);
	const uint32_t wait = first_wait(node, true);
	const uint32_t widest = longer(LISTEN_MAX_MS, 2 * wait) + node->hold_ms;
	const uint32_t usual = 4 * wait + node->hold_ms;
	const uint32_t window = node->state.measured ? usual : widest;
	const uint32_t since_receipt = (uint32_t)now - node->state.receipt_sent;
	uint32_t left = longer(left_of(&node->state.request_backoff, window, now),
			       left_of(&node->state.confirm_backoff, window, now));

	if (node->state.in_flight) {
		left = longer(left, left_of(&node->state.reading_backoff, window, now));
	}
	if (node->state.greeting) {
		const struct ntru_session_backoff *hello = &node->state.hello_backoff;
		/* The gateway is away. Only a new hello allows for a line that has turned slow. */
		const bool is_brief = hello->wait >= longest_wait(node) &&
				      node->state.hello_sends > 1 && node->state.round_trip != 0;

		left = longer(left, left_of(hello, is_brief ? usual : widest, now));
	}
	/* A receipt may draw the next command. */
	if (node->state.receipted && since_receipt < wait) {
		left = longer(left, wait - since_receipt);
	}
	return left;
}

#endif /* CONFIG_NTRU_SESSION && CONFIG_NTRU_KEYGEN */
