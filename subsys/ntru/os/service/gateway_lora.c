/* SPDX-License-Identifier: Apache-2.0 */

/* Serves the LoRa nodes, in a thread of its own beside that of the UART. */

#include <errno.h>

#include <zephyr/settings/settings.h>

#include "os/service/gateway.h"
#include "os/storage/ecc.h"
#include "os/transport/lora/lora.h"

#if DT_HAS_CHOSEN(ntru_gateway_lora)
#define RADIO DT_CHOSEN(ntru_gateway_lora)
#else
#define RADIO DT_ALIAS(lora0)
#endif

#define DUTY_SETTING "ntru/lora"

/* Only one node at a time is asked for fragments, since those of two would collide. */
static uint8_t incoming[NTRU_SESSION_WELCOME_SIZE_MAX];
static uint8_t outgoing[2][NTRU_SESSION_WELCOME_SIZE_MAX];
static struct ntru_reassembly reassembly = {.buffer = incoming, .size = sizeof(incoming)};
static struct ntru_dispatch dispatches[] = {
	{.buffer = outgoing[0], .size = sizeof(outgoing[0])},
	{.buffer = outgoing[1], .size = sizeof(outgoing[1])},
};
static struct ntru_lora lora;

static struct ntru_channel channel = {
	.gateway = true,
	.now = ntru_gateway_now_32,
	.secret = ntru_gateway_secret,
	.reassemblies = &reassembly,
	.reassembly_count = 1,
	.dispatches = dispatches,
	.dispatch_count = ARRAY_SIZE(dispatches),
};

struct loading {
	uint8_t *record;
	int result;
};

static int take_record(const char *rest, size_t len, settings_read_cb read, void *from, void *user)
{
	struct loading *loading = user;

	loading->result = len == DUTY_RECORD_SIZE ? (int)read(from, loading->record, len) : -EIO;
	return 0;
}

static int load(void *user, uint8_t record[DUTY_RECORD_SIZE])
{
	struct loading loading = {record, -ENOENT};
	const uint32_t begun = ntru_ecc_begin();
	const int err = settings_load_subtree_direct(DUTY_SETTING, take_record, &loading);

	(void)ntru_ecc_end(begun);
	return err != 0 ? -EIO : loading.result;
}

static int save(void *user, const uint8_t record[DUTY_RECORD_SIZE])
{
	const uint32_t begun = ntru_ecc_begin();
	const int err = settings_save_one(DUTY_SETTING, record, DUTY_RECORD_SIZE);

	(void)ntru_ecc_end(begun);
	return err;
}

static bool serve_radio(uint32_t timeout_ms)
{
	const bool has_news = ntru_gateway_serve_channel(&channel, timeout_ms);

	/* A radio that fails at once must not keep the core from the other threads. */
	if (ntru_lora_tend(&lora) < 0) {
		k_sleep(K_SECONDS(1));
	}
	return has_news;
}

static void run(void *a, void *b, void *c)
{
	ntru_gateway_serve_forever(serve_radio);
}

/* NOLINTNEXTLINE(misc-misplaced-const): in Zephyr's macro. */
K_THREAD_DEFINE(ntru_gateway_lora, CONFIG_MAIN_STACK_SIZE, run, NULL, NULL, NULL,
		CONFIG_MAIN_THREAD_PRIORITY, 0, SYS_FOREVER_MS);

int ntru_gateway_lora_start(void)
{
	lora.radio = DEVICE_DT_GET(RADIO);
	lora.access.duty = (struct ntru_duty){.load = load, .save = save};

	const int err = ntru_lora_open(&lora, &channel);

	if (err != 0) {
		return ntru_gateway_stop("LoRa radio", err);
	}
	k_thread_start(ntru_gateway_lora);
	return 0;
}
