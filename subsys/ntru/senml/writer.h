/* SPDX-License-Identifier: Apache-2.0 */

/* Writes a pack one value at a time. The first error is kept for the end. */

#ifndef NTRU_SENML_WRITER_H_
#define NTRU_SENML_WRITER_H_

#include <zcbor_common.h>

#include <ntru/senml.h>

#define SENML_WRITER_DEPTH 3 /* pack, record, decimal fraction */

/* With so many records a pack's head has two bytes, which is all that any pack needs. */
#define SENML_MORE_RECORDS 128

struct senml_writer {
	zcbor_state_t state[SENML_WRITER_DEPTH + 2];
	const uint8_t *start;
	size_t records;
	int err;
};

/* Writes the reading's own three records and its values. At most `more` values may follow. */
void ntru_senml_begin(struct senml_writer *writer, const struct ntru_senml_reading *reading,
		      size_t more, uint8_t *cbor, size_t cbor_size);

void ntru_senml_put(struct senml_writer *writer, const struct ntru_value *values, size_t count);

/* Returns as ntru_senml_encode(). */
int ntru_senml_end(struct senml_writer *writer);

#endif /* NTRU_SENML_WRITER_H_ */
