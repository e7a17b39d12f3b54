/* SPDX-License-Identifier: Apache-2.0 */

/* The drivers refuse all else while they receive, and hold the settings of one direction only. */

#include "os/transport/lora/lora.h"

#include <errno.h>
#include <string.h>

#include <zephyr/kernel.h>

#include <ntru_compat/lora.h>

BUILD_ASSERT(CONFIG_NTRU_LORA_BANDWIDTH_KHZ == 125 || CONFIG_NTRU_LORA_BANDWIDTH_KHZ == 250 ||
		     CONFIG_NTRU_LORA_BANDWIDTH_KHZ == 500,
	     "NTRU: set CONFIG_NTRU_LORA_BANDWIDTH_KHZ to 125, 250 or 500.");

/* Few offers, since a gateway that is silent is likely to be short of air time. */
#define NODE_TRIES    4
#define GATEWAY_TRIES 8

/* Before Zephyr 4.1, a callback is told only its device. */
static sys_slist_t opened;
static struct k_spinlock lock;

static struct ntru_lora *lora_of(struct ntru_transport *transport)
{
	return CONTAINER_OF(transport, struct ntru_lora, transport);
}

/* In the system's work queue. `data` is the driver's, until this returns. */
static void on_frame(const struct device *radio, uint8_t *data, uint16_t size, int16_t rssi,
		     int8_t snr NTRU_LORA_AND(void *user))
{
	struct lora_arrival arrival = {k_uptime_get_32(), (uint8_t)MIN(size, LORA_FRAME_MAX)};
	struct ntru_lora *found = NULL;
	struct ntru_lora *lora;
	const k_spinlock_key_t key = k_spin_lock(&lock);

	SYS_SLIST_FOR_EACH_CONTAINER(&opened, lora, entry)
	{
		found = lora->radio == radio ? lora : found;
	}
	k_spin_unlock(&lock, key);
	if (found != NULL) {
		memcpy(arrival.frame, data, arrival.len);
		(void)k_msgq_put(&found->arrivals, &arrival, K_NO_WAIT);
	}
}

/* The gateway's frames have inverted IQ, so that nodes do not wake for each other's. */
static int configure(const struct ntru_lora *lora, bool sends)
{
	struct lora_modem_config config = {
		.frequency = CONFIG_NTRU_LORA_FREQUENCY,
		.bandwidth = UTIL_CAT(UTIL_CAT(BW_, CONFIG_NTRU_LORA_BANDWIDTH_KHZ), _KHZ),
		.datarate = UTIL_CAT(SF_, CONFIG_NTRU_LORA_SPREADING_FACTOR),
		.coding_rate = CR_4_5,
		.preamble_len = LORA_PREAMBLE,
		.tx_power = CONFIG_NTRU_LORA_POWER_DBM,
		.tx = sends,
		.iq_inverted = sends == lora->access.channel->gateway,
	};

	return lora_config(lora->radio, &config);
}

void ntru_lora_rest(struct ntru_lora *lora)
{
	if (lora->is_listening) {
		/* It fails only if the radio was not receiving. */
		(void)lora_recv_async(lora->radio, NULL NTRU_LORA_AND(NULL));
		lora->is_listening = false;
	}
}

int64_t ntru_lora_tend(struct ntru_lora *lora)
{
	struct ntru_lora_access *access = &lora->access;
	const uint32_t listen_ms =
		lora->due_ms == NULL ? NTRU_FOREVER
				     : ntru_lora_listen_ms(access, lora->due_ms(access->duty.user),
							   k_uptime_get());
	int err = 0;

	if (listen_ms == 0) {
		ntru_lora_rest(lora);
		return NTRU_FOREVER;
	}
	if (!lora->is_listening) {
		err = configure(lora, false);
		err = err < 0 ? err : lora_recv_async(lora->radio, on_frame NTRU_LORA_AND(NULL));
		lora->is_listening = err == 0;
	}
	return err < 0 ? err : (int64_t)listen_ms;
}

static int transmit(struct ntru_lora *lora)
{
	const size_t len = ntru_lora_take(&lora->access, lora->held.frame, k_uptime_get());

	ntru_lora_rest(lora);

	int err = configure(lora, true);

	if (err == 0) {
		err = lora_send(lora->radio, lora->held.frame, len);
	}
	ntru_lora_sent(&lora->access, k_uptime_get());
	if (lora->access.queued == 0) {
		(void)ntru_lora_tend(lora);
	}
	return err < 0 ? err : -EAGAIN;
}

static int receive(struct ntru_transport *transport, struct ntru_address *from, uint8_t **packet,
		   uint32_t timeout_ms)
{
	struct ntru_lora *lora = lora_of(transport);
	struct lora_arrival *held = &lora->held;
	const uint32_t due_ms = ntru_lora_due_ms(&lora->access, k_uptime_get());

	/* What has been heard comes first, since it may ask for silence. */
	if (due_ms == 0 && k_msgq_num_used_get(&lora->arrivals) == 0) {
		return transmit(lora);
	}

	const int64_t steady_ms = ntru_lora_tend(lora);

	if (steady_ms < 0) {
		return (int)steady_ms;
	}

	const uint32_t wait_ms = MIN(MIN(timeout_ms, due_ms), (uint32_t)steady_ms);

	if (k_msgq_get(&lora->arrivals, held,
		       wait_ms == NTRU_FOREVER ? K_FOREVER : K_MSEC(wait_ms)) != 0) {
		return -EAGAIN;
	}

	const int64_t now = k_uptime_get();

	if (!ntru_lora_heard(&lora->access, held->frame, held->len,
			     now - ((uint32_t)now - held->at), now)) {
		return -EAGAIN;
	}
	*packet = held->frame + LORA_HEAD_SIZE;
	return held->len - LORA_HEAD_SIZE;
}

/* Every node hears the gateway, and takes only what it can authenticate. */
static int send(struct ntru_transport *transport, const struct ntru_address *to,
		const uint8_t *packet, size_t len)
{
	if (len == 0 || len > LORA_MTU) {
		return -EMSGSIZE;
	}
	ntru_lora_put(&lora_of(transport)->access, packet, len, k_uptime_get());
	return 0;
}

static uint32_t backlog_ms(struct ntru_transport *transport)
{
	return ntru_lora_backlog_ms(&lora_of(transport)->access, k_uptime_get());
}

int ntru_lora_open(struct ntru_lora *lora, struct ntru_channel *channel)
{
	struct ntru_lora_access *access = &lora->access;

	access->channel = channel;
	access->spreading_factor = CONFIG_NTRU_LORA_SPREADING_FACTOR;
	access->bandwidth_khz = CONFIG_NTRU_LORA_BANDWIDTH_KHZ;
	access->duty.allowance = CONFIG_NTRU_LORA_DUTY_PERCENT * 36000;

	const int err = device_is_ready(lora->radio) ? configure(lora, true) : -ENODEV;

	if (err != 0) {
		return err;
	}
	ntru_lora_access_start(access, k_uptime_get());
	lora->transport = (struct ntru_transport){
		.mtu = LORA_MTU,
		.send = send,
		.receive = receive,
		.backlog_ms = backlog_ms,
		.round_trip_ms = ntru_lora_round_trip_ms(access),
		.hold_ms = ntru_lora_hold_ms(access),
	};
	channel->transport = &lora->transport;
	channel->tries = channel->gateway ? GATEWAY_TRIES : NODE_TRIES;
	k_msgq_init(&lora->arrivals, (char *)lora->room, sizeof(lora->room[0]),
		    ARRAY_SIZE(lora->room));

	const k_spinlock_key_t key = k_spin_lock(&lock);

	sys_slist_append(&opened, &lora->entry);
	k_spin_unlock(&lock, key);
	return 0;
}

void ntru_lora_leave(struct ntru_lora *lora, int64_t then)
{
	const int64_t now = k_uptime_get();

	ntru_lora_rest(lora);
	ntru_duty_leave(&lora->access.duty, MAX(then, now));
}

void ntru_lora_close(struct ntru_lora *lora)
{
	ntru_lora_rest(lora);

	const k_spinlock_key_t key = k_spin_lock(&lock);

	(void)sys_slist_find_and_remove(&opened, &lora->entry);
	k_spin_unlock(&lock, key);
}
