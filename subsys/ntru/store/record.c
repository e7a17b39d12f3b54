/* SPDX-License-Identifier: Apache-2.0 */

#include "store/record.h"

#include <errno.h>
#include <string.h>

#include "base/ct.h"
#include "base/bytes.h"

enum {
	AT_VERSION = RECORD_MAGIC_SIZE,
	AT_KIND = RECORD_KIND,
	AT_RESERVED = 6,
	AT_LENGTH = 8,
};

#define VERSION 1

static const uint8_t magic[AT_VERSION] = {'N', 'T', 'R', 'P'};

int ntru_record_open(const uint8_t *data, size_t size, enum ntru_record_kind kind, size_t shortest)
{
	if (size < sizeof(magic) || memcmp(data, magic, sizeof(magic)) != 0) {
		return -ENOENT;
	}
	/* 0xff is where a write to flash stopped, and never a version. */
	if (size < RECORD_ENVELOPE || data[AT_VERSION] == 0 || data[AT_VERSION] == 0xff) {
		return -EBADMSG;
	}

	const uint32_t len = get_be32(data + AT_LENGTH);

	if (len > RECORD_BODY_MAX || len > size - RECORD_ENVELOPE ||
	    ct_reveal(ct_nonzero(ntru_crc32(0, data, (size_t)len + RECORD_ENVELOPE) ^
				 NTRU_CRC32_RESIDUE)) != 0) {
		return -EBADMSG;
	}
	if (data[AT_VERSION] != VERSION) {
		return -ENOTSUP;
	}
	if (data[AT_KIND] != kind || get_be16(data + AT_RESERVED) != 0 || len < shortest) {
		return -EBADMSG;
	}
	return (int)len;
}

void ntru_record_begin(uint8_t out[RECORD_BODY], enum ntru_record_kind kind, size_t len)
{
	memcpy(out, magic, sizeof(magic));
	out[AT_VERSION] = VERSION;
	out[AT_KIND] = (uint8_t)kind;
	put_be16(out + AT_RESERVED, 0);
	put_be32(out + AT_LENGTH, (uint32_t)len);
}

int ntru_record_close(uint8_t *out, enum ntru_record_kind kind, size_t len)
{
	ntru_record_begin(out, kind, len);
	ntru_crc32_put(out + RECORD_BODY + len, ntru_crc32(0, out, RECORD_BODY + len));
	return (int)(RECORD_ENVELOPE + len);
}
