/* SPDX-License-Identifier: Apache-2.0 */

/* The shell command "ntru". */

#include <errno.h>
#include <string.h>

#include <zephyr/shell/shell.h>

#include <ntru/zephyr.h>

#include "os/selftest/selftest.h"

#define HAS_ALL_OPERATIONS                                                                         \
	(IS_ENABLED(CONFIG_NTRU_KEYGEN) && IS_ENABLED(CONFIG_NTRU_ENCRYPT) &&                      \
	 IS_ENABLED(CONFIG_NTRU_DECRYPT))

#define DIGITS sizeof("18446744073709551615")

static const char *const op_names[NTRU_OPS] = {
	[NTRU_OP_KEYGEN] = "keygen",
	[NTRU_OP_ENCRYPT] = "encrypt",
	[NTRU_OP_DECRYPT] = "decrypt",
};

/* The smaller of Zephyr's formatters cannot print 64 bits. */
static const char *decimal(uint64_t value, char text[DIGITS])
{
	char *digit = &text[DIGITS - 1];

	*digit = '\0';
	do {
		*--digit = (char)('0' + value % 10);
		value /= 10;
	} while (value != 0);
	return digit;
}

static void print_head(const struct shell *sh, const char *first)
{
	shell_print(sh, "%-10s %10s %16s %13s", "operation", first, ntru_cycle_source(),
		    "uJ, estimate");
}

static void print_row(const struct shell *sh, enum ntru_op op, const char *first, uint64_t cycles,
		      uint64_t microjoules)
{
	char text[2][DIGITS];

	shell_print(sh, "%-10s %10s %16s %13s", op_names[op], first, decimal(cycles, text[0]),
		    ntru_board_power_model() == NULL ? "-" : decimal(microjoules, text[1]));
}

static void print_sources(const struct shell *sh)
{
	shell_print(sh, "Counts are from the board's counter, which here counts %s.",
		    ntru_cycle_source());
#if DT_HAS_CHOSEN(ntru_power_model)
	const struct ntru_power_model *model = ntru_board_power_model();

	shell_print(sh, "Energy is an estimate, for %u uA at %u mV and %u kHz (%s).",
		    model->run_microamp, model->supply_microvolt / 1000,
		    model->clock_frequency / 1000,
		    DT_PROP(DT_CHOSEN(ntru_power_model), run_source));
#else
	shell_print(sh, "For energy, choose an ntru,power-model in the devicetree.");
#endif
}

static int energy(const struct shell *sh, size_t argc, char **argv)
{
	if (argc > 1) {
		if (strcmp(argv[1], "reset") != 0) {
			shell_error(sh, "usage: ntru energy [reset]");
			return -EINVAL;
		}
		ntru_energy_reset();
	}
	print_head(sh, "count");
	for (enum ntru_op op = 0; op < NTRU_OPS; op++) {
		struct ntru_energy_total total;
		char count[DIGITS];
		const int err = ntru_energy_get(op, &total);

		if (err != 0) {
			return err;
		}
		print_row(sh, op, decimal(total.count, count), total.cycles, total.microjoules);
	}
	print_sources(sh);
	return 0;
}

/* Tells the user if bench or selftest cannot run as asked. */
static int check_request(const struct shell *sh, size_t argc, char **argv)
{
	if (!HAS_ALL_OPERATIONS) {
		shell_error(sh, "This needs CONFIG_NTRU_KEYGEN, _ENCRYPT and _DECRYPT.");
		return -ENOTSUP;
	}
	if (argc > 1 && ntru_set_by_name(argv[1]) == NULL) {
		shell_error(sh, "No linked set is called %s. These are:", argv[1]);
		for (size_t i = 0; ntru_set_at(i) != NULL; i++) {
			shell_print(sh, "  %s", ntru_set_info(ntru_set_at(i))->name);
		}
		return -EINVAL;
	}
	return 0;
}

static void print_costs(const struct shell *sh, const char *set, const uint64_t cycles[NTRU_OPS])
{
	const struct ntru_power_model *model = ntru_board_power_model();

	for (enum ntru_op op = 0; op < NTRU_OPS; op++) {
		const uint64_t nanojoules = model == NULL ? 0 : ntru_energy_run(model, cycles[op]);

		print_row(sh, op, set, cycles[op], DIV_ROUND_CLOSEST(nanojoules, 1000));
	}
}

/* Runs the set that is named, or else every linked one. A wrong answer is never timed. */
static int run_sets(const struct shell *sh, size_t argc, char **argv, bool timed)
{
	int err = check_request(sh, argc, argv);

	if (!HAS_ALL_OPERATIONS || err != 0) {
		return err;
	}
	if (timed) {
		print_head(sh, "set");
	}
	for (size_t i = 0; ntru_set_at(i) != NULL; i++) {
		const struct ntru_set *set = ntru_set_at(i);
		const char *name = ntru_set_info(set)->name;
		uint64_t cycles[NTRU_OPS];

		if (argc > 1 && set != ntru_set_by_name(argv[1])) {
			continue;
		}

		const char *failed = ntru_selftest(set, cycles);

		if (failed != NULL) {
			shell_error(sh, "%s: FAILED at %s", name, failed);
			err = -EIO;
		} else if (timed) {
			print_costs(sh, name, cycles);
		} else {
			shell_print(sh, "%s: passed", name);
		}
	}
	if (timed) {
		print_sources(sh);
	}
	return err;
}

static int bench(const struct shell *sh, size_t argc, char **argv)
{
	return run_sets(sh, argc, argv, true);
}

static int selftest(const struct shell *sh, size_t argc, char **argv)
{
	return run_sets(sh, argc, argv, false);
}

SHELL_SUBCMD_SET_CREATE(ntru_commands, (ntru));
SHELL_SUBCMD_ADD((ntru), bench, NULL, "Time each operation: bench [SET]", bench, 1, 1);
SHELL_SUBCMD_ADD((ntru), energy, NULL, "Show the totals so far: energy [reset]", energy, 1, 1);
SHELL_SUBCMD_ADD((ntru), selftest, NULL, "Check known answers: selftest [SET]", selftest, 1, 1);

SHELL_CMD_REGISTER(ntru, &ntru_commands, "NTRU post-quantum encryption", NULL);
