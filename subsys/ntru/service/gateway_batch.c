/* SPDX-License-Identifier: Apache-2.0 */

#include "service/gateway_batch.h"

#include <errno.h>
#include <string.h>

#include "base/bytes.h"
#include "base/compiler.h"
#include "senml/writer.h"
#include "service/packing.h"
#include "store/crc32.h"

/* A batch that is being read, and the last reading of it. */
struct reader {
	struct ntru_dictionary *dictionary;
	struct packed rest;
	struct batch_numbers numbers;
	struct batch_ages ages;
	struct packed_reading values;
	struct packed_reading notes;
};

static size_t offset_of(const struct ntru_dictionary *dictionary, uint8_t entry)
{
	size_t offset = 0;

	for (uint8_t i = 0; i < entry; i++) {
		offset += dictionary->lengths[i];
	}
	return offset;
}

static bool take_entry(struct reader *reader)
{
	struct ntru_dictionary *dictionary = reader->dictionary;
	const size_t used = offset_of(dictionary, dictionary->entries);
	const uint8_t *len = ntru_unpack_bytes(&reader->rest, 1);
	const uint8_t *entry = len == NULL ? NULL : ntru_unpack_bytes(&reader->rest, *len);

	if (entry == NULL || dictionary->entries == BATCH_ENTRIES ||
	    *len > BATCH_NAMES_SIZE - used) {
		return false;
	}
	memcpy(dictionary->names + used, entry, *len);
	dictionary->lengths[dictionary->entries++] = *len;
	return true;
}

/* The content has no length of its own: it ends with the last value of its shape. */
static bool take_values(struct reader *reader, uint8_t entry, struct packed_reading *values)
{
	const struct ntru_dictionary *dictionary = reader->dictionary;

	*values = (struct packed_reading){.content = {reader->rest.at, 0}};
	if (entry == ITEM_NO_ENTRY) {
		return true;
	}
	if (entry >= dictionary->entries) {
		return false;
	}
	values->shape = (struct packed){dictionary->names + offset_of(dictionary, entry),
					dictionary->lengths[entry]};
	if (!ntru_unpack_past(values->shape, &reader->rest)) {
		return false;
	}
	values->content.len = (size_t)(reader->rest.at - values->content.at);
	return true;
}

/* Takes any new entries, and the reading that must follow them. */
static bool take_reading(struct reader *reader)
{
	struct batch_numbers *numbers = &reader->numbers;
	const uint8_t *head = ntru_unpack_bytes(&reader->rest, 1);
	uint32_t boots = 0;
	uint32_t age;

	while (head != NULL && *head == ITEM_NO_ENTRY && take_entry(reader)) {
		head = ntru_unpack_bytes(&reader->rest, 1);
	}
	if (head == NULL || (*head & ITEM_ENTRY) == ITEM_NO_ENTRY) {
		return false;
	}
	numbers->sequence++;
	if (((*head & ITEM_NUMBERS) != 0 &&
	     !(ntru_unpack_count(&reader->rest, &boots) &&
	       ntru_unpack_count(&reader->rest, &numbers->sequence))) ||
	    ((*head & ITEM_DROPPED) != 0 && !ntru_unpack_count(&reader->rest, &numbers->dropped)) ||
	    !ntru_unpack_count(&reader->rest, &age)) {
		return false;
	}
	numbers->boot += batch_unfold(boots);
	batch_note_age(&reader->ages, batch_expected_age(&reader->ages) + batch_unfold(age));
	return take_values(reader, *head & ITEM_ENTRY, &reader->values) &&
	       take_values(reader, *head >> ITEM_NOTES_SHIFT & ITEM_ENTRY, &reader->notes);
}

static void put_values(struct senml_writer *writer, struct packed_reading values, size_t skipped)
{
	struct ntru_value value;

	for (size_t i = 0; ntru_unpack_value(&values.shape, &values.content, &value); i++) {
		ntru_senml_put(writer, &value, i >= skipped);
	}
}

/* `data` takes the place of the values, unless it is NULL. */
static int write_pack(const struct reader *reader, const struct ntru_value *data,
		      size_t skipped_notes, uint8_t *cbor)
{
	const struct ntru_senml_reading reading = {reader->numbers.boot, reader->numbers.sequence,
						   reader->ages.last - 1, data, data != NULL};
	const struct ntru_value dropped = NTRU_NUMBER("dropped", NULL, reader->numbers.dropped);
	struct senml_writer writer;

	ntru_senml_begin(&writer, &reading, SENML_MORE_RECORDS, cbor, NTRU_SENML_CBOR_MAX);
	put_values(&writer, reader->values, data != NULL ? SIZE_MAX : 0);
	ntru_senml_put(&writer, &dropped, reader->numbers.dropped != 0);
	put_values(&writer, reader->notes, skipped_notes);
	return ntru_senml_end(&writer);
}

/*
 * The pack that the node would have made: the first notes give way if room is short. What makes no
 * pack goes out as bytes, since the node would otherwise send it for ever.
 */
static NTRU_NOINLINE int deliver(const struct reader *reader, ntru_pack_fn take, void *user)
{
	const struct packed *content = &reader->values.content;
	const struct ntru_value data = NTRU_BYTES("data", content->at, content->len);
	const uint32_t node = reader->dictionary->node;
	uint8_t cbor[NTRU_SENML_CBOR_MAX];
	int len = -ENOBUFS;

	for (size_t skipped = 0; len == -ENOBUFS && skipped <= BATCH_NOTES_MAX; skipped++) {
		len = write_pack(reader, NULL, skipped < BATCH_NOTES_MAX ? skipped : SIZE_MAX,
				 cbor);
	}
	if (len < 0) {
		len = write_pack(reader, &data, SIZE_MAX, cbor);
	}
	return len < 0 ? take(user, node, content->at, content->len)
		       : take(user, node, cbor, (size_t)len);
}

static struct reader begin(struct ntru_dictionary *dictionary, const uint8_t *batch, size_t len)
{
	dictionary->entries = batch[0] & BATCH_KEPT;
	return (struct reader){.dictionary = dictionary,
			       .rest = {batch + 1, len - 1},
			       .numbers = dictionary->base};
}

/* Finds what the batch builds on. Returns whether that is here. */
static bool turn_to(struct ntru_dictionary *dictionary, uint32_t node,
		    const struct ntru_session_arrival *arrival, uint8_t first_byte)
{
	if (dictionary->node != node) {
		memset(dictionary, 0, sizeof(*dictionary));
		dictionary->node = node;
	}
	if (dictionary->session != arrival->session || dictionary->nonce != arrival->nonce) {
		dictionary->session = arrival->session;
		dictionary->nonce = arrival->nonce;
		dictionary->base = dictionary->last = (struct batch_numbers){0};
		dictionary->turn = 0;
		dictionary->delivered = 0;
	}
	if (dictionary->turn != (first_byte & BATCH_TURN)) {
		dictionary->turn = first_byte & BATCH_TURN;
		dictionary->base = dictionary->last;
		dictionary->delivered = 0;
	}
	return (first_byte & ~(BATCH_TURN | BATCH_KEPT)) == 0 &&
	       (first_byte & BATCH_KEPT) <= dictionary->entries;
}

int ntru_dictionary_read(struct ntru_dictionary *dictionary, uint32_t node,
			 const struct ntru_session_arrival *arrival, const uint8_t *batch,
			 size_t len, ntru_pack_fn take, void *user)
{
	if (len < 2 || !turn_to(dictionary, node, arrival, batch[0])) {
		return -EBADMSG;
	}

	struct reader reader = begin(dictionary, batch, len);
	uint8_t count = 0;
	uint8_t start = 0;

	for (; reader.rest.len > 0; count++) {
		if (count == BATCH_READINGS_MAX || !take_reading(&reader)) {
			return -EBADMSG;
		}
		/* A repeat has the same readings at the same places, up to the last that was taken.
		 */
		if (count + 1 == dictionary->delivered &&
		    reader.numbers.boot == dictionary->taken.boot &&
		    reader.numbers.sequence == dictionary->taken.sequence) {
			start = count;
		}
	}
	dictionary->last = reader.numbers;
	reader = begin(dictionary, batch, len);

	int err = 0;

	/* To the end even after a failure, for the entries. */
	for (uint8_t i = 0; i < count && take_reading(&reader); i++) {
		if (err == 0 && i >= start) {
			err = deliver(&reader, take, user);
		}
		if (err == 0 && i >= start) {
			dictionary->delivered = (uint8_t)(i + 1);
			dictionary->taken = reader.numbers;
		}
	}
	return err == -EBADMSG ? -EIO : err;
}

size_t ntru_dictionary_memo(const struct ntru_dictionary *dictionary, uint32_t node, uint8_t *memo)
{
	const uint8_t entries = dictionary->node == node ? dictionary->entries : 0;

	for (uint8_t i = 0; i < entries; i++, memo += BATCH_DIGEST_SIZE) {
		memo[0] = dictionary->lengths[i];
		put_be32(memo + 1,
			 ntru_crc32(0, dictionary->names + offset_of(dictionary, i), memo[0]));
	}
	return (size_t)entries * BATCH_DIGEST_SIZE;
}
