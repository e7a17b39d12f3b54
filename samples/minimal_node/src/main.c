/* SPDX-License-Identifier: Apache-2.0 */

#include <ntru/node.h>

/* Put your own sensor here. */
static float read_moisture(void)
{
	return (float)(40 - k_uptime_seconds() / 60 % 20) / 100;
}

int main(void)
{
	static const struct ntru_node_config config = {
		.interval_ms = IS_ENABLED(CONFIG_ARCH_POSIX) ? 2000 : 120000};

	if (ntru_node_start(&config) != 0) {
		return 0; /* The log says why. */
	}
	for (;;) {
		const float moisture = read_moisture();
		const struct ntru_value values[] = {
			NTRU_NUMBER("moisture", "/", moisture),
			NTRU_TEXT("state", moisture < 0.3F ? "dry" : "wet"),
		};

		if (ntru_node_send(values, ARRAY_SIZE(values)) == 0) {
			printk("a reading is on its way\n");
		}
		ntru_node_sleep(K_MSEC(ntru_node_interval_ms()));
	}
}
