/* SPDX-License-Identifier: Apache-2.0 */

/* A node on LoRa. */

#include "os/service/node.h"

#include "os/transport/lora/lora.h"

static uint32_t due_ms(void *node)
{
	return ntru_node_core_listen_ms(node);
}

static int load(void *node, uint8_t record[DUTY_RECORD_SIZE])
{
	return ntru_node_flash_load(NULL, NTRU_KEPT_LINK, record, DUTY_RECORD_SIZE);
}

static int save(void *node, const uint8_t record[DUTY_RECORD_SIZE])
{
	return ntru_node_flash_save(NULL, NTRU_KEPT_LINK, record, DUTY_RECORD_SIZE);
}

static struct ntru_lora lora;

int ntru_node_line_open(struct ntru_node *node, uint8_t buffer[NODE_BUFFER_SIZE])
{
	lora.radio = DEVICE_DT_GET(DT_ALIAS(lora0));
	lora.due_ms = due_ms;
	lora.access.duty = (struct ntru_duty){.load = load, .save = save, .user = node};
	ntru_node_allow_fragments(node->channel, buffer);

	const int err = ntru_lora_open(&lora, node->channel);

	return err == 0 ? 0 : ntru_node_stop("LoRa radio", err);
}

bool ntru_node_line_is_up(struct ntru_node *node)
{
	return true;
}

#if CONFIG_NTRU_NODE_OFF_SECONDS > 0

/* The next boot, by this one's clock. What times it may run a sixteenth fast. */
#define NEXT_BOOT_MS (CONFIG_NTRU_NODE_OFF_SECONDS * INT64_C(1000) * 15 / 16)

uint32_t ntru_node_line_rest(struct ntru_node *node, bool is_last)
{
	if (is_last) {
		ntru_lora_leave(&lora, NEXT_BOOT_MS);
	}
	return NTRU_FOREVER;
}

#endif

#ifdef CONFIG_NTRU_NODE_COSTS
uint64_t ntru_node_line_cost(const struct ntru_power_model *power, size_t *len)
{
	const struct ntru_airtime time = {
		.send_us = ntru_lora_message_ms(&lora.access, *len) * (uint64_t)USEC_PER_MSEC,
		.receive_us = ntru_lora_air_ms(&lora.access, NTRU_SESSION_OVERHEAD) *
			      (uint64_t)USEC_PER_MSEC,
	};

	return ntru_energy_radio(power, &time);
}
#endif
