/* SPDX-License-Identifier: Apache-2.0 */

/* Names an image by MCUboot's header and hash. To check it is the bootloader's work. */

#include <errno.h>

#include "service/control/control.h"

#define IMAGE_MAGIC UINT32_C(0x96f3b83d)
#define TLV_MAGIC   0x6907
#define TLV_SHA256  0x10
#define TLV_SHA512  0x12
#define TLV_HEAD    4

/* Offsets in the header, whose integers are little-endian. */
enum {
	HEADER_SIZE = 8,
	HEADER_PROTECTED_SIZE = 10,
	HEADER_CODE_SIZE = 12,
	HEADER_VERSION = 20,
	HEADER_END = 28,
};

static uint16_t get_16(const uint8_t *in)
{
	return (uint16_t)((unsigned int)in[1] << 8 | in[0]);
}

static uint32_t get_32(const uint8_t *in)
{
	return (uint32_t)get_16(in + 2) << 16 | get_16(in);
}

static int read_hash(ntru_image_read_fn read, void *user, uint32_t start, uint8_t *hash)
{
	uint8_t head[TLV_HEAD];
	int err = read(user, start, head, sizeof(head));
	const uint32_t size = err == 0 && get_16(head) == TLV_MAGIC ? get_16(head + 2) : 0;

	for (uint32_t at = TLV_HEAD; at + TLV_HEAD <= size; at += TLV_HEAD + get_16(head + 2)) {
		err = read(user, start + at, head, sizeof(head));
		if (err != 0) {
			break;
		}
		if (get_16(head) >= TLV_SHA256 && get_16(head) <= TLV_SHA512) {
			return read(user, start + at + TLV_HEAD, hash, NTRU_FIRMWARE_HASH_SIZE);
		}
	}
	return err != 0 ? err : -EBADMSG;
}

int ntru_image_describe(ntru_image_read_fn read, void *user, struct ntru_firmware *firmware)
{
	uint8_t header[HEADER_END];
	const int err = read(user, 0, header, sizeof(header));

	if (err != 0 || get_32(header) != IMAGE_MAGIC) {
		return err != 0 ? err : -EBADMSG;
	}
	firmware->major = header[HEADER_VERSION];
	firmware->minor = header[HEADER_VERSION + 1];
	firmware->revision = get_16(header + HEADER_VERSION + 2);
	firmware->build = get_32(header + HEADER_VERSION + 4);
	return read_hash(read, user,
			 get_32(header + HEADER_CODE_SIZE) + get_16(header + HEADER_SIZE) +
				 get_16(header + HEADER_PROTECTED_SIZE),
			 firmware->hash);
}
