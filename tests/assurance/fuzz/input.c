/* SPDX-License-Identifier: Apache-2.0 */

/* Reading an input: as numbers, as bytes, or as changes to an honest message. */

#include "fuzz.h"

struct input take_bytes(struct input *in, size_t len)
{
	const struct input taken = {in->bytes, LESSER(len, in->len)};

	in->bytes += taken.len;
	in->len -= taken.len;
	return taken;
}

void take_into(struct input *in, void *out, size_t len)
{
	const struct input taken = take_bytes(in, len);

	memset(out, 0, len);
	memcpy(out, taken.bytes, taken.len);
}

uint8_t take8(struct input *in)
{
	return in->len > 0 ? *take_bytes(in, 1).bytes : 0;
}

uint16_t take16(struct input *in)
{
	const unsigned int high = take8(in);

	return (uint16_t)(high << 8 | take8(in));
}

uint32_t take32(struct input *in)
{
	const uint32_t high = take16(in);

	return high << 16 | take16(in);
}

/* A place from 0 to `len`. Half of all are near an end, where the headers and tags lie. */
static size_t take_place(struct input *in, size_t len)
{
	const size_t number = take16(in);
	const size_t near = number % 48 % (len + 1);

	return number < 0x4000 ? near : number < 0x8000 ? len - near : number % (len + 1);
}

size_t edit(struct input *in, uint8_t *bytes, size_t len, size_t size)
{
	for (int left = take8(in) % 5; left > 0; left--) {
		const uint8_t kind = take8(in) % 5;
		const size_t at = take_place(in, len);
		const uint8_t value = take8(in);

		if (kind == 0 && at < len) {
			bytes[at] ^= value;
		} else if (kind == 1 && at < len) {
			bytes[at] += value;
		} else if (kind == 2) {
			take_into(in, bytes + at, LESSER(value % 64U, len - at));
		} else if (kind == 3) {
			len = at;
		} else if (kind == 4) {
			const size_t wanted = take16(in);
			const size_t more = wanted % (size - len + 1);

			memmove(bytes + at + more, bytes + at, len - at);
			memset(bytes + at, value, more);
			len += more;
		}
	}
	return len;
}
