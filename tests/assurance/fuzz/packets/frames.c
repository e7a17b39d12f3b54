/* SPDX-License-Identifier: Apache-2.0 */

/* The frame reader, against a plain decoder that sees each frame whole. */

#include "../fuzz.h"

#include <ntru/link.h>

#include "base/bytes.h"
#include "store/crc32.h"

#define HEAD      4
#define LINE_SIZE 8192

struct line {
	uint8_t bytes[LINE_SIZE];
	size_t len;
};

static int put(void *user, uint8_t byte)
{
	struct line *line = user;

	assert_true(line->len < LINE_SIZE);
	line->bytes[line->len++] = byte;
	return 0;
}

/* COBS, of any content. */
static void stuff(struct line *line, const uint8_t *content, size_t len)
{
	size_t code = line->len;

	put(line, 1);
	for (size_t i = 0; i < len; i++) {
		if (content[i] != 0) {
			put(line, content[i]);
			line->bytes[code]++;
		}
		if (content[i] == 0 || line->bytes[code] == 0xff) {
			code = line->len;
			put(line, 1);
		}
	}
}

/* Returns the length of the message in the bytes between two zeros, or 0 if they hold none. */
static size_t decode(const uint8_t *bytes, size_t len, uint8_t *content)
{
	size_t count = 0;

	for (size_t at = 0; at < len;) {
		const size_t code = bytes[at];

		if (code > len - at) {
			return 0;
		}
		memcpy(content + count, bytes + at + 1, code - 1);
		count += code - 1;
		at += code;
		if (code < 0xff && at < len) {
			content[count++] = 0;
		}
	}
	if (count < HEAD + NTRU_CRC32_SIZE || memcmp(content, "NT", 2) != 0 ||
	    get_be16(content + 2) != count - HEAD - NTRU_CRC32_SIZE ||
	    ntru_crc32(0, content, count) != NTRU_CRC32_RESIDUE) {
		return 0;
	}
	return get_be16(content + 2);
}

/* Returns what the last byte gave. */
static int feed(struct ntru_frame_reader *reader, const struct line *line)
{
	static uint8_t content[LINE_SIZE];
	uint32_t drops = 0;
	size_t start = 0;
	int result = 0;

	for (size_t i = 0; i < line->len; i++) {
		result = ntru_frame_read(reader, line->bytes[i]);
		if (line->bytes[i] != 0 || i == start) {
			assert_int_equal(result, 0);
			start += line->bytes[i] == 0;
			continue;
		}

		const size_t len = decode(line->bytes + start, i - start, content);

		if (len > 0 && len <= reader->size) {
			assert_int_equal(result, len);
			assert_memory_equal(reader->buffer, content + HEAD, len);
		} else {
			assert_int_equal(result, -EBADMSG);
			drops++;
		}
		start = i + 1;
	}
	for (size_t cause = 0; cause < NTRU_DROP_CAUSES; cause++) {
		drops -= reader->stats->dropped[cause];
	}
	assert_int_equal(drops, 0);
	return result;
}

/* The line is noise, then any content under a right checksum and altered, then an honest frame. */
static void frames(struct input *in)
{
	static struct line line;
	const size_t size = take16(in) % 1024;
	const struct input noise = take_bytes(in, take8(in));
	const struct input message = take_bytes(in, take16(in) % 1024);
	const struct input content = take_bytes(in, take16(in) % 1024);
	uint8_t *checked = memcpy(exact(content.len + NTRU_CRC32_SIZE), content.bytes, content.len);
	struct ntru_link_stats stats = {0};
	struct ntru_frame_reader reader = {.buffer = exact(size), .size = size, .stats = &stats};

	memcpy(line.bytes, noise.bytes, noise.len);
	line.len = noise.len;
	ntru_crc32_put(checked + content.len, ntru_crc32(0, checked, content.len));
	stuff(&line, checked, content.len + NTRU_CRC32_SIZE);
	line.len = edit(in, line.bytes, line.len, LINE_SIZE / 4);

	const size_t before = line.len;
	const int written = ntru_frame_write(message.bytes, message.len, put, &line);

	if (message.len == 0) {
		assert_int_equal(written, -EMSGSIZE);
		feed(&reader, &line);
		return;
	}
	assert_int_equal(written, line.len - before);
	assert_true((size_t)written <= NTRU_FRAME_SIZE(message.len));

	const int len = feed(&reader, &line);

	assert_true(message.len > size
			    ? len == -EBADMSG
			    : same_bytes(reader.buffer, len, message.bytes, message.len));
}

static void frame_seeds(void)
{
	uint8_t runs[600];

	SEED("", 0, 0, 3, 1, 0, 0, 2, 'h', 'i', 0, 7, 'N', 'T', 0, 3, 1, 0, 2);
	memset(runs, 1, sizeof(runs));
	SEED(runs, sizeof(runs), 3, 0, 0, 1, 246);
	SEED(runs, sizeof(runs), 3, 0, 1, 0, 0, 0, 1, 4, 'N', 'T', 1, 0);
}

TARGET(frame_seeds, frames)
