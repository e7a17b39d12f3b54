/* SPDX-License-Identifier: Apache-2.0 */

/* The link has the console's UART. Text there would break frames, and tell what they hide. */

#include <zephyr/init.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): Zephyr's, and not in a header in every release. */
void __printk_hook_install(int (*hook)(int));
void __stdout_hook_install(int (*hook)(int));
/* NOLINTEND(bugprone-reserved-identifier) */

static int discard(int character)
{
	return character;
}

static int silence(void)
{
#ifdef CONFIG_PRINTK
	__printk_hook_install(discard);
#endif
#ifdef CONFIG_STDOUT_CONSOLE
	__stdout_hook_install(discard);
#endif
	return 0;
}

/* Right after the console's driver has installed its hooks. */
#ifdef CONFIG_EARLY_CONSOLE
SYS_INIT(silence, PRE_KERNEL_1, UTIL_INC(CONFIG_CONSOLE_INIT_PRIORITY));
#else
SYS_INIT(silence, POST_KERNEL, UTIL_INC(CONFIG_CONSOLE_INIT_PRIORITY));
#endif
