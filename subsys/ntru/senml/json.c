/* SPDX-License-Identifier: Apache-2.0 */

/* The pack comes from an enrolled node, which may still be broken or in the wrong hands. */

#include <ntru/senml.h>

#include <errno.h>
#include <limits.h>
#include <string.h>

#include "senml/decimal.h"
#include "senml/items.h"
#include "senml/labels.h"

#define VERSION                      10    /* of SenML */
#define VERSION_WITH_SECONDARY_UNITS 26    /* RFC 9100 */
#define KPN_BASE_SUM                 (-16) /* what KPN's and MicroPython's libraries write for -6 */
#define EXPONENT_MAX                 280 /* so that any decimal fraction is within the range of a double */
#define INPUT_MAX                    (INT_MAX / 16) /* so that the length of any line fits the result */
#define CBOR_FALSE                   0xf4
#define CBOR_TRUE                    0xf5
#define FLOAT16                      0xf9
#define FLOAT64                      0xfb
#define INDEX(label)                 ((label)-SENML_BASE_SUM)
#define FLAG(label)                  (UINT32_C(1) << INDEX(label))
#define LABEL_COUNT                  (INDEX(SENML_DATA_VALUE) + 1)
#define VALUE_FLAGS                                                                                \
	(FLAG(SENML_VALUE) | FLAG(SENML_STRING_VALUE) | FLAG(SENML_BOOLEAN_VALUE) |                \
	 FLAG(SENML_DATA_VALUE))
#define KNOWN_FLAGS (FLAG(EXTENSION) - 1)
#define BASE_FLAGS  (FLAG(SENML_NAME) - 1)
/* Fields that SenML does not define: one to pass over, and two that change a record's meaning. */
#define EXTENSION    (SENML_DATA_VALUE + 1)
#define UNKNOWN      (SENML_DATA_VALUE + 2)
#define UNKNOWN_BASE (SENML_DATA_VALUE + 3)

static const char labels[LABEL_COUNT][5] = {
	"bs", "bv", "bu", "bt", "bn", "bver", "n", "u", "v", "vs", "vb", "s", "t", "ut", "vd",
};

/* Counts what does not fit, so that only the end needs to check. */
struct line {
	char *text;
	size_t size;
	size_t len;
	uint32_t node;
};

static void put_char(struct line *line, char c)
{
	if (line->len < line->size) {
		line->text[line->len] = c;
	}
	line->len++;
}

static void put(struct line *line, const char *text)
{
	while (*text != '\0') {
		put_char(line, *text++);
	}
}

static void put_decimal(struct line *line, const struct decimal *number)
{
	char text[DECIMAL_TEXT_SIZE];

	decimal_format(number, text);
	put(line, text);
}

static void put_escape(struct line *line, uint32_t unit)
{
	put(line, "\\u");
	for (int shift = 12; shift >= 0; shift -= 4) {
		put_char(line, "0123456789abcdef"[(unit >> shift) & 15]);
	}
}

/* Takes one character off `text`. Overlong forms and surrogates are not UTF-8. */
static bool next_character(struct zcbor_string *text, uint32_t *character)
{
	static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
	const uint8_t lead = text->value[0];
	const size_t extra = (size_t)(lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
	uint32_t code = extra == 0 ? lead : lead & (0x3fU >> extra);

	if ((lead & 0xc0) == 0x80 || lead > 0xf4 || extra >= text->len) {
		return false;
	}
	for (size_t i = 1; i <= extra; i++) {
		if ((text->value[i] & 0xc0) != 0x80) {
			return false;
		}
		code = code << 6 | (text->value[i] & 0x3fU);
	}
	text->value += extra + 1;
	text->len -= extra + 1;
	*character = code;
	return code >= least[extra] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
}

/* An item is well-formed, so all that follows the head of a string is its bytes. */
static bool read_string(struct zcbor_string item, zcbor_major_type_t type,
			struct zcbor_string *bytes)
{
	struct senml_head head;

	*bytes = item;
	return senml_take_head(bytes, &head) && head.type == type && !head.indefinite;
}

static bool copy_text(struct zcbor_string item, struct line *line)
{
	struct zcbor_string text;

	if (!read_string(item, ZCBOR_MAJOR_TYPE_TSTR, &text)) {
		return false;
	}
	put_char(line, '"');
	while (text.len > 0) {
		uint32_t c = 0;

		if (!next_character(&text, &c)) {
			return false;
		}
		if (c > 0xffff) {
			put_escape(line, 0xd800 + ((c - 0x10000) >> 10));
			put_escape(line, 0xdc00 + (c & 0x3ff));
		} else if (c < ' ' || c > '~' || c == '"' || c == '\\') {
			put_escape(line, c);
		} else {
			put_char(line, (char)c);
		}
	}
	put_char(line, '"');
	return true;
}

/* The colon ends the id, so that no name of node 1 is also a name of node 12. */
static void put_node(struct line *line)
{
	put(line, "node-");
	put_decimal(line, &(struct decimal){.magnitude = line->node});
	put_char(line, ':');
}

static bool copy_name(struct zcbor_string item, struct line *line, bool base)
{
	struct zcbor_string name;

	if (!read_string(item, ZCBOR_MAJOR_TYPE_TSTR, &name)) {
		return false;
	}
	put_char(line, '"');
	if (base) {
		put_node(line);
	}
	for (size_t i = 0; i < name.len; i++) {
		if (!senml_name_character(name.value[i])) {
			return false;
		}
		put_char(line, (char)name.value[i]);
	}
	put_char(line, '"');
	return true;
}

/* As base64url with no padding. */
static void put_data(struct line *line, struct zcbor_string data)
{
	static const char alphabet[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
	uint32_t bits = 0;
	unsigned int held = 0;

	put_char(line, '"');
	for (size_t i = 0; i < data.len; i++) {
		bits = bits << 8 | data.value[i];
		for (held += 8; held >= 6; held -= 6) {
			put_char(line, alphabet[(bits >> (held - 6)) & 63]);
		}
	}
	if (held > 0) {
		put_char(line, alphabet[(bits << (6 - held)) & 63]);
	}
	put_char(line, '"');
}

static bool copy_data(struct zcbor_string item, struct line *line)
{
	struct zcbor_string data;

	if (!read_string(item, ZCBOR_MAJOR_TYPE_BSTR, &data)) {
		return false;
	}
	put_data(line, data);
	return true;
}

/* From -2^63 to 2^64 - 1. */
static bool read_integer(struct zcbor_string item, struct decimal *number)
{
	struct senml_head head;

	if (!senml_take_head(&item, &head)) {
		return false;
	}
	number->negative = head.type == ZCBOR_MAJOR_TYPE_NINT;
	number->magnitude = head.argument + number->negative;
	return number->negative ? head.argument <= INT64_MAX : head.type == ZCBOR_MAJOR_TYPE_PINT;
}

static bool read_within(struct zcbor_string item, int limit, int *value)
{
	struct decimal number = {0};

	if (!read_integer(item, &number) || number.magnitude > (uint64_t)limit) {
		return false;
	}
	*value = number.negative ? -(int)number.magnitude : (int)number.magnitude;
	return true;
}

static bool read_fraction(struct zcbor_string array, struct decimal *number)
{
	struct zcbor_string inside;
	struct zcbor_string item;
	int exponent = 0;

	if (!senml_enter(array, ZCBOR_MAJOR_TYPE_LIST, &inside) || !senml_next(&inside, &item) ||
	    !read_within(item, EXPONENT_MAX, &exponent)) {
		return false;
	}
	number->exponent = (int16_t)exponent;
	return senml_next(&inside, &item) && read_integer(item, number) &&
	       !senml_next(&inside, &item);
}

static bool read_number(struct zcbor_string item, struct decimal *number)
{
	struct zcbor_string rest = item;
	struct senml_head head;

	*number = (struct decimal){0};
	if (!senml_take_head(&rest, &head)) {
		return false;
	}
	/* A float is read as bits, to keep out of the FPU. */
	if (item.value[0] >= FLOAT16 && item.value[0] <= FLOAT64) {
		return decimal_from_float(number, head.argument, 2U << (item.value[0] - FLOAT16));
	}
	if (head.type == ZCBOR_MAJOR_TYPE_TAG) {
		return head.argument == SENML_DECIMAL_FRACTION && read_fraction(rest, number);
	}
	return read_integer(item, number);
}

static bool copy_value(struct zcbor_string item, struct line *line, int label)
{
	struct decimal number = {0};
	bool valid = false;

	switch (label) {
	case SENML_BASE_NAME:
	case SENML_NAME:
		return copy_name(item, line, label == SENML_BASE_NAME);
	case SENML_BASE_UNIT:
	case SENML_UNIT:
	case SENML_STRING_VALUE:
		return copy_text(item, line);
	case SENML_DATA_VALUE:
		return copy_data(item, line);
	case SENML_BOOLEAN_VALUE:
		put(line, item.value[0] == CBOR_TRUE ? "true" : "false");
		return item.value[0] == CBOR_TRUE || item.value[0] == CBOR_FALSE;
	case SENML_BASE_VERSION:
		valid = read_integer(item, &number) && !number.negative && number.magnitude != 0 &&
			(number.magnitude <= VERSION ||
			 number.magnitude == VERSION_WITH_SECONDARY_UNITS);
		break;
	default:
		valid = read_number(item, &number);
		break;
	}
	if (valid) {
		put_decimal(line, &number);
	}
	return valid;
}

/*
 * RFC 8428, section 4.4: a field that we do not know is ignored, unless its name ends in an
 * underscore. Some encoders use the labels of JSON in CBOR too.
 */
static int text_label(struct zcbor_string text)
{
	for (int label = SENML_BASE_SUM; label <= SENML_DATA_VALUE; label++) {
		const char *known = labels[INDEX(label)];

		if (text.len == strlen(known) && memcmp(text.value, known, text.len) == 0) {
			return label;
		}
	}
	if (text.len == 0 || text.value[text.len - 1] != '_') {
		return EXTENSION;
	}
	return text.value[0] == 'b' ? UNKNOWN_BASE : UNKNOWN;
}

static int read_label(struct zcbor_string item)
{
	struct zcbor_string text;
	struct decimal number = {0};

	if (read_string(item, ZCBOR_MAJOR_TYPE_TSTR, &text)) {
		return text_label(text);
	}
	if (!read_integer(item, &number)) {
		return UNKNOWN;
	}
	if (!number.negative) {
		return number.magnitude > SENML_DATA_VALUE ? UNKNOWN : (int)number.magnitude;
	}
	if (number.magnitude == -KPN_BASE_SUM) {
		return SENML_BASE_SUM;
	}
	return number.magnitude > -SENML_BASE_SUM ? UNKNOWN_BASE : -(int)number.magnitude;
}

/* The flags of a record's fields, and of those that cannot be read or come twice. */
struct fields {
	uint32_t seen;
	uint32_t bad;
};

/* Copies the fields that are `wanted`. It must be known that those are not bad, to use the line. */
static struct fields copy_fields(struct zcbor_string record, struct line *line, uint32_t wanted)
{
	struct fields fields = {0};
	struct zcbor_string inside;
	struct zcbor_string key;
	struct zcbor_string value;

	if (!senml_enter(record, ZCBOR_MAJOR_TYPE_MAP, &inside)) {
		return (struct fields){FLAG(UNKNOWN), FLAG(UNKNOWN)};
	}
	while (senml_next(&inside, &key) && senml_next(&inside, &value)) {
		const int label = read_label(key);
		const uint32_t flag = FLAG(label);

		if (label > EXTENSION) {
			fields.bad |= flag;
		} else if (label < EXTENSION && (wanted & flag) != 0) {
			put(line, (fields.seen & wanted & KNOWN_FLAGS) != 0 ? ",\"" : "\"");
			put(line, labels[INDEX(label)]);
			put(line, "\":");
			if (!copy_value(value, line, label) || (fields.seen & flag) != 0) {
				fields.bad |= flag;
			}
		}
		fields.seen |= flag;
	}
	return fields;
}

/* Whether a record means what its fields say, while the base fields `spoiled` are unreadable. */
static bool is_sound(struct fields fields, uint32_t spoiled)
{
	const uint32_t values = fields.seen & VALUE_FLAGS;

	if ((fields.seen & FLAG(SENML_UNIT)) != 0) {
		spoiled &= ~FLAG(SENML_BASE_UNIT);
	}
	if ((values & ~FLAG(SENML_VALUE)) != 0 && (fields.seen & FLAG(SENML_SUM)) == 0) {
		spoiled &= ~(FLAG(SENML_BASE_VALUE) | FLAG(SENML_BASE_SUM));
	}
	/* An extension, such as LwM2M's "vlo", may be all the value that a record has. */
	if ((fields.seen & (VALUE_FLAGS | FLAG(SENML_SUM) | FLAG(EXTENSION))) == FLAG(EXTENSION)) {
		return false;
	}
	return (fields.bad & ~BASE_FLAGS) == 0 && spoiled == 0 && (values & (values - 1)) == 0;
}

static void put_base_name(struct line *line)
{
	put(line, "\"bn\":\"");
	put_node(line);
	put(line, "\",");
}

static bool copy_pack(struct zcbor_string cbor, struct line *line)
{
	struct zcbor_string inside;
	struct zcbor_string record;
	uint32_t spoiled = 0;
	bool some = false;
	bool all = true;

	if (!senml_is_item(cbor) || !senml_enter(cbor, ZCBOR_MAJOR_TYPE_LIST, &inside)) {
		return false;
	}
	while (senml_next(&inside, &record)) {
		struct line nowhere = {0};
		const struct fields fields = copy_fields(record, &nowhere, KNOWN_FLAGS);

		if ((fields.bad & FLAG(SENML_BASE_VERSION)) != 0) {
			return false;
		}
		spoiled =
			(spoiled & ~fields.seen) | (fields.bad & (BASE_FLAGS | FLAG(UNKNOWN_BASE)));

		/* The base fields of a record that is left out still hold for those after it. */
		const bool sound = is_sound(fields, spoiled);
		const uint32_t kept =
			fields.seen & ~fields.bad & (sound ? KNOWN_FLAGS : BASE_FLAGS);

		all = all && sound && fields.bad == 0;
		if (kept == 0) {
			continue;
		}
		some = some || sound;

		const bool first = line->len == 0;

		put(line, first ? "[{" : "},{");
		if (first && (kept & FLAG(SENML_BASE_NAME)) == 0) {
			put_base_name(line);
		}
		copy_fields(record, line, kept);
	}
	if (!all) {
		put(line, ",\"original\":");
		put_data(line, cbor);
	}
	put(line, "}]");
	return some;
}

static int finish(const struct line *line, bool valid)
{
	int result = valid ? (int)line->len : -EBADMSG;

	if (valid && line->len >= line->size) {
		result = -ENOBUFS;
	}
	if (line->size > 0) {
		line->text[result < 0 ? 0 : result] = '\0';
	}
	return result;
}

int ntru_senml_to_json(uint32_t node, const uint8_t *cbor, size_t cbor_len, char *json,
		       size_t json_size)
{
	struct line line = {.text = json, .size = json_size, .node = node};

	return finish(&line, cbor_len < INPUT_MAX &&
				     copy_pack((struct zcbor_string){cbor, cbor_len}, &line));
}

int ntru_senml_wrap_payload(uint32_t node, const uint8_t *payload, size_t len, char *json,
			    size_t json_size)
{
	struct line line = {.text = json, .size = len < INPUT_MAX ? json_size : 0, .node = node};

	put(&line, "[{");
	put_base_name(&line);
	put(&line, "\"payload\":");
	put_data(&line, (struct zcbor_string){payload, len});
	put(&line, "}]");
	return finish(&line, true);
}
