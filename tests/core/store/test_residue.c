/* SPDX-License-Identifier: Apache-2.0 */

/* No secret stays in RAM that the store has worked in. */

#include "life.h"

#include "store/log_block.h"
#include "store/log_image.h"

#define DEPTH 8192
#define PIECE 8

static uint8_t secret[1200];
static size_t secret_len;

/* Looks for any piece of the secret below the caller's frame, and clears that stack. */
__attribute__((noinline, no_sanitize_address)) static bool is_on_stack(void)
{
	volatile uint8_t stack[DEPTH];
	volatile uint8_t *below = stack;
	bool is_found = false;

	__asm__("" : "+r"(below));
	for (size_t at = 0; at + PIECE <= DEPTH; at++) {
		for (size_t from = 0; below[at] != 0 && from + PIECE <= secret_len; from++) {
			size_t same = 0;

			while (same < PIECE && below[at + same] == secret[from + same]) {
				same++;
			}
			is_found |= same == PIECE;
		}
	}
	for (size_t at = 0; at < DEPTH; at++) {
		below[at] = 0;
	}
	return is_found;
}

__attribute__((noinline, no_sanitize_address)) static void leave_a_copy(void)
{
	volatile uint8_t copy[256];

	for (size_t i = 0; i < 32; i++) {
		copy[i] = secret[i];
	}
	(void)copy;
}

TEST(no_step_leaves_a_key_on_the_stack)
{
	static struct log_entry entry;
	static struct log_entry copy = {.id = NTRU_KEPT_KEY};
	const struct ntru_log *log = &life.log;

	begin(&stm32h7);
	secret_len = value_of(NTRU_KEPT_KEY, 1, secret);
	leave_a_copy();
	assert_true(is_on_stack());

	assert_int_equal(ntru_entry_open(log, life.key_at - ENTRY_HEAD, log->end, &entry), 0);
	assert_false(is_on_stack());
	assert_int_equal(ntru_entry_read(log, &entry, NULL), 0);
	assert_false(is_on_stack());
	assert_false(ntru_flash_is_blank(&chip.flash, life.key_at, 32));
	assert_false(is_on_stack());
	copy.at = log->end;
	assert_int_equal(ntru_entry_write(log, &copy,
					  &(struct ntru_log_part){.bytes = secret, .len = 56}, 1),
			 0);
	assert_false(is_on_stack());

	provision(1);
	life.log.flash = chip.flash;
	(void)is_on_stack();
	assert_true(ntru_image_check(log) > 0);
	assert_false(is_on_stack());
}

TEST(nor_a_ticket)
{
	static uint8_t loaded[TICKET_SIZE];

	for (int i = 0; i < 2; i++) {
		begin(i == 0 ? &stm32l0 : &stm32u5);
		secret_len = value_of(NTRU_KEPT_RESUMPTION, 1, secret);
		(void)is_on_stack();
		assert_int_equal(ntru_log_save(&life.log, NTRU_KEPT_RESUMPTION, secret, secret_len),
				 0);
		assert_false(is_on_stack());
		assert_int_equal(ntru_log_load(&life.log, NTRU_KEPT_RESUMPTION, loaded, secret_len),
				 secret_len);
		assert_false(is_on_stack());
	}
}

TEST(a_damaged_value_is_not_left_in_the_buffer)
{
	uint8_t found[700] = {0};

	begin(&nrf52);
	chip_decay(&chip, life.key_at + 600, 0);
	assert_int_equal(ntru_log_load(&life.log, NTRU_KEPT_KEY, found, sizeof(found)), -EBADMSG);
	assert_all_bytes(found, 0, sizeof(found));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(no_step_leaves_a_key_on_the_stack),
		cmocka_unit_test(nor_a_ticket),
		cmocka_unit_test(a_damaged_value_is_not_left_in_the_buffer),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
