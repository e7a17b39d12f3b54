/* SPDX-License-Identifier: Apache-2.0 */

/* What the files of the node service's binding share. */

#ifndef NTRU_OS_SERVICE_NODE_H_
#define NTRU_OS_SERVICE_NODE_H_

#include <ntru/zephyr.h>

#include "service/node.h"

#define NODE_HAS_SESSION IS_ENABLED(CONFIG_NTRU_NODE_MODE_SESSION)
#define NODE_SLEEPS      IS_ENABLED(CONFIG_NTRU_NODE_SLEEP)

/* The buffer that the line receives into, or in sealed mode the message that it sends. */
#define NODE_BUFFER_SIZE                                                                           \
	(NODE_HAS_SESSION ? NTRU_SESSION_WELCOME_SIZE_MAX                                          \
			  : NTRU_LINK_MESSAGE_SIZE_MAX(NTRU_SENML_CBOR_MAX))

/* node_flash.c: all that the node keeps. */

/* Logs why the node cannot work. Returns `err`. */
int ntru_node_stop(const char *what, int err);

/* Gives `node` its sender and boot, and for sessions its key and queue. `scratch` is the buffer. */
int ntru_node_flash_open(struct ntru_node *node, uint8_t *scratch);

/* Reads the identity and the keys again, in case a flipped bit has hit what is in RAM. */
int ntru_node_flash_reload(const struct ntru_node *node);

/* Call it before each reading. It may erase a sector. */
void ntru_node_flash_tend(void);

int ntru_node_flash_store_key(void *user, const uint8_t *key, size_t len);
int ntru_node_flash_load(void *user, unsigned int id, uint8_t *value, size_t size);
int ntru_node_flash_save(void *user, unsigned int id, const uint8_t *value, size_t len);

/* node_uart.c, node_udp.c, node_ble.c or node_lora.c: the line. */

/* Gives the node's channel its transport. Returns 0, or the result of ntru_node_stop(). */
int ntru_node_line_open(struct ntru_node *node, uint8_t buffer[NODE_BUFFER_SIZE]);

/* Whether there is a gateway to talk to. Called before each poll. */
bool ntru_node_line_is_up(struct ntru_node *node);

/*
 * Switches the line on or off, as the node needs it. Called after each poll, and `is_last` before
 * the power goes. Returns how long it may be until the next call.
 */
#if (NODE_SLEEPS && defined(CONFIG_NTRU_NODE_UART)) || defined(CONFIG_NTRU_NODE_BLE_HANG_UP) ||    \
	(defined(CONFIG_NTRU_NODE_LORA) && CONFIG_NTRU_NODE_OFF_SECONDS > 0)
uint32_t ntru_node_line_rest(struct ntru_node *node, bool is_last);
#else
static inline uint32_t ntru_node_line_rest(struct ntru_node *node, bool is_last)
{
	return NTRU_FOREVER;
}
#endif

/* Returns the estimate for a message of `*len` bytes, and sets that to the bytes on the line. */
uint64_t ntru_node_line_cost(const struct ntru_power_model *power, size_t *len);

/* node_fragments.c: room for a line whose packets are shorter than a message. */
void ntru_node_allow_fragments(struct ntru_channel *channel, uint8_t buffer[NODE_BUFFER_SIZE]);

/* node_firmware.c */
void ntru_node_describe(void *user, struct ntru_firmware *firmware);

/* node_power.c */

/* Switches off the UARTs that can be woken when they are needed. */
void ntru_node_power_start(void);

/* For the link's UART. While it is on, the chip does not sleep deeply. */
void ntru_node_power_uart(const struct device *uart, bool is_on);

/* Since the start. Needs CONFIG_NTRU_NODE_COSTS. */
uint64_t ntru_node_asleep_ms(void);

/* node_costs.c */

void ntru_node_costs_start(const struct ntru_node *node);
void ntru_node_costs_step(void *user, enum ntru_node_step step, size_t len);
void ntru_node_costs_welcome(void);
size_t ntru_node_costs_annotate(void *user, uint32_t sequence, struct ntru_value *notes);

#endif /* NTRU_OS_SERVICE_NODE_H_ */
