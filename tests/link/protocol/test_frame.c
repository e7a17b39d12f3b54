/* SPDX-License-Identifier: Apache-2.0 */

/* Frames: whatever is on the line, it is counted, and the next good frame gets through. */

#include "rig.h"

struct line {
	uint8_t bytes[NTRU_FRAME_SIZE(NTRU_FRAME_MESSAGE_MAX)];
	size_t len;
	size_t room;
};

static struct line line;
static struct ntru_frame_reader reader;
static uint8_t message[NTRU_FRAME_MESSAGE_MAX + 1];

static int put(void *user, uint8_t byte)
{
	struct line *to = user;

	if (to->len >= to->room) {
		assert_int_equal(to->len++, to->room); /* no call follows a failure */
		return -EPIPE;
	}
	to->bytes[to->len++] = byte;
	return 0;
}

static void write_frame(size_t len)
{
	line.len = 0;
	line.room = NTRU_FRAME_SIZE(len);

	const int written = ntru_frame_write(message, len, put, &line);

	assert_int_equal(written, line.len);
}

static void start(size_t size)
{
	if (reader.buffer != NULL) {
		odd_free(reader.buffer);
	}
	memset(&rig.stats, 0, sizeof(rig.stats));
	reader = (struct ntru_frame_reader){
		.buffer = odd_alloc(size), .size = size, .stats = &rig.stats};
}

/* Returns how many frames were found. Each must be the first `expected` bytes of the message. */
static int feed(const uint8_t *bytes, size_t len, size_t expected)
{
	int found = 0;

	for (size_t i = 0; i < len; i++) {
		const int result = ntru_frame_read(&reader, bytes[i]);

		if (result > 0) {
			assert_int_equal(result, expected);
			assert_memory_equal(reader.buffer, message, expected);
			found++;
		} else {
			assert_true(result == 0 || result == -EBADMSG);
		}
	}
	return found;
}

static void round_trip(size_t len)
{
	start(len);
	write_frame(len);
	assert_null(memchr(line.bytes + 1, 0, line.len - 2));
	assert_int_equal(feed(line.bytes, line.len, len), 1);
	assert_all_bytes(&rig.stats, 0, sizeof(rig.stats));
}

TEST(any_content_of_any_length_fits_its_bound_and_comes_back)
{
	struct prng prng = {1};

	for (size_t len = 1; len <= 800; len++) {
		memset(message, 0, len);
		round_trip(len);
		memset(message, 0xff, len);
		round_trip(len);
		prng_fill(&prng, message, len);
		round_trip(len);
	}
	memset(message, 0xff, sizeof(message));
	round_trip(NTRU_FRAME_MESSAGE_MAX);
}

TEST(impossible_frames_are_not_written)
{
	line.len = 0;
	assert_int_equal(ntru_frame_write(message, 0, put, &line), -EMSGSIZE);
	assert_int_equal(ntru_frame_write(message, sizeof(message), put, &line), -EMSGSIZE);
	assert_int_equal(ntru_frame_write(NULL, 1, put, &line), -EINVAL);
	assert_int_equal(line.len, 0);
}

TEST(a_failing_line_ends_the_frame)
{
	write_frame(300);
	for (size_t room = line.len; room-- > 0;) {
		line.len = 0;
		line.room = room;
		assert_int_equal(ntru_frame_write(message, 300, put, &line), -EPIPE);
	}
}

TEST(noise_is_counted_once_for_each_run)
{
	static const uint8_t noise[] = "U-Boot 2024.01\r\n";

	start(50);
	write_frame(50);
	feed((uint8_t[8]){0}, 8, 0);
	feed(noise, sizeof(noise) - 1, 0);
	assert_int_equal(feed(line.bytes, line.len, 50), 1);
	rig_assert_dropped(NTRU_DROP_NOISE);
}

TEST(a_frame_cut_anywhere_is_counted)
{
	prng_fill(&(struct prng){2}, message, 600);
	start(600);
	write_frame(600);
	for (size_t cut = 2; cut < line.len - 1; cut++) {
		assert_int_equal(feed(line.bytes, cut, 0), 0);
		assert_int_equal(feed(line.bytes, line.len, 600), 1);
		rig_assert_dropped(cut < 4 ? NTRU_DROP_NOISE : NTRU_DROP_TRUNCATED);
	}
}

TEST(a_flipped_bit_never_passes)
{
	prng_fill(&(struct prng){3}, message, 300);
	write_frame(300);
	for (size_t bit = 8; bit < 8 * (line.len - 1); bit++) {
		start(300);
		line.bytes[bit / 8] ^= 1U << (bit % 8);
		assert_int_equal(feed(line.bytes, line.len, 0), 0);
		assert_memory_not_equal(&rig.stats, &(struct ntru_link_stats){0},
					sizeof(rig.stats));
		line.bytes[bit / 8] ^= 1U << (bit % 8);
		assert_int_equal(feed(line.bytes, line.len, 300), 1);
	}
}

TEST(damage_and_excess_have_their_own_counts)
{
	memset(message, 'a', 101);
	start(100);
	write_frame(101);
	assert_int_equal(feed(line.bytes, line.len, 0), 0);
	rig_assert_dropped(NTRU_DROP_OVERSIZE);

	write_frame(100);
	line.bytes[50] = 'b';
	assert_int_equal(feed(line.bytes, line.len, 0), 0);
	rig_assert_dropped(NTRU_DROP_CHECKSUM);

	/* A frame that never ends, for longer than any count of its bytes can hold. */
	write_frame(100);
	feed(line.bytes, line.len - 1, 0);
	for (int i = 0; i < 1000; i++) {
		feed(message, 100, 0);
	}
	assert_int_equal(feed(line.bytes, line.len, 100), 1);
	rig_assert_dropped(NTRU_DROP_CHECKSUM);
}

TEST(after_anything_the_next_frame_is_found)
{
	struct prng prng = {4};
	uint8_t junk[400];

	start(200);
	for (int round = 0; round < 5000; round++) {
		const size_t len = 1 + prng_below(&prng, 200);
		const size_t junk_len = prng_below(&prng, sizeof(junk));

		prng_fill(&prng, message, len);
		prng_fill(&prng, junk, junk_len);
		write_frame(len);
		/* The start of a real frame leads the junk deep into the reader. */
		feed(line.bytes, prng_below(&prng, line.len - 5), 0);
		feed(junk, junk_len, 0);
		assert_int_equal(feed(line.bytes, line.len, len), 1);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_content_of_any_length_fits_its_bound_and_comes_back),
		cmocka_unit_test(impossible_frames_are_not_written),
		cmocka_unit_test(a_failing_line_ends_the_frame),
		cmocka_unit_test(noise_is_counted_once_for_each_run),
		cmocka_unit_test(a_frame_cut_anywhere_is_counted),
		cmocka_unit_test(a_flipped_bit_never_passes),
		cmocka_unit_test(damage_and_excess_have_their_own_counts),
		cmocka_unit_test(after_anything_the_next_frame_is_found),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
