/* SPDX-License-Identifier: Apache-2.0 */

/* <ntru/node.h>: runs the node service in the application's thread, or in one of its own. */

#include "os/service/node.h"

#include <errno.h>

#include <zephyr/logging/log.h>

#include <ntru/node.h>
#include <ntru/recovery.h>
#include <ntru/update.h>

#include "os/update/slot.h"

LOG_MODULE_REGISTER(ntru_node, CONFIG_NTRU_NODE_LOG_LEVEL);

#define HAS_COSTS    IS_ENABLED(CONFIG_NTRU_NODE_COSTS)
#define HAS_THREAD   IS_ENABLED(CONFIG_NTRU_NODE_THREAD)
#define HAS_RECOVERY IS_ENABLED(CONFIG_NTRU_RECOVERY)

/* After so long without an acknowledgement, the node suspects itself. */
#define SILENCE_MS (2 * 60 * 60 * MSEC_PER_SEC)
/* How long the service's own thread may keep an application's call waiting, if it is idle. */
#define TURN_MS 100

static struct ntru_workspace workspace;
static struct ntru_ctx ctx;
static struct ntru_channel channel;
static struct ntru_node node;
static uint8_t record[NTRU_NODE_RECORD_SIZE];
static uint8_t buffer[NODE_BUFFER_SIZE];

static const struct ntru_node_config *config;

static struct {
	uint32_t since;
	uint32_t acknowledged;
	bool has_failed;
} silence;

static int64_t now(void *user)
{
	return k_uptime_get();
}

static void on_event(void *user, enum ntru_session_event event)
{
	if (HAS_COSTS && (event == NTRU_SESSION_OPENED || event == NTRU_SESSION_RENEWED)) {
		ntru_node_costs_welcome();
	}
	LOG_INF("session: %s", ntru_session_event_name(event));
}

static void on_state(void *user, enum ntru_node_state state)
{
	if (state > NTRU_NODE_ONLINE) {
		LOG_WRN("the node is %s", ntru_node_state_name(state));
	} else if (state == NTRU_NODE_ONLINE) {
		LOG_INF("the node is online");
		if (ntru_update_confirm() != 0) {
			LOG_ERR("cannot confirm this image");
		}
	}
	if (config != NULL && config->state != NULL) {
		config->state(config->user, state);
	}
}

static int on_command(void *user, const uint8_t *command, size_t len)
{
	return config == NULL || config->command == NULL
		       ? -ENOTSUP
		       : config->command(config->user, command, len);
}

static int on_set(void *user, const struct ntru_value *values, size_t count)
{
	return config == NULL || config->set == NULL ? -ENOTSUP
						     : config->set(config->user, values, count);
}

static void on_interval(void *user)
{
	LOG_INF("interval: %u s", node.control.interval_s);
	ntru_node_wake();
}

static size_t convert(void *user, const uint8_t *data, size_t len, struct ntru_value *values)
{
	return config == NULL || config->convert == NULL
		       ? 0
		       : config->convert(config->user, data, len, values);
}

static const struct ntru_node_host host = {
	.now = now,
	.state = on_state,
#ifdef CONFIG_NTRU_NODE_MODE_SESSION
	.load = ntru_node_flash_load,
	.save = ntru_node_flash_save,
	.store_key = ntru_node_flash_store_key,
#endif
	.event = NODE_HAS_SESSION ? on_event : NULL,
	.command = NODE_HAS_SESSION ? on_command : NULL,
	.convert = NODE_HAS_SESSION ? convert : NULL,
#ifdef CONFIG_NTRU_NODE_COSTS
	.step = ntru_node_costs_step,
	.annotate = ntru_node_costs_annotate,
#endif
};

static const struct ntru_control_host control_host = {
	.describe = ntru_node_describe,
	.set = on_set,
	.interval_changed = on_interval,
#ifdef CONFIG_NTRU_UPDATE_LINK
	.slot = &ntru_update_slot,
#endif
};

static int start(void)
{
	ctx = ntru_ctx_for(&workspace);
	node.host = &host;
	node.ctx = &ctx;
	node.channel = &channel;
	node.record = record;
	node.message = buffer;
	node.control.host = NODE_HAS_SESSION ? &control_host : NULL;
	node.control.takes_interval = config != NULL && config->interval_ms != 0;
	ntru_update_selftest();
	if (NODE_SLEEPS) {
		ntru_node_power_start();
	}

	int err = ntru_node_flash_open(&node, buffer);

	if (err == 0) {
		err = ntru_node_line_open(&node, buffer);
	}
	if (err == 0 && HAS_COSTS) {
		ntru_node_costs_start(&node);
	}
	if (err == 0) {
		ntru_node_core_init(&node);
	}
#ifdef CONFIG_NTRU_NODE_MODE_SESSION
	node.gather = CONFIG_NTRU_NODE_GATHER;
	/* An image that could only resume would be stranded at its first handshake. */
	if (err == 0 && ntru_update_on_trial()) {
		ntru_node_core_shake_hands(&node);
	}
#endif
	return err;
}

/* The session renews its own state, but not what it rests on. A reset loses the readings' ages. */
static void check_silence(void)
{
	if (silence.acknowledged == node.acknowledged) {
		if (k_uptime_get_32() - silence.since < SILENCE_MS) {
			return;
		}
		if (node.has_asked && ntru_node_flash_reload(&node) != 0) {
			silence.has_failed = true;
		}
		if (HAS_RECOVERY && silence.has_failed) {
			ntru_recovery_restart();
		}
	} else if (HAS_RECOVERY) {
		ntru_recovery_succeeded();
	}
	silence.since = k_uptime_get_32();
	silence.acknowledged = node.acknowledged;
	silence.has_failed = false;
}

static bool lacks_line(void)
{
	return !ntru_node_line_is_up(&node) && ntru_node_core_wants_line(&node);
}

static uint32_t serve(void)
{
	uint32_t wait_ms = NTRU_FOREVER;

	if (lacks_line()) {
		ntru_node_core_await(&node);
		return node.state == NTRU_NODE_OFFLINE ? SILENCE_MS : NTRU_NODE_PATIENCE_MS;
	}

	const int err = ntru_node_core_poll(&node, &wait_ms);

	if (err != 0) {
		LOG_ERR("session: error %d", err);
		silence.has_failed |= err == -EIO || err == -EINVAL;
	}
	if (NODE_HAS_SESSION) {
		check_silence();
	}
	return wait_ms;
}

/* Does what is due. Returns how long it may be until the next call. */
static uint32_t work(void)
{
	const uint32_t wait_ms = serve();
	const uint32_t line_ms = ntru_node_line_rest(&node, false);

	return MIN(wait_ms, line_ms);
}

static void listen_for(uint32_t timeout_ms)
{
	const int result = ntru_node_core_receive(&node, timeout_ms);

	/* A transport that fails at once must not keep the core running. */
	if (result < 0 && result != -EAGAIN && result != -ENETRESET) {
		k_sleep(K_MSEC(MIN(timeout_ms, TURN_MS)));
	}
}

#ifdef CONFIG_NTRU_NODE_THREAD

static K_MUTEX_DEFINE(mutex);
static K_SEM_DEFINE(woken, 0, 1);
static K_SEM_DEFINE(nudged, 0, 1);
static K_SEM_DEFINE(started, 0, 1);
static K_THREAD_STACK_DEFINE(stack, CONFIG_NTRU_NODE_THREAD_STACK_SIZE);
static struct k_thread thread;

static void lock(void)
{
	k_mutex_lock(&mutex, K_FOREVER);
}

static void unlock(void)
{
	k_mutex_unlock(&mutex);
}

/* The service's thread waits for the line only while that is busy, since it holds the lock. */
static uint32_t take_turn(void)
{
	struct ntru_transport *line = channel.transport;

	listen_for(0);

	const uint32_t wait_ms = work();

	if (lacks_line()) {
		return node.state == NTRU_NODE_OFFLINE ? MSEC_PER_SEC : TURN_MS;
	}
	if (ntru_node_core_listen_ms(&node) == 0 &&
	    (line->backlog_ms == NULL || line->backlog_ms(line) == 0)) {
		return wait_ms;
	}
	listen_for(MIN(wait_ms, TURN_MS));
	return 0;
}

static void run(void *result, void *b, void *c)
{
	const int err = start();

	*(int *)result = err;
	k_sem_give(&started);
	while (err == 0) {
		lock();

		const uint32_t wait_ms = take_turn();

		unlock();

		const uint32_t hungry_ms = HAS_RECOVERY ? ntru_recovery_feed() : INT32_MAX;

		(void)k_sem_take(&nudged, K_MSEC(MIN(wait_ms, hungry_ms)));
	}
}

/* There is something new to send. */
static void attend(void)
{
	k_sem_give(&nudged);
}

/* Lets the service work for a short while, unless it has settled. Returns whether it has. */
static bool settle(void)
{
	lock();

	const bool is_settled = ntru_node_core_is_settled(&node);

	unlock();
	if (!is_settled) {
		k_sleep(K_MSEC(TURN_MS / 10));
	}
	return is_settled;
}

static int launch(void)
{
	int result;

	k_thread_create(&thread, stack, K_THREAD_STACK_SIZEOF(stack), run, &result, NULL, NULL,
			CONFIG_NTRU_NODE_THREAD_PRIORITY, 0, K_NO_WAIT);
	k_thread_name_set(&thread, "ntru_node");
	k_sem_take(&started, K_FOREVER);
	if (result != 0) {
		k_thread_join(&thread, K_FOREVER);
	}
	return result;
}

/* Returns whether it was woken. */
static bool rest(uint32_t timeout_ms)
{
	return k_sem_take(&woken, K_MSEC(timeout_ms)) == 0;
}

void ntru_node_wake(void)
{
	k_sem_give(&woken);
}

#else

static bool woken;

static void lock(void)
{
}

static void unlock(void)
{
}

static int launch(void)
{
	return start();
}

static void attend(void)
{
	listen_for(0);
	(void)work();
}

static bool settle(void)
{
	const uint32_t wait_ms = work();

	if (ntru_node_core_is_settled(&node)) {
		return true;
	}
	listen_for(MIN(wait_ms, TURN_MS));
	if (HAS_RECOVERY) {
		(void)ntru_recovery_feed();
	}
	return false;
}

static bool rest(uint32_t timeout_ms)
{
	if (node.state == NTRU_NODE_STOPPED) {
		k_sleep(K_MSEC(woken ? 0 : timeout_ms));
	} else {
		const int64_t end = k_uptime_get() + timeout_ms;
		const uint32_t wait_ms = work();

		listen_for(woken ? 0 : (uint32_t)CLAMP(end - k_uptime_get(), 0, (int64_t)wait_ms));
	}

	const bool was_woken = woken;

	woken = false;
	return was_woken;
}

void ntru_node_wake(void)
{
	woken = true;
}

#endif /* CONFIG_NTRU_NODE_THREAD */

int ntru_node_start(const struct ntru_node_config *application)
{
	if (node.state != NTRU_NODE_STOPPED) {
		return -EALREADY;
	}
	config = application;

	const int err = launch();

	if (HAS_RECOVERY && (err == -ENOENT || err == -ENOTSUP || err == -EEXIST)) {
		ntru_recovery_halt();
	}
	if (HAS_RECOVERY && err != 0) {
		ntru_recovery_restart();
	}
	return err;
}

static int send_reading(const struct ntru_value *values, size_t count)
{
	if (node.state == NTRU_NODE_STOPPED) {
		return -ENODEV;
	}
	ntru_node_flash_tend();

	const int result = ntru_node_core_send(&node, values, count);

	if (result > 0) {
		LOG_WRN("%s, so a reading waits in RAM",
			ntru_update_on_trial() ? "this image is on trial" : "the flash has failed");
	}
	/* A sealed message may leave in fragments, and there is no later try. */
	while (!NODE_HAS_SESSION && ntru_channel_sending(&channel)) {
		listen_for(TURN_MS);
	}
	return MIN(result, 0);
}

int ntru_node_send(const struct ntru_value *values, size_t count)
{
	lock();

	const int err = send_reading(values, count);

	unlock();
	if (err != 0) {
		LOG_ERR("a reading is not sent: %s (error %d)",
			err == -EINVAL     ? "a name may have only letters, digits and - : . / _"
			: err == -EMSGSIZE ? "it is too long"
			: err == -ENODEV   ? "the node is not started"
					   : "it can be neither queued nor sealed",
			err);
	} else {
		attend();
	}
	return err;
}

void ntru_node_flush(void)
{
	lock();
	if (node.state != NTRU_NODE_STOPPED) {
		ntru_node_core_flush(&node);
		attend();
	}
	unlock();
}

void ntru_node_sleep(k_timeout_t timeout)
{
	const k_timepoint_t end = sys_timepoint_calc(timeout);

	for (bool is_over = false; !is_over;) {
		const k_timeout_t left = sys_timepoint_timeout(end);
		const uint32_t hungry_ms =
			HAS_RECOVERY && !HAS_THREAD ? ntru_recovery_feed() : INT32_MAX;
		const uint64_t left_ms = K_TIMEOUT_EQ(left, K_FOREVER)
						 ? hungry_ms
						 : k_ticks_to_ms_ceil64(left.ticks);

		is_over = rest((uint32_t)MIN(left_ms, hungry_ms)) || sys_timepoint_expired(end);
	}
}

uint32_t ntru_node_interval_ms(void)
{
	const uint32_t seconds = node.control.interval_s;

	return seconds != 0 ? seconds * MSEC_PER_SEC : config != NULL ? config->interval_ms : 0;
}

int ntru_node_time(int64_t *unix_ms)
{
	lock();

	const int err = ntru_clock_wall(&node, unix_ms);

	unlock();
	return err;
}

int ntru_node_finish(k_timeout_t patience)
{
	const k_timepoint_t end = sys_timepoint_calc(patience);
	bool is_settled;

	if (node.state == NTRU_NODE_STOPPED) {
		return -ENODEV;
	}
	do {
		is_settled = settle();
	} while (!is_settled && !sys_timepoint_expired(end));

	lock();

	const bool must_stay =
		ntru_update_on_trial() || (NODE_HAS_SESSION && node.queue->held_count != 0);

	(void)ntru_node_line_rest(&node, true);
	if (HAS_RECOVERY && CONFIG_NTRU_NODE_OFF_SECONDS > 0 && !must_stay) {
		ntru_recovery_finished();
	}
	unlock();
	if (must_stay) {
		return -EBUSY;
	}
	return is_settled ? 0 : -EAGAIN;
}

void ntru_node_status(struct ntru_node_status *status)
{
	struct ntru_queue_status queue = {0};

	lock();
	*status = (struct ntru_node_status){.state = (enum ntru_node_state)node.state};
	if (node.state != NTRU_NODE_STOPPED) {
		if (NODE_HAS_SESSION && ntru_queue_status(node.queue, &queue) != 0) {
			queue.waiting = node.queue->held_count;
		}
		status->node = node.sender->identity->node;
		status->boot = NODE_HAS_SESSION ? node.queue->boot : node.boot;
		status->waiting = queue.waiting;
		status->dropped = queue.dropped;
	}
	unlock();
}
