/* SPDX-License-Identifier: Apache-2.0 */

/* The node service's readings, from their values through the queue to the gateway's line. */

#include "../../core/queue/nor.h"

#include <stdio.h>

#include "service/node.h"

#define SEND(...)                                                                                  \
	ntru_node_core_send(&node, (const struct ntru_value[]){__VA_ARGS__},                       \
			    sizeof((const struct ntru_value[]){__VA_ARGS__}) /                     \
				    sizeof(struct ntru_value))

static struct nor nor;
static struct ntru_queue queue;
static struct ntru_session_node session;
static struct ntru_transport transport;
static struct ntru_channel channel = {.transport = &transport};
static struct ntru_node node;
static struct ntru_node_host host;
static uint8_t record[NTRU_NODE_RECORD_SIZE];
static int64_t clock_ms;

static struct {
	uint8_t bytes[NTRU_NODE_SHAPES][NTRU_SENML_CBOR_MAX];
	size_t lengths[NTRU_NODE_SHAPES];
	unsigned int saves;
	bool is_broken;
	bool is_unreadable;
} shapes;

static int64_t now(void *user)
{
	(void)user;
	return clock_ms;
}

static int load_shape(void *user, unsigned int entry, uint8_t *shape, size_t size)
{
	(void)user;
	if (entry >= NTRU_NODE_SHAPES) {
		return -ENOENT;
	}
	assert_true(shapes.lengths[entry] <= size);
	if (shapes.is_unreadable) {
		return -EIO;
	}
	memcpy(shape, shapes.bytes[entry], shapes.lengths[entry]);
	return shapes.lengths[entry] == 0 ? -ENOENT : (int)shapes.lengths[entry];
}

static int save_shape(void *user, unsigned int entry, const uint8_t *shape, size_t len)
{
	(void)user;
	if (shapes.is_broken) {
		return -EIO;
	}
	memcpy(shapes.bytes[entry], shape, len);
	shapes.lengths[entry] = len;
	shapes.saves++;
	return 0;
}

static void reset(void)
{
	queue = (struct ntru_queue){.flash = nor.flash, .node = 7, .boot = queue.boot + 1};
	node = (struct ntru_node){.host = &host,
				  .channel = &channel,
				  .record = record,
				  .queue = &queue,
				  .session = &session};
	clock_ms = 0;
	ntru_node_core_init(&node);
}

/* The flash of the sample's Cortex-M0. */
static void start(void)
{
	nor_start(&nor, 2048, 7, 2, 0xff);
	memset(&shapes, 0, sizeof(shapes));
	host = (struct ntru_node_host){.now = now, .load = load_shape, .save = save_shape};
	queue.boot = 0;
	reset();
}

/* Acknowledges the oldest reading, and returns its line from the end of its age; NULL for none. */
static const char *delivered(void)
{
	static char json[NTRU_SENML_JSON_MAX];
	uint32_t id;
	const int len = session.next(session.user, record, NTRU_SENML_CBOR_MAX, &id);

	if (len == -ENODATA) {
		return NULL;
	}
	assert_true(len > 0 && ntru_senml_to_json(7, record, (size_t)len, json, sizeof(json)) > 0);
	assert_int_equal(session.acknowledged(session.user, id), 0);
	return strchr(strstr(json, "\"age\""), '}') + 1;
}

TEST(every_kind_of_value_survives_a_reset)
{
	start();
	assert_int_equal(SEND(NTRU_NUMBER("i", "count", -7), NTRU_NUMBER("f", "/", 0.31F),
			      NTRU_NUMBER("d", NULL, 0.1), NTRU_FIXED("x", "Cel", 2150, -2),
			      NTRU_BOOLEAN("b", 4), NTRU_TEXT("t", "dr\xc3\xbc"),
			      NTRU_TEXT("e", ""), NTRU_BYTES("y", "\0\xff", 2),
			      NTRU_NUMBER("u", NULL, UINT64_MAX)),
			 0);
	reset();
	assert_string_equal(
		delivered(),
		",{\"n\":\"i\",\"u\":\"count\",\"v\":-7},{\"n\":\"f\",\"u\":\"/\",\"v\":0.31},"
		"{\"n\":\"d\",\"v\":0.1},{\"n\":\"x\",\"u\":\"Cel\",\"v\":21.50},"
		"{\"n\":\"b\",\"vb\":true},{\"n\":\"t\",\"vs\":\"dr\\u00fc\"},{\"n\":\"e\",\"vs\":"
		"\"\"},"
		"{\"n\":\"y\",\"vd\":\"AP8\"},{\"n\":\"u\",\"v\":1844674407370955161e1}]");
	assert_null(delivered());
}

TEST(integers_of_every_length_arrive_exactly)
{
	start();
	for (unsigned int bits = 0; bits < 64; bits++) {
		const int64_t high = (int64_t)((UINT64_C(1) << bits) - 1);
		char expected[96];

		assert_int_equal(
			SEND(NTRU_NUMBER("a", NULL, high), NTRU_NUMBER("b", NULL, -high - 1)), 0);
		snprintf(expected, sizeof(expected),
			 ",{\"n\":\"a\",\"v\":%lld},{\"n\":\"b\",\"v\":%lld}]", (long long)high,
			 (long long)(-high - 1));
		assert_string_equal(delivered(), expected);
	}
	assert_int_equal(shapes.saves, 1);
}

TEST(what_cannot_arrive_is_refused_at_once)
{
	char text[NTRU_SENML_CBOR_MAX] = {0};

	start();
	memset(text, 'a', sizeof(text) - 1);
	assert_int_equal(SEND(NTRU_NUMBER("soil moisture", NULL, 1)), -EINVAL);
	assert_int_equal(SEND(NTRU_TEXT("t", NULL)), -EINVAL);
	assert_int_equal(SEND(NTRU_NUMBER(text, NULL, 1)), -EMSGSIZE);
	assert_int_equal(SEND(NTRU_BYTES("t", text, NTRU_READING_DATA_MAX - 2)), -EMSGSIZE);
	assert_int_equal(ntru_node_core_send(&node, NULL, 1), -EINVAL);
	assert_null(delivered());
	assert_int_equal(SEND(NTRU_BYTES("t", text, NTRU_READING_DATA_MAX - 3)), 0);
	assert_int_equal(ntru_node_core_send(&node, NULL, 0), 0);
	assert_non_null(strstr(delivered(), "YWFh"));
	assert_string_equal(delivered(), "]");
}

TEST(names_that_always_change_arrive_and_do_not_wear_the_store)
{
	for (int backlog = 1; backlog <= 50; backlog += 49) {
		char name[24];

		start();
		for (int sent = 0, taken = 0; sent < 100;) {
			snprintf(name, sizeof(name), "probe%d", sent++);
			assert_int_equal(SEND(NTRU_NUMBER(name, "V", 1)), 0);
			while (sent % backlog == 0 && taken < sent) {
				snprintf(name, sizeof(name), "\"probe%d\"", taken++);
				assert_non_null(strstr(delivered(), name));
			}
		}
		assert_in_range(shapes.saves, NTRU_NODE_SHAPES, 2 * NTRU_NODE_SHAPES);
	}
}

TEST(a_store_that_is_broken_or_erased_loses_no_reading)
{
	start();
	shapes.is_broken = true;
	assert_int_equal(SEND(NTRU_NUMBER("a", NULL, 1)), 0);
	shapes.is_broken = false;
	assert_int_equal(SEND(NTRU_NUMBER("b", NULL, 2)), 0);
	assert_int_equal(SEND(NTRU_NUMBER("c", NULL, 3)), 0);
	memset(&shapes, 0, sizeof(shapes));
	reset();
	assert_string_equal(delivered(), ",{\"n\":\"a\",\"v\":1}]");
	assert_null(delivered());
	assert_int_equal(SEND(NTRU_NUMBER("b", NULL, 4)), 0);
	assert_string_equal(delivered(), ",{\"n\":\"b\",\"v\":2}]");
	assert_null(delivered());
	clock_ms += 600000;
	assert_non_null(strstr(delivered(), "{\"n\":\"data\",\"vd\":"));
	assert_string_equal(delivered(), ",{\"n\":\"b\",\"v\":4}]");
}

TEST(a_bad_read_or_a_lost_entry_of_the_store_costs_no_other_name)
{
	uint32_t id;

	start();
	assert_int_equal(SEND(NTRU_NUMBER("a", NULL, 1)), 0);
	assert_non_null(delivered());
	assert_int_equal(SEND(NTRU_NUMBER("b", NULL, 2)), 0);
	shapes.lengths[0] = 0;
	shapes.is_unreadable = true;
	assert_int_equal(session.next(session.user, record, NTRU_SENML_CBOR_MAX, &id), -EIO);
	shapes.is_unreadable = false;
	assert_string_equal(delivered(), ",{\"n\":\"b\",\"v\":2}]");
}

TEST(readings_that_keep_growing_do_not_push_out_the_first)
{
	static const uint8_t bytes[NTRU_READING_DATA_MAX];

	start();
	for (size_t len = 1; len < sizeof(bytes) - 2; len++) {
		assert_int_equal(SEND(NTRU_BYTES("b", bytes, len)), 0);
	}
	assert_string_equal(delivered(), ",{\"n\":\"b\",\"vd\":\"AA\"}]");
}

static size_t convert(void *user, const uint8_t *data, size_t len, struct ntru_value *values)
{
	(void)user;
	values[0] = NTRU_NUMBER("old", NULL, data[len - 1]);
	return 1;
}

TEST(readings_of_earlier_firmware_are_sent_and_its_format_is_kept_during_a_trial)
{
	start();
	queue.data_size = 4;
	assert_int_equal(ntru_queue_push(&queue, "\1\2\3\4", 4, 0), 0);
	assert_int_equal(ntru_queue_push(&queue, "\1\2\3\5", 4, 0), 0);
	reset();

	const uint32_t steps = nor.steps;

	queue.keeps_format = true;
	assert_int_equal(SEND(NTRU_NUMBER("a", NULL, 1), NTRU_NUMBER("b", NULL, 2)), 1);
	assert_int_equal(nor.steps, steps);
	queue.keeps_format = false;
	queue.is_frozen = true;
	assert_int_equal(SEND(NTRU_BOOLEAN("c", true)), 1);
	assert_int_equal(nor.steps, steps);
	queue.is_frozen = false;
	assert_int_equal(SEND(NTRU_NUMBER("a", NULL, 3), NTRU_NUMBER("b", NULL, 4)), 0);
	reset();
	assert_string_equal(delivered(), ",{\"n\":\"data\",\"vd\":\"AQIDBA\"}]");
	host.convert = convert;
	assert_string_equal(delivered(), ",{\"n\":\"old\",\"v\":5}]");
	assert_string_equal(delivered(), ",{\"n\":\"a\",\"v\":1},{\"n\":\"b\",\"v\":2}]");
	assert_string_equal(delivered(), ",{\"n\":\"c\",\"vb\":true}]");
	assert_string_equal(delivered(), ",{\"n\":\"a\",\"v\":3},{\"n\":\"b\",\"v\":4}]");
}

TEST(the_sample_wears_a_page_less_than_10000_times_in_ten_years)
{
	const int64_t readings = 77 * 7 * 4;
	int64_t erases = 0;

	start();
	for (int64_t i = 0; i < readings; i++) {
		assert_int_equal(
			SEND(NTRU_FIXED("temperature", "Cel", -4000 + i * 16500 / readings, -2),
			     NTRU_FIXED("humidity", "%RH", i * 10000 / readings, -2)),
			0);
		if (i % 100 == 0) {
			reset();
		}
	}
	for (size_t page = 0; page < 7; page++) {
		erases += nor.erases[page];
	}
	assert_in_range(erases * 5259600 / readings / 7, 9000, 10000);
}

static size_t annotate(void *user, uint32_t sequence, struct ntru_value *notes)
{
	(void)user;
	notes[0] = NTRU_TEXT("first", "gives way when the pack has no room for both of them");
	notes[1] = NTRU_NUMBER("last", NULL, sequence);
	return 2;
}

TEST(notes_give_way_to_the_reading)
{
	char name[160] = {0};

	start();
	host.annotate = annotate;
	memset(name, 'a', sizeof(name) - 1);
	assert_int_equal(SEND(NTRU_NUMBER("a", NULL, 1)), 0);
	assert_int_equal(SEND(NTRU_NUMBER(name, NULL, 1)), 0);
	assert_non_null(strstr(delivered(), "\"first\""));
	assert_non_null(strstr(delivered(), "aaa\",\"v\":1},{\"n\":\"last\",\"v\":1}]"));
}

TEST(any_bytes_in_the_queue_are_sent_somehow)
{
	start();
	clock_ms = 600000;
	assert_int_equal(SEND(NTRU_NUMBER("a", NULL, 1)), 0);
	assert_non_null(delivered());
	for (int round = 0; round < 3000; round++) {
		uint8_t data[24];

		prng_fill(&nor.prng, data, sizeof(data));
		for (size_t i = 2; i < sizeof(data); i++) {
			data[i] = data[i] > 200 ? 'a' : data[i] % 7;
		}
		data[0] = round % 8 != 0 ? 0xbf : data[0];
		data[1] = 0xff;
		assert_int_equal(
			ntru_queue_push_fitted(&queue, data, round % (sizeof(data) + 1), 0), 0);
		assert_non_null(delivered());
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_kind_of_value_survives_a_reset),
		cmocka_unit_test(integers_of_every_length_arrive_exactly),
		cmocka_unit_test(what_cannot_arrive_is_refused_at_once),
		cmocka_unit_test(names_that_always_change_arrive_and_do_not_wear_the_store),
		cmocka_unit_test(a_bad_read_or_a_lost_entry_of_the_store_costs_no_other_name),
		cmocka_unit_test(readings_that_keep_growing_do_not_push_out_the_first),
		cmocka_unit_test(a_store_that_is_broken_or_erased_loses_no_reading),
		cmocka_unit_test(
			readings_of_earlier_firmware_are_sent_and_its_format_is_kept_during_a_trial),
		cmocka_unit_test(the_sample_wears_a_page_less_than_10000_times_in_ten_years),
		cmocka_unit_test(notes_give_way_to_the_reading),
		cmocka_unit_test(any_bytes_in_the_queue_are_sent_somehow),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
