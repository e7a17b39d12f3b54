/* SPDX-License-Identifier: Apache-2.0 */

#include "unit.h"

#include <ntru/energy.h>

/* Each activity has a current of its own, so that a mix-up shows. */
static const struct ntru_power_model model = {
	.supply_microvolt = 3000000,
	.clock_frequency = 48000000,
	.run_microamp = 13000,
	.send_microamp = 5000,
	.receive_microamp = 4000,
	.link_bytes_per_second = 1000,
	.flash_microamp = 10000,
	.flash_write_ns_per_byte = 25000,
	.flash_erase_us_per_page = 20000,
	.sleep_nanoamp = 1500,
};

TEST(one_second_costs_volts_times_amps)
{
	assert_int_equal(ntru_energy_run(&model, 48000000), 39000000);
	assert_int_equal(ntru_energy_send(&model, 1000), 15000000);
	assert_int_equal(ntru_energy_receive(&model, 1000), 12000000);
	assert_int_equal(ntru_energy_flash_write(&model, 40000), 30000000);
	assert_int_equal(ntru_energy_flash_erase(&model, 50), 30000000);
	assert_int_equal(ntru_energy_sleep(&model, 1000), 4500);
}

TEST(a_missing_figure_gives_zero)
{
	const struct ntru_power_model bare = {.supply_microvolt = 3000000, .send_microamp = 1};

	assert_int_equal(ntru_energy_run(&bare, UINT64_MAX), 0);
	assert_int_equal(ntru_energy_send(&bare, 1000), 0);
	assert_int_equal(ntru_energy_sleep(&bare, 1000), 0);
}

static uint64_t of_any_width(struct prng *prng, uint32_t bits)
{
	const uint64_t high = prng_next(prng);

	return (high << 32 | prng_next(prng)) >> (63 - prng_below(prng, bits));
}

TEST(rounds_and_saturates_like_128_bit_arithmetic)
{
	struct prng prng = {1};
	int saturated = 0;

	for (int i = 0; i < 20000; i++) {
		const struct ntru_power_model any = {
			.supply_microvolt = (uint32_t)of_any_width(&prng, 32),
			.run_microamp = (uint32_t)of_any_width(&prng, 32),
			.clock_frequency = (uint32_t)of_any_width(&prng, 32) | 1,
		};
		const uint64_t cycles = of_any_width(&prng, 64);
		const __uint128_t divisor = (__uint128_t)1000 * any.clock_frequency;
		const __uint128_t exact =
			((__uint128_t)cycles * any.supply_microvolt * any.run_microamp +
			 divisor / 2) /
			divisor;

		saturated += exact > UINT64_MAX;
		assert_int_equal(ntru_energy_run(&any, cycles),
				 exact > UINT64_MAX ? UINT64_MAX : (uint64_t)exact);
	}
	assert_in_range(saturated, 100, 10000);
}

TEST(the_radio_costs_its_time_each_way)
{
	const struct ntru_power_model radio = {.supply_microvolt = 3000000,
					       .radio_send_microamp = 5000,
					       .radio_receive_microamp = 4000};
	const struct ntru_airtime time = {.send_us = 1000, .receive_us = 2000};
	const struct ntru_airtime ages = {UINT64_MAX / 16, UINT64_MAX / 16};

	assert_int_equal(ntru_energy_radio(&radio, &time), 15000 + 24000);
	assert_int_equal(ntru_energy_radio(&radio, &ages), UINT64_MAX);
}

/* The specification gives 328 us for a PDU of 27 bytes and 2120 for 251, with a MIC of 32 us. */
TEST(airtime_follows_the_link_layer)
{
	struct ntru_airtime time = {0};

	ntru_airtime_ble_packet(&time, 20, 27, true);
	assert_int_equal(time.send_us, 328 - 32);
	assert_int_equal(time.receive_us, 150 + 80 + 150);

	time = (struct ntru_airtime){0};
	ntru_airtime_ble_packet(&time, 244, 251, false);
	assert_int_equal(time.send_us, 80);
	assert_int_equal(time.receive_us, 150 + 2120 - 32 + 150);

	/* One byte more takes another PDU. */
	time = (struct ntru_airtime){0};
	ntru_airtime_ble_packet(&time, 245, 251, true);
	assert_int_equal(time.send_us, 2120 - 32 + 88);

	/* The longest advertisement takes 376 us. */
	time = (struct ntru_airtime){0};
	ntru_airtime_ble_advertising(&time, 2, 31);
	ntru_airtime_ble_events(&time, 5);
	assert_int_equal(time.send_us, 2 * 3 * 376 + 5 * 80);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(one_second_costs_volts_times_amps),
		cmocka_unit_test(the_radio_costs_its_time_each_way),
		cmocka_unit_test(airtime_follows_the_link_layer),
		cmocka_unit_test(a_missing_figure_gives_zero),
		cmocka_unit_test(rounds_and_saturates_like_128_bit_arithmetic),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
