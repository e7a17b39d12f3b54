/* SPDX-License-Identifier: Apache-2.0 */

/* SenML from CBOR to JSON, and its numbers against the C library's. */

#include "../fuzz.h"

#include <math.h>
#include <stdio.h>

#include <ntru/senml.h>

#define DIGITS "0123456789"
#define NAME   "-./:_" DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

static bool eat(const char **at, const char *text)
{
	const bool found = strncmp(*at, text, strlen(text)) == 0;

	*at += found ? strlen(text) : 0;
	return found;
}

static size_t eat_all(const char **at, const char *characters)
{
	const size_t count = strspn(*at, characters);

	*at += count;
	return count;
}

static void check_string(const char **at)
{
	while (!eat(at, "\"")) {
		if (eat(at, "\\u")) {
			assert_true(strspn(*at, DIGITS "abcdef") >= 4);
		}
		assert_true(**at >= ' ' && **at <= '~' && **at != '\\');
		++*at;
	}
}

static void check_number(const char **at)
{
	assert_true(isfinite(strtod(*at, NULL)));
	eat(at, "-");
	assert_true(eat(at, "0") || eat_all(at, DIGITS) > 0);
	assert_true(!eat(at, ".") || eat_all(at, DIGITS) > 0);
	if (eat(at, "e")) {
		eat(at, "-");
		assert_true(eat_all(at, DIGITS) > 0);
	}
}

/* Returns whether the record has a base name. */
static bool check_record(const char **at, const char *prefix)
{
	bool has_base = false;

	assert_true(eat(at, "{"));
	do {
		const bool base = eat(at, "\"bn\":\"");

		if (base || eat(at, "\"n\":\"")) {
			assert_true(!base || (!has_base && eat(at, prefix)));
			has_base |= base;
			eat_all(at, NAME);
			assert_true(eat(at, "\""));
			continue;
		}
		assert_true(eat(at, "\"original\":") || eat(at, "\"payload\":") ||
			    (eat(at, "\"") && eat_all(at, "bdersutv") > 0 && eat(at, "\":")));
		if (eat(at, "\"")) {
			check_string(at);
		} else if (!eat(at, "true") && !eat(at, "false")) {
			check_number(at);
		}
	} while (eat(at, ","));
	assert_true(eat(at, "}"));
	return has_base;
}

/* The line is JSON in printable ASCII, and names nothing outside its node. */
static void check_line(const char *at, uint32_t node)
{
	char prefix[24];

	snprintf(prefix, sizeof(prefix), "node-%u:", node);
	assert_true(eat(&at, "[") && check_record(&at, prefix));
	while (eat(&at, ",")) {
		check_record(&at, prefix);
	}
	assert_string_equal(at, "]");
}

static void pack(struct input *in)
{
	const uint32_t node = take32(in);
	const uint8_t *cbor = exact_copy(in->bytes, in->len);
	const size_t size = NTRU_SENML_JSON_SIZE(in->len);
	char *json = (char *)exact(size);
	const int len = ntru_senml_to_json(node, cbor, in->len, json, size);

	if (len < 0) {
		assert_int_equal(len, -EBADMSG);
		assert_string_equal(json, "");
		assert_true(ntru_senml_wrap_payload(node, cbor, in->len, json, size) > 0);
		check_line(json, node);
		return;
	}
	assert_int_equal(strlen(json), len);
	check_line(json, node);
	json = (char *)exact(len);
	assert_int_equal(ntru_senml_to_json(node, cbor, in->len, json, len), -ENOBUFS);
	assert_string_equal(json, "");
}

/* Returns the text of a pack's last value, or NULL if the pack is refused. */
static const char *last_value(const uint8_t *cbor, size_t len)
{
	static char json[NTRU_SENML_JSON_MAX];

	if (ntru_senml_to_json(7, cbor, len, json, sizeof(json)) < 0) {
		return NULL;
	}
	check_line(json, 7);
	return strrchr(json, ':') + 1;
}

/* A number means in the line what it meant to the node. */
static void number(struct input *in)
{
	const uint64_t high = take32(in);
	const uint64_t bits = high << 32 | take32(in);
	const struct ntru_value value = NTRU_FIXED("x", NULL, (int64_t)bits, (int8_t)take8(in));
	const struct ntru_senml_reading reading = {.values = &value, .value_count = 1};
	uint8_t cbor[NTRU_SENML_CBOR_MAX];
	char decimal[32];
	int len = ntru_senml_encode(&reading, cbor, sizeof(cbor));
	const char *text = last_value(cbor, len);

	snprintf(decimal, sizeof(decimal), "%llde%d", (long long)value.number, value.exponent);
	assert_true(text != NULL && strtold(text, NULL) == strtold(decimal, NULL));
	assert_int_equal(ntru_senml_encode(&reading, exact(len - 1), len - 1), -ENOBUFS);

	const union {
		uint64_t bits;
		double value;
	} wide = {bits};
	const union {
		uint32_t bits;
		float value;
	} narrow = {(uint32_t)high};

	/* [{v: a double}], and then with its first half as a single. */
	memcpy(cbor, "\x81\xa1\x02\xfb", 5);
	for (size_t i = 0; i < 8; i++) {
		cbor[4 + i] = (uint8_t)(bits >> (56 - 8 * i));
	}
	text = last_value(cbor, 12);
	assert_true(text != NULL ? strtod(text, NULL) == wide.value : !isfinite(wide.value));
	cbor[3] = 0xfa;
	text = last_value(cbor, 8);
	assert_true(text != NULL ? strtof(text, NULL) == narrow.value : !isfinite(narrow.value));
}

static void pack_seeds(void)
{
	const struct ntru_value values[] = {
		NTRU_FIXED("temperature", "Cel", 215, -1),
		NTRU_NUMBER("t", "\xc2\xb0\xf0\x9f\x8c\xa1\"", -3),
		NTRU_TEXT("cost_source", "model"),
	};
	const struct ntru_senml_reading reading = {1, 2, 3, values, COUNT_OF(values)};
	uint8_t cbor[NTRU_SENML_CBOR_MAX];
	const int len = ntru_senml_encode(&reading, cbor, sizeof(cbor));

	assert_true(len > 0);
	SEED(cbor, len, 0, 0, 0, 7);
	/* What our encoder never writes: [_ {bn: "a", bver: 10, "x": 1.0, vd: h'0102'}, {_ vb:
	 * true}] */
	SEED("", 0, 0xff, 0xff, 0xff, 0xff, 0x9f, 0xa4, 0x21, 0x61, 'a', 0x20, 10, 0x61, 'x', 0xf9,
	     0x3c, 0, 8, 0x42, 1, 2, 0xbf, 4, 0xf5, 0xff, 0xff);
}

static void number_seeds(void)
{
	SEED("", 0, 0x40, 0x35, 0x80, 0, 0, 0, 0, 1, 0xfd);
}

TARGET(pack_seeds, pack)
TARGET(number_seeds, number)
