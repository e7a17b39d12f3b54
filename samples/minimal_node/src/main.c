/* SPDX-License-Identifier: Apache-2.0 */

#include <ntru/node.h>

/* Put your own sensor here. */
static float read_moisture(void)
{
	return (float)(40 - k_uptime_seconds() / 60 % 20) / 100;
}

int main(void)
{
	if (ntru_node_start(NULL) != 0) {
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
		ntru_node_sleep(IS_ENABLED(CONFIG_ARCH_POSIX) ? K_SECONDS(2) : K_MINUTES(2));
	}
}
