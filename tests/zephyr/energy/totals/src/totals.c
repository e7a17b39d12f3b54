/* SPDX-License-Identifier: Apache-2.0 */

#include <zephyr/kernel.h>
#include <zephyr/timing/timing.h>
#include <zephyr/ztest.h>

#include <ntru/zephyr.h>

#define WORK_MS 8

static const struct ntru_power_model *model;
static uint64_t work_cycles;

static void *start(void)
{
	model = ntru_board_power_model();
	work_cycles = (model == NULL ? timing_freq_get() : model->clock_frequency) / 1000 * WORK_MS;
	return NULL;
}

static void fresh(void *fixture)
{
	ntru_energy_reset();
}

static struct ntru_energy_total total_of(enum ntru_op op)
{
	struct ntru_energy_total total;

	zassert_ok(ntru_energy_get(op, &total));
	return total;
}

static uint32_t counter(void)
{
	return (uint32_t)timing_counter_get();
}

/* Nordic's k_busy_wait() counts on real cycle times, and native_sim's clock moves only in it. */
static void spin(uint32_t microseconds)
{
	const uint32_t ticks = timing_freq_get() * microseconds / USEC_PER_SEC;

	for (const uint32_t began = counter(); counter() - began < ticks;) {
		k_busy_wait(5);
	}
}

/* Keeps the core busy for WORK_MS, in pieces: a piece that is preempted ends early. */
static int work(const struct ntru_ctx *ctx, const struct ntru_operation *operation)
{
	for (int i = 0; i < 4 * WORK_MS; i++) {
		spin(USEC_PER_MSEC / 4);
	}
	return 42;
}

static int run(enum ntru_op op,
	       int (*software)(const struct ntru_ctx *, const struct ntru_operation *))
{
	const struct ntru_operation operation = {.op = op, .software = software};

	return ntru_energy_engine.operation(ntru_energy_engine.user, NULL, &operation);
}

static void assert_worked(enum ntru_op op, uint64_t times)
{
	const struct ntru_energy_total total = total_of(op);

	zassert_equal(total.count, times);
	zassert_within(total.cycles, times * work_cycles, times * work_cycles / 10, "%u, not %u",
		       (uint32_t)total.cycles, (uint32_t)(times * work_cycles));
}

ZTEST_SUITE(energy, NULL, start, fresh, NULL, NULL);

ZTEST(energy, test_each_operation_has_its_totals)
{
	zassert_equal(run(NTRU_OP_ENCRYPT, work), 42);
	run(NTRU_OP_DECRYPT, work);
	run(NTRU_OP_DECRYPT, work);
	assert_worked(NTRU_OP_KEYGEN, 0);
	assert_worked(NTRU_OP_ENCRYPT, 1);
	assert_worked(NTRU_OP_DECRYPT, 2);

	const struct ntru_energy_total total = total_of(NTRU_OP_DECRYPT);
	const double microjoules = model == NULL ? 0
						 : (double)total.cycles / model->clock_frequency *
							   model->run_microamp *
							   model->supply_microvolt / 1e6;

	zassert_within((double)total.microjoules, microjoules, 0.51);

	ntru_energy_reset();
	assert_worked(NTRU_OP_DECRYPT, 0);
}

ZTEST(energy, test_bad_arguments)
{
	struct ntru_energy_total total;

	zassert_equal(ntru_energy_get(NTRU_OP_DECRYPT + 1, &total), -EINVAL);
	zassert_equal(ntru_energy_get(NTRU_OP_DECRYPT, NULL), -EINVAL);
}

ZTEST(energy, test_the_public_calls_are_counted)
{
	static struct ntru_workspace workspace;
	static uint8_t blob[NTRU_PRIVATE_KEY_SIZE(NTRU_DEFAULT)];
	static uint8_t sent[NTRU_CIPHERTEXT_SIZE(NTRU_DEFAULT)];
	const struct ntru_ctx ctx = ntru_ctx_for(&workspace);
	struct ntru_private_key key;
	uint8_t secret[NTRU_SECRET_SIZE];

	zassert_true(ntru_keygen(&ctx, NTRU_SET(NTRU_DEFAULT), &key, blob, sizeof(blob)) > 0);
	zassert_true(ntru_encrypt(&ctx, &key.public_key, blob, 1, sent, sizeof(sent)) > 0);
	zassert_true(ntru_kem_encapsulate(&ctx, &key.public_key, sent, sizeof(sent), secret) > 0);
	zassert_ok(ntru_kem_decapsulate(&ctx, &key, sent, sizeof(sent), secret));
	sent[0] ^= 1;
	zassert_equal(ntru_kem_decapsulate(&ctx, &key, sent, sizeof(sent), secret), -EBADMSG);
	zassert_equal(ntru_kem_decapsulate(&ctx, &key, sent, sizeof(sent), secret), -EBADMSG);

	for (enum ntru_op op = NTRU_OP_KEYGEN; op <= NTRU_OP_DECRYPT; op++) {
		zassert_equal(total_of(op).count, op + 1);
		/* On native_sim, computing takes no time. */
		zassert_equal(total_of(op).cycles > 10000, !IS_ENABLED(CONFIG_ARCH_POSIX));
	}
}

static K_THREAD_STACK_DEFINE(rival_stack, 768);
static struct k_thread rival;

static void run_three(void *a, void *b, void *c)
{
	for (int i = 0; i < 3; i++) {
		run(NTRU_OP_DECRYPT, work);
	}
}

ZTEST(energy, test_a_thread_that_preempts_pays_for_itself)
{
	const int64_t began = k_uptime_get();

	k_thread_create(&rival, rival_stack, K_THREAD_STACK_SIZEOF(rival_stack), run_three, NULL,
			NULL, NULL, K_PRIO_PREEMPT(0), 0, K_MSEC(WORK_MS / 4));
	run(NTRU_OP_ENCRYPT, work);

	zassert_true(k_uptime_get() - began > 7 * WORK_MS / 2, "it was not preempted");
	zassert_ok(k_thread_join(&rival, K_NO_WAIT));
	assert_worked(NTRU_OP_ENCRYPT, 1);
	assert_worked(NTRU_OP_DECRYPT, 3);
}

ZTEST(energy, test_the_counter_wraps_during_an_operation)
{
	const uint64_t per_ms = timing_freq_get() / 1000;
	uint64_t left_ms;

	while ((left_ms = (UINT32_MAX - counter()) / per_ms) > WORK_MS + k_ticks_to_ms_ceil32(5)) {
		k_msleep((int32_t)(left_ms / 2));
	}
	spin((left_ms - WORK_MS / 2) * USEC_PER_MSEC);

	const uint32_t before = counter();

	run(NTRU_OP_ENCRYPT, work);
	zassert_true(counter() < before, "it did not wrap");
	assert_worked(NTRU_OP_ENCRYPT, 1);
}

static int work_after_a_whole_turn(const struct ntru_ctx *ctx,
				   const struct ntru_operation *operation)
{
	k_sleep(K_SECONDS(1 + BIT64(32) / timing_freq_get()));
	return work(ctx, operation);
}

ZTEST(energy, test_waiting_for_longer_than_the_counter_reaches)
{
	run(NTRU_OP_ENCRYPT, work_after_a_whole_turn);
	assert_worked(NTRU_OP_ENCRYPT, 1);
}

#ifdef CONFIG_ARCH_POSIX /* where being busy for an hour takes no time */
static int work_for_half_a_turn(const struct ntru_ctx *ctx, const struct ntru_operation *operation)
{
	k_busy_wait(BIT(31));
	return 0;
}

ZTEST(energy, test_totals_pass_32_bits)
{
	for (int i = 0; i < 3; i++) {
		run(NTRU_OP_KEYGEN, work_for_half_a_turn);
	}
	zassert_within(total_of(NTRU_OP_KEYGEN).cycles,
		       3 * BIT64(31) * (work_cycles / WORK_MS / USEC_PER_MSEC), 100);
}
#endif

ZTEST(energy, test_an_emulator_is_not_said_to_count_cycles)
{
	zassert_str_equal(ntru_cycle_source(),
			  IS_ENABLED(CONFIG_ARCH_POSIX) ? "simulated ticks" : "instructions");
}
