/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Modelled radios behind Zephyr's LoRa API. They keep their own accounts.
 *
 * Two frames that overlap at all are both lost, whatever their power or IQ. A frame is heard only
 * by a radio that received, with matching settings, from its start to its end.
 */

#ifndef TESTS_LORA_RADIO_H_
#define TESTS_LORA_RADIO_H_

#include <ntru_compat/lora.h>

#define RADIOS DT_NUM_INST_STATUS_OKAY(vnd_modelled_lora)

struct radio_accounts {
	uint32_t frames;
	uint32_t collided;
	int64_t sent_us;
	int64_t worst_hour_us; /* of all that end with a frame */
	int64_t listened_ms;
};

extern const struct device *const radios[RADIOS];
extern uint32_t radio_loss_percent;

int64_t radio_air_us(const struct lora_modem_config *config, size_t len);

struct radio_accounts radio_accounts(const struct device *dev);

/* Cuts its power for a moment. Its accounts go on. */
void radio_reset(const struct device *dev);

/* Resets all, and starts their accounts anew. */
void radio_begin(uint64_t seed);

#endif /* TESTS_LORA_RADIO_H_ */
