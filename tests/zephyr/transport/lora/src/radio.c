/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The rules are those of Zephyr's SX126x driver: a radio that receives or sends is busy, it has the
 * settings of one direction, and its callback runs in the system's work queue, on a buffer that is
 * used again. Waking it takes a few milliseconds.
 */

#define DT_DRV_COMPAT vnd_modelled_lora

#include "radio.h"

#include <zephyr/ztest.h>

#include <ntru_compat/device.h>

#include "prng.h"

#define WAKE_MS    8
#define HOUR_US    INT64_C(3600000000)
#define REMEMBERED 512

struct radio {
	const struct device *dev;
	struct lora_modem_config config;
	lora_recv_cb callback; /* while it receives */
	int64_t listens_since;
	bool is_sending;
	bool has_collided;
	struct k_work work;
	uint8_t buffer[255];
	uint8_t len;
	struct radio_accounts accounts;
	struct {
		int64_t end_us;
		int64_t air_us;
	} history[REMEMBERED];
};

static struct radio states[RADIOS];
static struct prng prng;
uint32_t radio_loss_percent;

/* As in Semtech's data sheets, with an explicit header and a CRC. */
int64_t radio_air_us(const struct lora_modem_config *config, size_t len)
{
	const int sf = config->datarate;
	const double hz = config->bandwidth == BW_125_KHZ   ? 125e3
			  : config->bandwidth == BW_250_KHZ ? 250e3
							    : 500e3;
	const double symbol = (1 << sf) / hz;
	const int bits = 8 * (int)len - 4 * sf + 28 + 16;
	const int per_block = 4 * (sf - (symbol > 0.016 ? 2 : 0));
	const int payload = 8 + DIV_ROUND_UP(MAX(bits, 0), per_block) * (config->coding_rate + 4);

	return (int64_t)((config->preamble_len + 4.25 + payload) * symbol * 1e6 + 0.5);
}

static bool is_busy(const struct radio *radio)
{
	return radio->is_sending || radio->callback != NULL;
}

static int configure(const struct device *dev, struct lora_modem_config *config)
{
	struct radio *radio = dev->data;

	if (is_busy(radio)) {
		return -EBUSY;
	}
	k_msleep(WAKE_MS);
	radio->config = *config;
	return 0;
}

static void book(struct radio *radio, int64_t air_us)
{
	struct radio_accounts *accounts = &radio->accounts;
	const int64_t end_us = k_uptime_get() * 1000 + air_us;
	const size_t place = accounts->frames++ % REMEMBERED;
	int64_t hour_us = 0;

	zassert_true(radio->history[place].air_us == 0 ||
		     radio->history[place].end_us <= end_us - HOUR_US);
	radio->history[place].end_us = end_us;
	radio->history[place].air_us = air_us;
	ARRAY_FOR_EACH(radio->history, i) {
		hour_us += CLAMP(radio->history[i].end_us - (end_us - HOUR_US), 0,
				 radio->history[i].air_us);
	}
	accounts->sent_us += air_us;
	accounts->worst_hour_us = MAX(accounts->worst_hour_us, hour_us);
}

static bool is_tuned_to(const struct lora_modem_config *a, const struct lora_modem_config *b)
{
	return a->frequency == b->frequency && a->bandwidth == b->bandwidth &&
	       a->datarate == b->datarate && a->iq_inverted == b->iq_inverted &&
	       a->public_network == b->public_network;
}

static int send(const struct device *dev, uint8_t *data, uint32_t len)
{
	struct radio *radio = dev->data;
	const int64_t start = k_uptime_get();

	if (is_busy(radio)) {
		return -EBUSY;
	}
	zassert_true(radio->config.tx, "it is set to receive");
	zassert_between_inclusive(len, 1, sizeof(radio->buffer));
	zassert_not_equal(k_current_get(), &k_sys_work_q.thread,
			  "the driver would wait for itself");

	const int64_t air_us = radio_air_us(&radio->config, len);

	zassert_true(air_us < 4000000, "the driver would cut it short");
	book(radio, air_us);
	radio->has_collided = false;
	ARRAY_FOR_EACH_PTR(states, other)
	{
		if (other->is_sending) {
			other->has_collided = radio->has_collided = true;
		}
	}
	radio->is_sending = true;
	k_sleep(K_USEC(air_us));
	radio->is_sending = false;
	radio->accounts.collided += radio->has_collided;
	ARRAY_FOR_EACH_PTR(states, other)
	{
		if (!radio->has_collided && other->callback != NULL &&
		    other->listens_since <= start && is_tuned_to(&other->config, &radio->config) &&
		    prng_below(&prng, 100) >= radio_loss_percent) {
			memcpy(other->buffer, data, len);
			other->len = (uint8_t)len;
			k_work_submit(&other->work);
		}
	}
	return 0;
}

static void deliver(struct k_work *work)
{
	struct radio *radio = CONTAINER_OF(work, struct radio, work);

	if (radio->callback != NULL) {
		radio->callback(radio->dev, radio->buffer, radio->len, -100, 5 NTRU_LORA_AND(NULL));
	}
	memset(radio->buffer, 0x55, sizeof(radio->buffer));
}

static int64_t listened_ms(const struct radio *radio)
{
	return radio->accounts.listened_ms +
	       (radio->callback != NULL ? k_uptime_get() - radio->listens_since : 0);
}

void radio_reset(const struct device *dev)
{
	struct radio *radio = dev->data;

	radio->accounts.listened_ms = listened_ms(radio);
	radio->callback = NULL;
	radio->is_sending = false;
}

static int receive(const struct device *dev, lora_recv_cb callback NTRU_LORA_AND(void *user))
{
	struct radio *radio = dev->data;

	if (callback == NULL) {
		const int err = is_busy(radio) ? 0 : -EINVAL;

		zassert_false(radio->is_sending, "that would cut the frame short");
		radio_reset(dev);
		return err;
	}
	if (is_busy(radio)) {
		return -EBUSY;
	}
	zassert_false(radio->config.tx, "it is set to send");
	radio->callback = callback;
	radio->listens_since = k_uptime_get();
	return 0;
}

struct radio_accounts radio_accounts(const struct device *dev)
{
	const struct radio *radio = dev->data;
	struct radio_accounts accounts = radio->accounts;

	accounts.listened_ms = listened_ms(radio);
	return accounts;
}

void radio_begin(uint64_t seed)
{
	prng.state = seed;
	radio_loss_percent = 0;
	ARRAY_FOR_EACH_PTR(states, radio)
	{
		radio_reset(radio->dev);
		radio->accounts = (struct radio_accounts){0};
		memset(radio->history, 0, sizeof(radio->history));
	}
}

static int init(const struct device *dev)
{
	struct radio *radio = dev->data;

	radio->dev = dev;
	k_work_init(&radio->work, deliver);
	return 0;
}

static DEVICE_API(lora, api) = {.config = configure, .send = send, .recv_async = receive};

#define DEFINE(i)                                                                                  \
	DEVICE_DT_INST_DEFINE(i, init, NULL, &states[i], NULL, POST_KERNEL,                        \
			      CONFIG_LORA_INIT_PRIORITY, &api);
#define POINTER(node) DEVICE_DT_GET(node),

DT_INST_FOREACH_STATUS_OKAY(DEFINE)

const struct device *const radios[RADIOS] = {DT_FOREACH_CHILD(DT_PATH(radios), POINTER)};
