/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Many boards set CONFIG_MAIN_STACK_SIZE themselves, which no default of a module can overrule.
 * Where that is too little, the linker sends the kernel's call of main() here.
 */

#include <zephyr/init.h>
#include <zephyr/kernel.h>

#include "os/random/seed.h"

static K_THREAD_STACK_DEFINE(stack, CONFIG_NTRU_STACK_SIZE);
static struct k_thread thread;

static int run_on_second_stack(k_thread_entry_t entry, void *first, void *second)
{
	struct k_thread *const caller = k_current_get();

	k_thread_create(&thread, stack, K_THREAD_STACK_SIZEOF(stack), entry, first, second, NULL,
			k_thread_priority_get(caller), caller->base.user_options & ~K_ESSENTIAL,
			K_NO_WAIT);
	k_thread_name_set(&thread, "ntru_main");
	return k_thread_join(&thread, K_FOREVER);
}

#ifdef CONFIG_NTRU_RANDOM_SEED
static void step_seed(void *first, void *second, void *third)
{
	NTRU_IGNORE(ntru_seed_boot()); /* Each draw returns its error. */
}

static int boot(void)
{
	return run_on_second_stack(step_seed, NULL, NULL);
}

SYS_INIT(boot, APPLICATION, 0);
#endif

#ifndef CONFIG_NTRU_NODE_THREAD
/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names. */
int __real_main(int argc, char **argv);
int __wrap_main(int argc, char **argv);

/* Without CONFIG_BOOTARGS the two arguments are whatever was in their registers, and unused. */
static void call_main(void *argc, void *argv, void *third)
{
	(void)__real_main(POINTER_TO_INT(argc), argv);
}

int __wrap_main(int argc, char **argv)
{
	return run_on_second_stack(call_main, INT_TO_POINTER(argc), argv);
}
/* NOLINTEND(bugprone-reserved-identifier) */
#endif
