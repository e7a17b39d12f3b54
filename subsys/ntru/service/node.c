/* SPDX-License-Identifier: Apache-2.0 */

/* Joins a node's queue, session and channel, and follows its state. */

#include "service/node.h"

#include <errno.h>
#include <string.h>

#include "link/channel/fragment.h"
#include "link/session/node.h"
#include "service/node_batch.h"
#include "service/node_readings.h"

#ifdef CONFIG_NTRU_NODE_MODE_SEALED
#define HAS_SESSION(node) false
#elif defined(CONFIG_NTRU_NODE_MODE_SESSION)
#define HAS_SESSION(node) true
#else
#define HAS_SESSION(node) ((node)->session != NULL)
#endif

const char *ntru_node_state_name(enum ntru_node_state state)
{
	static const char *const names[] = {
		[NTRU_NODE_STOPPED] = "stopped", [NTRU_NODE_CONNECTING] = "connecting",
		[NTRU_NODE_ONLINE] = "online",   [NTRU_NODE_OFFLINE] = "offline",
		[NTRU_NODE_REVOKED] = "revoked", [NTRU_NODE_REFUSED] = "refused",
	};

	return (unsigned int)state < sizeof(names) / sizeof(names[0]) ? names[state] : NULL;
}

static void enter(struct ntru_node *node, enum ntru_node_state state)
{
	if (node->state != state) {
		node->state = (uint8_t)state;
		if (node->host->state != NULL) {
			node->host->state(node->user, state);
		}
	}
}

static int64_t now(void *user)
{
	const struct ntru_node *node = user;

	return node->host->now(node->user);
}

static uint32_t now_32(void *user)
{
	return (uint32_t)now(user);
}

static int copy_secret(void *user, uint32_t id, uint8_t secret[NTRU_LINK_SECRET_SIZE])
{
	const struct ntru_link_identity *identity = ((struct ntru_node *)user)->sender->identity;

	if (id != identity->node) {
		return -ENOENT;
	}
	memcpy(secret, identity->secret, NTRU_LINK_SECRET_SIZE);
	return 0;
}

bool ntru_node_core_is_unanswered(const struct ntru_node *node)
{
	return node->has_asked && (uint32_t)node->host->now(node->user) - node->asked_at >=
					  NTRU_NODE_PATIENCE_MS + node->channel->transport->hold_ms;
}

void ntru_node_core_await(struct ntru_node *node)
{
	if (!node->has_asked) {
		node->has_asked = true;
		node->asked_at = now_32(node);
	} else if (ntru_node_core_is_unanswered(node)) {
		enter(node, NTRU_NODE_OFFLINE);
	}
}

static int transmit(void *user, const uint8_t *message, size_t len)
{
	struct ntru_node *node = user;
	const uint8_t type = message[HEADER_TYPE];

	ntru_node_step(node, NTRU_NODE_SEALED, len);

	const int err =
		ntru_channel_send(node->channel, node->sender->identity->node, NULL, message, len);
	const bool resumes = HAS_SESSION(node) && ntru_ticket_is_resume(message, len);

	if (!resumes && (type == TYPE_ACK || type == TYPE_KEY_ACK || type == TYPE_ASK)) {
		return err;
	}
	if (err == 0 && !resumes) {
		ntru_node_step(node,
			       type == TYPE_HELLO || type == TYPE_RENEW ? NTRU_NODE_SENT_HELLO
									: NTRU_NODE_SENT_READING,
			       len);
	}
	if (HAS_SESSION(node)) {
		ntru_node_core_await(node);
	}
	return err;
}

static int acknowledged(void *user, uint32_t id)
{
	enter(user, NTRU_NODE_ONLINE);
	return ntru_node_acknowledged(user, id);
}

static int32_t idle_ms(void *user)
{
	return ntru_channel_idle_ms(((struct ntru_node *)user)->channel);
}

static int load_ticket(void *user, uint8_t *ticket)
{
	const struct ntru_node *node = user;
	const int len = node->host->load(node->user, NTRU_KEPT_RESUMPTION, ticket,
					 NTRU_SESSION_TICKET_SIZE);

	return len == NTRU_SESSION_TICKET_SIZE ? 0 : -ENOENT;
}

static int store_ticket(void *user, const uint8_t *ticket)
{
	const struct ntru_node *node = user;

	return ticket != NULL ? node->host->save(node->user, NTRU_KEPT_RESUMPTION, ticket,
						 NTRU_SESSION_TICKET_SIZE)
			      : node->host->save(node->user, NTRU_KEPT_RESUMPTION, node->record, 0);
}

static int store_key(void *user, const uint8_t *key, size_t len)
{
	const struct ntru_node *node = user;

	return node->host->store_key(node->user, key, len);
}

static void event(void *user, enum ntru_session_event what)
{
	static const uint8_t states[] = {
		[NTRU_SESSION_OPENED] = NTRU_NODE_ONLINE,
		[NTRU_SESSION_EXPIRED] = NTRU_NODE_OFFLINE,
		[NTRU_SESSION_UNKNOWN] = NTRU_NODE_CONNECTING,
		[NTRU_SESSION_STALE] = NTRU_NODE_CONNECTING,
		[NTRU_SESSION_KEY_UNKNOWN] = NTRU_NODE_REFUSED,
		[NTRU_SESSION_REVOKED] = NTRU_NODE_REVOKED,
		[NTRU_SESSION_KEY_MISMATCH] = NTRU_NODE_REFUSED,
		[NTRU_SESSION_RESUMED] = NTRU_NODE_ONLINE,
		[NTRU_SESSION_RENEWED] = NTRU_NODE_ONLINE,
	};
	struct ntru_node *node = user;

	if (states[what] == NTRU_NODE_ONLINE) {
		ntru_node_forget_batches(node, what == NTRU_SESSION_RESUMED);
		ntru_control_connected(node, what == NTRU_SESSION_RESUMED);
	}
	if (node->host->event != NULL) {
		node->host->event(node->user, what);
	}
	enter(node, (enum ntru_node_state)states[what]);
}

void ntru_node_core_init(struct ntru_node *node)
{
	struct ntru_session_node *session = node->session;

	node->channel->now = now_32;
	node->channel->secret = copy_secret;
	node->channel->user = node;
	if (!HAS_SESSION(node)) {
		/* A sealed reading holds its sender up, so the channel's wait must not grow. */
		node->channel->retry_ms = (uint16_t)or_default(node->channel->retry_ms, 250);
		enter(node, NTRU_NODE_ONLINE);
		return;
	}
	/* Member by member: an initialiser would put a copy of the whole struct on the stack. */
	session->ctx = node->ctx;
	session->sender = node->sender;
	session->record = node->record;
	session->record_size = NTRU_NODE_RECORD_SIZE;
	session->now = now;
	session->send = transmit;
	session->next = ntru_node_next;
	session->next_batch = ntru_node_next_batch;
	session->memo = ntru_node_take_memo;
	session->idle_ms = idle_ms;
	session->extended = true;
	session->load_ticket = load_ticket;
	session->store_ticket = store_ticket;
	session->hold_ms = node->channel->transport->hold_ms;
	session->retry_ms = or_default(session->retry_ms, node->channel->transport->round_trip_ms);
	session->acknowledged = acknowledged;
	session->command = ntru_control_command;
	session->store_key = node->host->store_key != NULL ? store_key : NULL;
	session->event = event;
	session->user = node;
	if (node->control.host != NULL) {
		session->request = ntru_control_request;
		session->answer = ntru_control_answer;
		session->mail = ntru_control_mail;
		ntru_control_start(node);
	}
	ntru_node_load_ticket(session);
	enter(node, NTRU_NODE_CONNECTING);
}

static int send_sealed(struct ntru_node *node, const struct ntru_value *values, size_t count)
{
	const struct ntru_senml_reading reading = {node->boot, node->sequence, 0, values, count};

	if (ntru_channel_sending(node->channel)) {
		return -EBUSY;
	}
	ntru_node_step(node, NTRU_NODE_BEGINS, 0);

	int len = ntru_node_encode(node, &reading, node->record);

	if (len < 0) {
		return len;
	}
	node->sequence++;
	ntru_node_step(node, NTRU_NODE_ENCODED, 0);
	len = ntru_link_send(node->ctx, node->sender, node->record, (size_t)len, node->message,
			     NTRU_LINK_MESSAGE_SIZE_MAX(NTRU_SENML_CBOR_MAX));
	return len < 0 ? len : transmit(node, node->message, (size_t)len);
}

int ntru_node_core_send(struct ntru_node *node, const struct ntru_value *values, size_t count)
{
	return HAS_SESSION(node) ? ntru_node_enqueue(node, values, count)
				 : send_sealed(node, values, count);
}

void ntru_node_core_flush(struct ntru_node *node)
{
	if (HAS_SESSION(node)) {
		node->is_flushing = true;
		node->is_flushing = ntru_node_has_news(node);
	}
}

/* A node that gathers has no use for a session until it has enough. */
static bool is_resting(struct ntru_node *node)
{
	return node->gather > 1 && !node->session->state.session.open &&
	       node->session->state.has_ticket && !node->control.has_cause &&
	       !ntru_node_has_news(node);
}

int ntru_node_core_poll(struct ntru_node *node, uint32_t *wait_ms)
{
	int err = 0;

	*wait_ms = NTRU_FOREVER;
	if (HAS_SESSION(node)) {
		const int64_t polled = now(node);

		node->session->is_resting = is_resting(node);
		ntru_node_step(node, NTRU_NODE_BEGINS, 0);
		err = ntru_session_node_poll(node->session, wait_ms);
		*wait_ms = ntru_control_wait_ms(node, polled, *wait_ms);
	}
	*wait_ms = sooner(*wait_ms, ntru_channel_service(node->channel));
	return err;
}

uint32_t ntru_node_core_listen_ms(const struct ntru_node *node)
{
	return longer(ntru_channel_listen_ms(node->channel),
		      HAS_SESSION(node) ? ntru_session_node_listen_ms(node->session) : 0);
}

bool ntru_node_core_wants_line(struct ntru_node *node)
{
	const bool listens = ntru_node_core_listen_ms(node) > 0;

	if (listens || !HAS_SESSION(node)) {
		return listens;
	}
	node->session->is_resting = is_resting(node);
	return ntru_node_has_work(node->session) || ntru_node_has_news(node) ||
	       (ntru_session_node_is_extended(node->session) && ntru_control_has_question(node));
}

int ntru_node_core_receive(struct ntru_node *node, uint32_t timeout_ms)
{
	uint8_t *message;
	const int len = ntru_channel_receive(node->channel, NULL, &message, timeout_ms);

	if (len > 0 && HAS_SESSION(node)) {
		ntru_node_step(node, NTRU_NODE_BEGINS, 0);
		if (ntru_session_node_receive(node->session, message, (size_t)len) == 0) {
			node->has_asked = false;
		}
	}
	return len;
}
