/* SPDX-License-Identifier: Apache-2.0 */

/* One byte into a frame reader, in any state and with a buffer of any size. */

#include "link/channel/frame.c"

#include "proof.h"

static bool invariant(const struct ntru_frame_reader *reader)
{
	const size_t length = reader->state.length;

	if (reader->state.phase > READING) {
		return reader->state.phase <= OVERRUN;
	}
	return length <= reader->size && length <= NTRU_FRAME_MESSAGE_MAX &&
	       reader->state.position <= HEAD_SIZE + length + NTRU_CRC32_SIZE;
}

void prove_frame(void)
{
	const size_t size = any_length();
	const uint8_t byte = nondet_u8();
	struct ntru_link_stats stats;
	struct ntru_frame_reader reader = {.size = size};

	CLAIM(invariant(&reader), "the invariant holds at the start");
	SCRAMBLE(&reader);
	reader.buffer = any_bytes(size);
	reader.size = size;
	reader.stats = nondet_bool() ? &stats : NULL;
	ASSUME(invariant(&reader));

	const struct ntru_frame_reader old = reader;
	const int result = ntru_frame_read(&reader, byte);

	CLAIM(invariant(&reader), "the invariant is kept");
	CLAIM(result >= 0 || result == -EBADMSG, "there is one error");
	if (result > 0) {
		CLAIM((size_t)result <= size, "a message lies in the buffer");
		CLAIM(old.state.position == HEAD_SIZE + result + NTRU_CRC32_SIZE &&
			      old.state.crc == NTRU_CRC32_RESIDUE,
		      "a message came whole, with its CRC");
	}
	if (byte == DELIMITER) {
		CLAIM(reader.state.phase == IDLE && reader.state.position == 0 &&
			      reader.state.length == 0 && reader.state.crc == 0 &&
			      reader.state.run == 0 && reader.state.zero_follows == 0,
		      "a delimiter forgets whatever came before");
	}
	REACH(result == NTRU_FRAME_MESSAGE_MAX, "the longest message");
	REACH(old.state.phase == READING && reader.state.phase == OVERRUN, "an overrun");
}
