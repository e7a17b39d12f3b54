/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A frame is 00, COBS("NT" || length || message || CRC-32), 00. COBS keeps zeros out of the middle,
 * so the first zero ends whatever was on the line before. The marker and the length are there to
 * tell noise from a frame that was cut short.
 */

#include <ntru/link.h>

#ifdef CONFIG_NTRU_LINK

#include <errno.h>
#include <stdbool.h>
#include <string.h>

#include "base/bytes.h"
#include "store/crc32.h"
#include "link/common/stats.h"

#define DELIMITER   0
#define MARKER_SIZE 2
#define HEAD_SIZE   (MARKER_SIZE + 2)
#define LONGEST_RUN 254

static const uint8_t marker[MARKER_SIZE] = {'N', 'T'};

/* The three parts of a frame's content, read as one. */
struct content {
	uint8_t head[HEAD_SIZE];
	uint8_t crc[NTRU_CRC32_SIZE];
	const uint8_t *message;
	size_t message_len;
};

static uint8_t content_at(const struct content *content, size_t position)
{
	if (position < HEAD_SIZE) {
		return content->head[position];
	}
	position -= HEAD_SIZE;
	return position < content->message_len ? content->message[position]
					       : content->crc[position - content->message_len];
}

int ntru_frame_write(const uint8_t *message, size_t message_len, ntru_frame_put_fn put, void *user)
{
	if (message == NULL || put == NULL) {
		return -EINVAL;
	}
	if (message_len == 0 || message_len > NTRU_FRAME_MESSAGE_MAX) {
		return -EMSGSIZE;
	}

	struct content content = {.message = message, .message_len = message_len};

	memcpy(content.head, marker, MARKER_SIZE);
	put_be16(content.head + MARKER_SIZE, (uint16_t)message_len);
	ntru_crc32_put(content.crc,
		       ntru_crc32(ntru_crc32(0, content.head, HEAD_SIZE), message, message_len));

	const size_t end = HEAD_SIZE + message_len + NTRU_CRC32_SIZE;
	size_t position = 0;
	size_t written = 2; /* the delimiters */
	int err = put(user, DELIMITER);

	while (err == 0) {
		size_t run = 0;

		while (run < LONGEST_RUN && position + run < end &&
		       content_at(&content, position + run) != 0) {
			run++;
		}
		err = put(user, (uint8_t)(run + 1));
		for (size_t i = 0; err == 0 && i < run; i++) {
			err = put(user, content_at(&content, position++));
		}
		written += run + 1;
		if (position == end) {
			break;
		}
		if (run < LONGEST_RUN) {
			position++; /* the zero that ended the run */
		}
	}
	if (err == 0) {
		err = put(user, DELIMITER);
	}
	return err == 0 ? (int)written : err;
}

enum phase {
	IDLE, /* nothing since the last delimiter */
	READING,
	/* The rest wait for a delimiter. */
	NOISE,
	OVERSIZE,
	OVERRUN,
};

/* Takes one byte of content, and returns the phase that follows. */
static enum phase take(struct ntru_frame_reader *reader, uint8_t byte)
{
	size_t position = reader->state.position++;

	reader->state.crc = ntru_crc32(reader->state.crc, &byte, 1);
	if (position < MARKER_SIZE) {
		return byte == marker[position] ? READING : NOISE;
	}
	if (position < HEAD_SIZE) {
		uint16_t length = (uint16_t)((unsigned int)reader->state.length << 8 | byte);
		bool fits = length <= reader->size && length <= NTRU_FRAME_MESSAGE_MAX;

		reader->state.length = length;
		return fits ? READING : OVERSIZE;
	}
	position -= HEAD_SIZE;
	if (position < reader->state.length) {
		reader->buffer[position] = byte;
	}
	return position < (size_t)reader->state.length + NTRU_CRC32_SIZE ? READING : OVERRUN;
}

/* Undoes COBS, one byte at a time. */
static enum phase unstuff(struct ntru_frame_reader *reader, uint8_t byte)
{
	if (reader->state.run > 0) {
		reader->state.run--;
		return take(reader, byte);
	}

	bool zero_due = reader->state.zero_follows != 0;

	reader->state.run = (uint8_t)(byte - 1);
	reader->state.zero_follows = reader->state.run < LONGEST_RUN;
	return zero_due ? take(reader, 0) : READING;
}

/* Judges what came before a delimiter. */
static int finish(const struct ntru_frame_reader *reader)
{
	const size_t length = reader->state.length;
	const uint8_t phase = reader->state.phase;
	enum ntru_link_drop cause;

	if (phase == IDLE) {
		return 0;
	}
	if (phase == NOISE || reader->state.position < MARKER_SIZE) {
		cause = NTRU_DROP_NOISE;
	} else if (phase == OVERSIZE) {
		cause = NTRU_DROP_OVERSIZE;
	} else if (reader->state.position < HEAD_SIZE + length + NTRU_CRC32_SIZE) {
		cause = NTRU_DROP_TRUNCATED;
	} else if (phase == OVERRUN || reader->state.run != 0 ||
		   reader->state.crc != NTRU_CRC32_RESIDUE) {
		cause = NTRU_DROP_CHECKSUM;
	} else if (length == 0) {
		cause = NTRU_DROP_MALFORMED;
	} else {
		return (int)length;
	}
	return ntru_link_drop(reader->stats, cause, -EBADMSG);
}

int ntru_frame_read(struct ntru_frame_reader *reader, uint8_t byte)
{
	if (reader == NULL || reader->buffer == NULL) {
		return -EINVAL;
	}
	if (byte == DELIMITER) {
		int result = finish(reader);

		memset(&reader->state, 0, sizeof(reader->state));
		return result;
	}
	if (reader->state.phase <= READING) {
		reader->state.phase = (uint8_t)unstuff(reader, byte);
	}
	return 0;
}

#endif /* CONFIG_NTRU_LINK */
