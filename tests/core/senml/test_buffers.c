/* SPDX-License-Identifier: Apache-2.0 */

/* Memory safety, with buffers of the exact size. test_meaning.py checks what the bytes say. */

#include "unit.h"

#include <ntru/senml.h>

static const struct ntru_value values[] = {
	{.name = "temperature", .unit = "Cel", .number = -320, .exponent = -2},
	{.name = "humidity", .unit = "%RH", .number = 8110, .exponent = -2},
	{.name = "cycles", .number = UINT32_MAX},
	{.name = "energy_estimate", .unit = "J", .number = UINT32_MAX, .exponent = -9},
	{.name = "cost_source", .type = NTRU_VALUE_TEXT_, .data = "instructions", .len = 12},
};

static const struct ntru_senml_reading reading = {
	.boot = UINT32_MAX,
	.sequence = UINT32_MAX,
	.age_ms = UINT32_MAX - 1,
	.values = values,
	.value_count = 5,
};

/* One record with a field of each type: bn, vs, the three floats, a fraction, an extension. */
static const uint8_t varied[] = {
	0x83, 0xa7, 0x21, 0x61, 'b',  0x03, 0x64, 0xf0, 0x9f, 0x8c, 0xa1, 0x05, 0xf9,
	0x00, 0x01, 0x06, 0xfa, 0x41, 0xac, 0x00, 0x00, 0x07, 0xfb, 0x7f, 0xef, 0xff,
	0xff, 0xff, 0xff, 0xff, 0xff, 0x24, 0xc4, 0x82, 0x21, 0x38, 0x63, 0x61, 'x',
	0xf5, 0xa1, 0x08, 0x42, 0xfb, 0xff, 0xbf, 0x04, 0xf4, 0xff,
};

/* Converts a copy that has no byte to spare, and checks what holds for any input. */
static int convert(const uint8_t *cbor, size_t len)
{
	char json[NTRU_SENML_JSON_MAX];
	uint8_t *memory = malloc(len + 1);

	memcpy(memory + 1, cbor, len);

	const int result = ntru_senml_to_json(UINT32_MAX, memory + 1, len, json, sizeof(json));

	free(memory);
	assert_true(result > 0 || result == -EBADMSG);
	assert_int_equal(strlen(json), result < 0 ? 0 : result);
	for (const char *c = json; *c != '\0'; c++) {
		assert_in_range(*c, ' ', '~');
	}
	return result;
}

TEST(encoding_refuses_every_buffer_that_is_too_small)
{
	uint8_t whole[NTRU_SENML_CBOR_MAX];
	const int len = ntru_senml_encode(&reading, whole, sizeof(whole));

	assert_true(len > 0);
	for (int size = 0; size <= len; size++) {
		uint8_t *memory = malloc(size + 1);

		assert_int_equal(ntru_senml_encode(&reading, memory + 1, size),
				 size < len ? -ENOBUFS : len);
		free(memory);
	}
}

TEST(a_line_that_does_not_fit_is_empty)
{
	const int len = convert(varied, sizeof(varied));

	assert_true(len > 0);
	for (int size = 0; size <= len + 1; size++) {
		char *memory = malloc(size + 1);

		assert_int_equal(
			ntru_senml_to_json(UINT32_MAX, varied, sizeof(varied), memory + 1, size),
			size <= len ? -ENOBUFS : len);
		if (size > 0) {
			assert_int_equal(strlen(memory + 1), size <= len ? 0 : len);
		}
		free(memory);
	}
}

TEST(the_densest_pack_fits_the_line)
{
	/* Each empty base name grows into "node-4294967295:". */
	uint8_t pack[2 + 84 * 3] = {0x98, 84};

	for (size_t at = 2; at < sizeof(pack); at += 3) {
		pack[at] = 0xa1;
		pack[at + 1] = 0x21;
		pack[at + 2] = 0x60;
	}
	assert_int_equal(convert(pack, sizeof(pack)), 84 * 26 + 1);

	/* With a bad record, the whole pack is in the line too. */
	pack[sizeof(pack) - 2] = 0x09;
	assert_int_equal(convert(pack, sizeof(pack)), 83 * 26 + 1 + 14 + 339);
}

TEST(every_truncation_is_refused)
{
	for (size_t len = 0; len < sizeof(varied); len++) {
		assert_int_equal(convert(varied, len), -EBADMSG);
	}
}

TEST(damaged_packs_give_a_printable_line_or_none)
{
	struct prng prng = {1};
	unsigned int accepted = 0;

	for (unsigned int round = 0; round < 30000; round++) {
		uint8_t pack[NTRU_SENML_CBOR_MAX];
		size_t len = sizeof(varied);

		memcpy(pack, varied, len);
		if (round % 2 == 0) {
			len = ntru_senml_encode(&reading, pack, sizeof(pack));
		}
		for (unsigned int changes = 1 + round % 3; changes > 0; changes--) {
			pack[prng_below(&prng, len)] = (uint8_t)prng_next(&prng);
		}
		accepted += convert(pack, len - (round % 7 == 0 ? prng_below(&prng, len) : 0)) > 0;
	}
	assert_in_range(accepted, 1000, 25000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(encoding_refuses_every_buffer_that_is_too_small),
		cmocka_unit_test(a_line_that_does_not_fit_is_empty),
		cmocka_unit_test(the_densest_pack_fits_the_line),
		cmocka_unit_test(every_truncation_is_refused),
		cmocka_unit_test(damaged_packs_give_a_printable_line_or_none),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
