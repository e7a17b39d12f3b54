/* SPDX-License-Identifier: Apache-2.0 */

/* The least application that needs randomness. Tests build it, to see what the build does. */

#include <zephyr/drivers/entropy.h>

#include <ntru/zephyr.h>
#include <ntru_compat/device.h>

#if DT_NODE_EXISTS(DT_NODELABEL(renamed))
static int get_entropy(const struct device *dev, uint8_t *buffer, uint16_t length)
{
	return -EIO;
}

static DEVICE_API(entropy, api) = {.get_entropy = get_entropy};

DEVICE_DT_DEFINE(DT_NODELABEL(renamed), NULL, NULL, NULL, NULL, PRE_KERNEL_1,
		 CONFIG_ENTROPY_INIT_PRIORITY, &api);
#endif

int main(void)
{
	static struct ntru_workspace workspace;
	static uint8_t blob[NTRU_PRIVATE_KEY_SIZE(NTRU_DEFAULT)];
	const struct ntru_ctx ctx = ntru_ctx_for(&workspace);
	uint32_t drawn[2];
	const int err = ntru_random(NULL, (uint8_t *)drawn, sizeof(drawn));

	printk("drew %d %08x%08x\n", err, drawn[0], drawn[1]);
	return ntru_keygen(&ctx, NTRU_SET(NTRU_DEFAULT), NULL, blob, sizeof(blob));
}
