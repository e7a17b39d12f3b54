/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A thread's own cycles. At each switch of threads, and at each reading, the kernel adds a 32-bit
 * difference of the board's counter to a 64-bit total of the thread that ran. So neither a wrap of
 * the counter nor another thread's time gets into it.
 */

#include <zephyr/kernel.h>
#include <zephyr/timing/timing.h>

#include <ntru/zephyr.h>

#include "os/supervisor.h"

const struct ntru_power_model *ntru_board_power_model(void)
{
#if DT_HAS_CHOSEN(ntru_power_model)
	static const struct ntru_power_model model =
		NTRU_POWER_MODEL_DT(DT_CHOSEN(ntru_power_model));

	return &model;
#else
	return NULL;
#endif
}

static uint64_t counter_frequency(void)
{
#ifdef CONFIG_THREAD_RUNTIME_STATS_USE_TIMING_FUNCTIONS
	return timing_freq_get();
#else
	return sys_clock_hw_cycles_per_sec();
#endif
}

uint64_t ntru_thread_cycles(void)
{
	NTRU_SUPERVISOR_ONLY();

	const struct ntru_power_model *model = ntru_board_power_model();
	const uint64_t from = counter_frequency();
	k_thread_runtime_stats_t stats = {0};

	k_thread_runtime_stats_get(k_current_get(), &stats);

	const uint64_t count = stats.execution_cycles;

	if (model == NULL || from == model->clock_frequency || from == 0) {
		return count;
	}
	/* This counter does not run at the core's clock. */
	return count / from * model->clock_frequency + count % from * model->clock_frequency / from;
}

#ifdef CONFIG_CPU_CORTEX_M

#define ROUNDS 2000
#define TRIALS 400

/* Times four instructions that move 16 words. No real core does that in fewer than 8 cycles. */
static uint64_t cycles_per_round(void)
{
	const uint64_t start = ntru_thread_cycles();
	uint32_t rounds = ROUNDS;

	__asm__ volatile(".syntax unified\n"
			 "1: push {r0-r7}\n"
			 "   pop {r0-r7}\n"
			 "   subs %0, #1\n"
			 "   bne 1b\n"
			 : "+l"(rounds)
			 :
			 : "cc", "memory");

	return (ntru_thread_cycles() - start) / ROUNDS;
}

#endif

/* An image for Renode is the image for the board, so only an experiment can tell them apart. */
const char *ntru_cycle_source(void)
{
	NTRU_SUPERVISOR_ONLY();
	if (IS_ENABLED(CONFIG_ARCH_POSIX) || IS_ENABLED(CONFIG_QEMU_TARGET)) {
		return "simulated ticks";
	}
#ifdef CONFIG_CPU_CORTEX_M
	/* An interrupt can lengthen one trial, and Renode's counter can be off for a whole quantum.
	 */
	uint64_t last = cycles_per_round();

	for (int trial = 0; trial < TRIALS; trial++) {
		const uint64_t next = cycles_per_round();

		if (last == 4 || next == 4) {
			return "instructions";
		}
		if (MIN(last, next) >= 8) {
			return "cycles";
		}
		last = next;
	}
	return "simulated ticks";
#else
	return "cycles";
#endif
}
