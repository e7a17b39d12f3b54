/* SPDX-License-Identifier: Apache-2.0 */

#include <string.h>

#include <zephyr/shell/shell_dummy.h>
#include <zephyr/ztest.h>

#include <ntru/zephyr.h>

/* The linker sends the self-test's calls here, so that they can go wrong and take a known time. */
static enum {
	NONE,
	WRONG_CIPHERTEXT,
	WRONG_MESSAGE,
	ACCEPTS_ANYTHING
} fault;

/* NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__(ntru_encrypt) __real_ntru_encrypt;
__typeof__(ntru_decrypt) __real_ntru_decrypt;

int __wrap_ntru_encrypt(const struct ntru_ctx *ctx, const struct ntru_public_key *key,
			const uint8_t *in, size_t in_len, uint8_t *out, size_t out_size)
{
	const int len = __real_ntru_encrypt(ctx, key, in, in_len, out, out_size);

	k_busy_wait(10 * USEC_PER_MSEC);
	out[100] ^= fault == WRONG_CIPHERTEXT;
	return len;
}

int __wrap_ntru_decrypt(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
			const uint8_t *in, size_t in_len, uint8_t *out, size_t out_size)
{
	const int len = __real_ntru_decrypt(ctx, key, in, in_len, out, out_size);

	out[31] ^= fault == WRONG_MESSAGE;
	return fault == ACCEPTS_ANYTHING ? 32 : len;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static char output[CONFIG_SHELL_BACKEND_DUMMY_BUF_SIZE];

/* Leaves what the command printed in `output`, with each run of spaces as one. */
static int type(const char *command)
{
	const struct shell *sh = shell_backend_dummy_get_ptr();
	size_t size;
	size_t len = 0;

	shell_backend_dummy_clear_output(sh);

	const int err = shell_execute_cmd(sh, command);

	for (const char *c = shell_backend_dummy_get_output(sh, &size); *c != '\0'; c++) {
		if (c[0] != ' ' || c[1] != ' ') {
			output[len++] = *c;
		}
	}
	output[len] = '\0';
	return err;
}

#define assert_printed(text) zassert_not_null(strstr(output, text), "%s", output)

static void fresh(void *fixture)
{
	zassert_true(WAIT_FOR(shell_ready(shell_backend_dummy_get_ptr()), 100000, k_msleep(1)));
	fault = NONE;
	ntru_energy_reset();
}

ZTEST_SUITE(commands, NULL, NULL, fresh, NULL, NULL);

ZTEST(commands, test_selftest_runs_every_linked_set_or_the_named_one)
{
	zassert_ok(type("ntru selftest"));
	assert_printed("ees401ep1: passed");
	assert_printed("ees443ep1: passed");

	zassert_ok(type("ntru selftest EES443EP1"));
	assert_printed("ees443ep1: passed");
	zassert_is_null(strstr(output, "ees401ep1"));
}

ZTEST(commands, test_selftest_finds_faults)
{
	fault = WRONG_CIPHERTEXT;
	zassert_equal(type("ntru selftest"), -EIO);
	assert_printed("ees443ep1: FAILED at encryption");
	fault = WRONG_MESSAGE;
	zassert_equal(type("ntru selftest"), -EIO);
	assert_printed("FAILED at decryption");
	fault = ACCEPTS_ANYTHING;
	zassert_equal(type("ntru bench"), -EIO);
	assert_printed("FAILED at refusing an altered ciphertext");
	zassert_is_null(strstr(output, "keygen"));
}

ZTEST(commands, test_bench_gives_figures_and_their_sources)
{
	zassert_ok(type("ntru bench"));
	assert_printed("simulated ticks");
	if (ntru_board_power_model() == NULL) {
		assert_printed("encrypt ees443ep1 10000 -");
		assert_printed("choose an ntru,power-model");
	} else {
		/* 10 ms at 8 MHz, 2.5 mA and 1.8 V. */
		assert_printed("encrypt ees443ep1 80000 45\r");
		assert_printed("an estimate, for 2500 uA at 1800 mV and 8000 kHz (made up)");
	}
}

ZTEST(commands, test_energy_shows_and_resets_the_totals)
{
	zassert_ok(type("ntru selftest"));
	zassert_ok(type("ntru energy"));
	assert_printed("keygen 2 ");
	assert_printed("encrypt 2 ");
	assert_printed("decrypt 4 ");
	zassert_ok(type("ntru energy reset"));
	assert_printed("decrypt 0 0 ");
}

ZTEST(commands, test_mistakes)
{
	zassert_equal(type("ntru bench ees%s743"), -EINVAL);
	assert_printed("No linked set is called ees%s743");
	assert_printed("ees443ep1");
	zassert_equal(type("ntru energy clear"), -EINVAL);
	assert_printed("usage: ntru energy [reset]");
}
