/* SPDX-License-Identifier: Apache-2.0 */

#include "senml/writer.h"

#include <errno.h>
#include <string.h>

#include <zcbor_encode.h>

#include "senml/labels.h"

#ifndef ZCBOR_CANONICAL
#error "SenML needs arrays of definite length: set CONFIG_ZCBOR_CANONICAL=y"
#endif

static bool put_text(zcbor_state_t *state, enum senml_label label, const char *text, size_t len)
{
	return zcbor_int32_put(state, label) && zcbor_tstr_encode_ptr(state, text, len);
}

static bool put_decimal(zcbor_state_t *state, const struct ntru_value *value)
{
	if (value->exponent == 0) {
		return zcbor_int64_put(state, value->number);
	}
	return zcbor_tag_put(state, SENML_DECIMAL_FRACTION) && zcbor_list_start_encode(state, 2) &&
	       zcbor_int32_put(state, value->exponent) && zcbor_int64_put(state, value->number) &&
	       zcbor_list_end_encode(state, 2);
}

static bool put_content(zcbor_state_t *state, const struct ntru_value *value)
{
	const char *data = value->len > 0 ? value->data : "";
	union {
		int64_t bits;
		float single;
		double whole;
	} real = {value->number};

	switch (value->type) {
	case NTRU_VALUE_FLOAT_:
		return zcbor_int32_put(state, SENML_VALUE) &&
		       zcbor_float32_encode(state, &real.single);
	case NTRU_VALUE_DOUBLE_:
		return zcbor_int32_put(state, SENML_VALUE) &&
		       zcbor_float64_encode(state, &real.whole);
	case NTRU_VALUE_BOOLEAN_:
		return zcbor_int32_put(state, SENML_BOOLEAN_VALUE) &&
		       zcbor_bool_put(state, value->number != 0);
	case NTRU_VALUE_TEXT_:
		return put_text(state, SENML_STRING_VALUE, data, value->len);
	case NTRU_VALUE_BYTES_:
		return zcbor_int32_put(state, SENML_DATA_VALUE) &&
		       zcbor_bstr_encode_ptr(state, data, value->len);
	default:
		return zcbor_int32_put(state, SENML_VALUE) && put_decimal(state, value);
	}
}

static bool put_record(zcbor_state_t *state, const struct ntru_value *value)
{
	return zcbor_map_start_encode(state, 3) &&
	       put_text(state, SENML_NAME, value->name, strlen(value->name)) &&
	       (value->unit == NULL || *value->unit == '\0' ||
		put_text(state, SENML_UNIT, value->unit, strlen(value->unit))) &&
	       put_content(state, value) && zcbor_map_end_encode(state, 3);
}

/* A gateway would leave out a record with a bad name, and the node would never hear of it. */
static bool is_valid(const struct ntru_value *value)
{
	const char *name = value->name;

	if (name == NULL || *name == '\0' || value->type > NTRU_VALUE_BYTES_ ||
	    (value->len > 0 && value->data == NULL)) {
		return false;
	}
	while (senml_name_character((uint8_t)*name)) {
		name++;
	}
	return *name == '\0';
}

void ntru_senml_put(struct senml_writer *writer, const struct ntru_value *values, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (values == NULL || !is_valid(&values[i])) {
			writer->err = -EINVAL;
		} else if (writer->err == 0 && !put_record(writer->state, &values[i])) {
			writer->err = -ENOBUFS;
		}
	}
}

void ntru_senml_begin(struct senml_writer *writer, const struct ntru_senml_reading *reading,
		      size_t more, uint8_t *cbor, size_t cbor_size)
{
	struct ntru_value own = NTRU_NUMBER("boot", NULL, reading->boot);

	zcbor_new_encode_state(writer->state, SENML_WRITER_DEPTH + 2, cbor, cbor_size, 1);
	writer->start = cbor;
	writer->records = 3 + reading->value_count + more;
	writer->err = zcbor_list_start_encode(writer->state, writer->records) ? 0 : -ENOBUFS;
	ntru_senml_put(writer, &own, 1);
	own = NTRU_NUMBER("seq", NULL, reading->sequence);
	ntru_senml_put(writer, &own, 1);
	own = reading->age_ms == NTRU_SENML_AGE_UNKNOWN
		      ? NTRU_TEXT("age", "unknown")
		      : NTRU_FIXED("age", "s", reading->age_ms, -3);
	ntru_senml_put(writer, &own, 1);
	ntru_senml_put(writer, reading->values, reading->value_count);
}

int ntru_senml_end(struct senml_writer *writer)
{
	if (writer->err != 0) {
		return writer->err;
	}
	return zcbor_list_end_encode(writer->state, writer->records)
		       ? (int)(writer->state->payload - writer->start)
		       : -ENOBUFS;
}

int ntru_senml_encode(const struct ntru_senml_reading *reading, uint8_t *cbor, size_t cbor_size)
{
	struct senml_writer writer;

	if (reading == NULL || cbor == NULL) {
		return -EINVAL;
	}
	ntru_senml_begin(&writer, reading, 0, cbor, cbor_size);
	return ntru_senml_end(&writer);
}
