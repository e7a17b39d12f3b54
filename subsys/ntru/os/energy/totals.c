/* SPDX-License-Identifier: Apache-2.0 */

/* Counts whole operations, through the engine's hook. */

#include <errno.h>
#include <string.h>

#include <ntru/accel.h>
#include <ntru/zephyr.h>

#include "os/supervisor.h"

static struct k_spinlock lock;
static struct {
	uint64_t count;
	uint64_t cycles;
#ifdef CONFIG_NTRU_ACCEL
	struct ntru_accel_usage accel;
#endif
} totals[NTRU_OP_DECRYPT + 1];

#ifdef CONFIG_NTRU_ACCEL

/* Other threads share the accelerator, so each operation keeps its own account. */
static int run(const struct ntru_ctx *ctx, const struct ntru_operation *operation)
{
	struct ntru_accel_usage usage = {0};
	const struct ntru_engine engine = {.product = ntru_accel_engine_product, .user = &usage};
	struct ntru_ctx accounted = *ctx;

	accounted.engine = &engine;

	const int result = ntru_accel_engine_operation(&usage, &accounted, operation);

	K_SPINLOCK(&lock)
	{
		totals[operation->op].accel.active += usage.active;
		totals[operation->op].accel.asleep += usage.asleep;
	}
	return result;
}

static uint64_t accel_nanojoules(enum ntru_op op, const struct ntru_power_model *model)
{
	struct ntru_accel_usage usage;

	K_SPINLOCK(&lock)
	{
		usage = totals[op].accel;
	}
	return ntru_accel_energy(NTRU_ACCEL_DEVICE, model, &usage);
}

#else

#define run(ctx, operation)         (operation)->software(ctx, operation)
#define accel_nanojoules(op, model) 0

#endif

static int run_counted(void *user, const struct ntru_ctx *ctx,
		       const struct ntru_operation *operation)
{
	/* The totals and the counter are the kernel's. */
	if (k_is_user_context()) {
		return operation->software(ctx, operation);
	}

	const uint64_t start = ntru_thread_cycles();
	const int result = run(ctx, operation);
	const uint64_t cycles = ntru_thread_cycles() - start;

	ARG_UNUSED(user);
	K_SPINLOCK(&lock)
	{
		totals[operation->op].count++;
		totals[operation->op].cycles += cycles;
	}
	return result;
}

const struct ntru_engine ntru_energy_engine = {
	.operation = run_counted,
#ifdef CONFIG_NTRU_ACCEL
	.product = ntru_accel_engine_product, /* For the check of an imported key. */
#endif
};

int ntru_energy_get(enum ntru_op op, struct ntru_energy_total *total)
{
	const struct ntru_power_model *model = ntru_board_power_model();

	if ((size_t)op >= ARRAY_SIZE(totals) || total == NULL) {
		return -EINVAL;
	}
	if (k_is_user_context()) {
		return -EPERM;
	}
	K_SPINLOCK(&lock)
	{
		total->count = totals[op].count;
		total->cycles = totals[op].cycles;
	}
	/* From the sum of the cycles, so that rounding does not add up. */
	total->microjoules = 0;
	if (model != NULL) {
		const uint64_t sum =
			ntru_energy_run(model, total->cycles) + accel_nanojoules(op, model);

		total->microjoules = DIV_ROUND_CLOSEST(sum, 1000);
	}
	return 0;
}

void ntru_energy_reset(void)
{
	NTRU_SUPERVISOR_ONLY();
	K_SPINLOCK(&lock)
	{
		memset(totals, 0, sizeof(totals));
	}
}
