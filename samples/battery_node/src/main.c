/* SPDX-License-Identifier: Apache-2.0 */

/* A reading a minute, for years on a coin cell. In between it sleeps, or has its power cut. */

#include <zephyr/drivers/gpio.h>

#include <ntru/node.h>

/* Put your own sensor here. Both values are in hundredths. */
static void send_reading(void)
{
	const struct ntru_value values[] = {
		NTRU_FIXED("temperature", "Cel", 2150 + k_uptime_seconds() % 100, -2),
		NTRU_FIXED("humidity", "%RH", 4025, -2),
	};

	if (ntru_node_send(values, ARRAY_SIZE(values)) != 0) {
		printk("the reading is lost\n");
	}
}

#if CONFIG_NTRU_NODE_OFF_SECONDS > 0
/* This pin tells a timer chip to cut the supply until the next reading is due. */
static void switch_off(void)
{
	static const struct gpio_dt_spec done = GPIO_DT_SPEC_GET(DT_PATH(zephyr_user), done_gpios);

	if (ntru_node_finish(K_SECONDS(5)) != -EBUSY) {
		gpio_pin_configure_dt(&done, GPIO_OUTPUT_ACTIVE);
	}
}
#endif

int main(void)
{
	static const struct ntru_node_config config = {.interval_ms = 60000};

	if (ntru_node_start(&config) != 0) {
		return 0; /* The log says why. */
	}
	for (;;) {
		send_reading();
#if CONFIG_NTRU_NODE_OFF_SECONDS > 0
		switch_off();
#endif
		ntru_node_sleep(K_MSEC(ntru_node_interval_ms()));
	}
}
