/* SPDX-License-Identifier: Apache-2.0 */

#include "service/node_readings.h"

#include <errno.h>

#include "base/compiler.h"
#include "base/bytes.h"
#include "store/crc32.h"
#include "senml/writer.h"
#include "service/packing.h"

/* A queued reading starts with a tag: these two bits, and the low bits of its shape's CRC. */
#define TAG_SIZE 2
#define TAG_MARK 0x8000
#define TAG_BITS 0x3fff
/* The shape's length and the shape follow this tag. */
#define TAG_INLINE (TAG_MARK | TAG_BITS)

#define SHAPE_MAX NTRU_SENML_CBOR_MAX
/* How long a reading whose shape has been erased waits for the application to send one like it. */
#define NAMING_MS 600000
/* How often it waits for a store that cannot be read. */
#define SHAPE_TRIES 6

static uint16_t tag_of(uint32_t crc)
{
	const uint16_t tag = (uint16_t)(TAG_MARK | (crc & TAG_BITS));

	return tag == TAG_INLINE ? TAG_MARK : tag;
}

/* Returns the length of the shape; or -EIO, or -ENOENT with `entry` at the first free one. */
static int find_shape(const struct ntru_node *node, uint16_t tag, uint8_t shape[SHAPE_MAX],
		      unsigned int *entry)
{
	int err = -ENOENT;

	*entry = NTRU_NODE_SHAPES;
	for (unsigned int i = 0; i < NTRU_NODE_SHAPES; i++) {
		const int len = node->host->load(node->user, i, shape, SHAPE_MAX);

		if (len >= 0 && tag_of(ntru_crc32(0, shape, (size_t)len)) == tag) {
			return len;
		}
		if (len == -ENOENT && i < *entry) {
			*entry = i;
		}
		err = len < 0 && len != -ENOENT ? -EIO : err;
	}
	return err;
}

/* A queued reading may need any entry, and names that always change must not wear the flash. */
static bool may_replace_shape(struct ntru_node *node)
{
	struct ntru_queue_status status;

	return node->shapes_replaced < NTRU_NODE_SHAPES &&
	       ntru_queue_status(node->queue, &status) == 0 && status.waiting == 0;
}

/* Returns the tag of the stored shape, or TAG_INLINE if the store cannot take it. */
static uint16_t store_shape(struct ntru_node *node, const struct ntru_value *values, size_t count,
			    uint8_t shape[SHAPE_MAX])
{
	const size_t len = (size_t)ntru_pack_shape(values, count, shape, SHAPE_MAX);
	const uint32_t crc = ntru_crc32(0, shape, len);
	unsigned int entry = 0;
	const int found = len == 0 ? -EINVAL : find_shape(node, tag_of(crc), shape, &entry);

	if (found >= 0) {
		return ntru_crc32(0, shape, (size_t)found) == crc ? tag_of(crc) : TAG_INLINE;
	}
	if (found != -ENOENT || (entry == NTRU_NODE_SHAPES && !may_replace_shape(node))) {
		return TAG_INLINE;
	}
	if (entry == NTRU_NODE_SHAPES) {
		entry = node->shapes_replaced++;
	}
	(void)ntru_pack_shape(values, count, shape, SHAPE_MAX);
	return node->host->save(node->user, entry, shape, len) == 0 ? tag_of(crc) : TAG_INLINE;
}

/* With the longest numbers that its own records can have, and `dropped`. */
static NTRU_NOINLINE int check_fit(const struct ntru_value *values, size_t count, uint8_t *cbor)
{
	const struct ntru_senml_reading longest = {UINT32_MAX, UINT32_MAX, UINT32_MAX - 1, values,
						   count};
	const struct ntru_value dropped = NTRU_NUMBER("dropped", NULL, UINT32_MAX);
	struct senml_writer writer;

	ntru_senml_begin(&writer, &longest, SENML_MORE_RECORDS, cbor, NTRU_SENML_CBOR_MAX);
	ntru_senml_put(&writer, &dropped, 1);

	const int len = ntru_senml_end(&writer);

	return len == -ENOBUFS ? -EMSGSIZE : len < 0 ? len : 0;
}

static NTRU_NOINLINE int pack(struct ntru_node *node, const struct ntru_value *values, size_t count,
			      uint8_t data[NTRU_READING_DATA_MAX])
{
	uint8_t scratch[SHAPE_MAX];
	size_t head = TAG_SIZE;
	int len = check_fit(values, count, scratch);

	if (len == 0) {
		len = ntru_pack_content(values, count, data, NTRU_READING_DATA_MAX - head);
	}
	if (len < 0) {
		return len;
	}
	put_be16(data, store_shape(node, values, count, scratch));
	if (get_be16(data) == TAG_INLINE) {
		len = ntru_pack_shape(values, count, data + head + 1,
				      NTRU_READING_DATA_MAX - head - 1);
		if (len < 0) {
			return -ENOSPC;
		}
		data[head] = (uint8_t)len;
		head += 1 + (size_t)len;
	}
	len = ntru_pack_content(values, count, data + head, NTRU_READING_DATA_MAX - head);
	return len < 0 ? -ENOSPC : (int)head + len;
}

int ntru_node_enqueue(struct ntru_node *node, const struct ntru_value *values, size_t count)
{
	uint8_t data[NTRU_READING_DATA_MAX];
	const int len = pack(node, values, count, data);

	if (len < 0) {
		return len;
	}

	const int err = ntru_queue_push_fitted(node->queue, data, (size_t)len,
					       (uint64_t)node->host->now(node->user));

	return err == -EIO ? 1 : err;
}

/* A reading's values: those of `reading`, and then those that are packed. */
struct source {
	struct ntru_senml_reading reading;
	struct packed_reading packed;
	uint32_t dropped;
};

static NTRU_NOINLINE int write_pack(const struct source *source, const struct ntru_value *notes,
				    size_t note_count, uint8_t *cbor)
{
	struct packed shape = source->packed.shape;
	struct packed content = source->packed.content;
	struct senml_writer writer;
	struct ntru_value value;

	ntru_senml_begin(&writer, &source->reading, SENML_MORE_RECORDS, cbor, NTRU_SENML_CBOR_MAX);
	while (ntru_unpack_value(&shape, &content, &value)) {
		ntru_senml_put(&writer, &value, 1);
	}
	value = NTRU_NUMBER("dropped", NULL, source->dropped);
	ntru_senml_put(&writer, &value, source->dropped != 0);
	ntru_senml_put(&writer, notes, note_count);
	return ntru_senml_end(&writer);
}

static NTRU_NOINLINE int write_with_notes(const struct ntru_node *node, const struct source *source,
					  uint8_t *cbor)
{
	struct ntru_value notes[NTRU_NODE_NOTES_MAX] = {0};
	const size_t count =
		node->host->annotate == NULL
			? 0
			: node->host->annotate(node->user, source->reading.sequence, notes);
	int len = -ENOBUFS;

	for (size_t first = 0; len == -ENOBUFS && first <= count; first++) {
		len = write_pack(source, notes + first, count - first, cbor);
	}
	return len == -ENOBUFS ? -EMSGSIZE : len;
}

int ntru_node_encode(const struct ntru_node *node, const struct ntru_senml_reading *reading,
		     uint8_t *cbor)
{
	return write_with_notes(node, &(struct source){.reading = *reading}, cbor);
}

int ntru_node_unpack(const struct ntru_node *node, const struct ntru_reading *queued,
		     struct shape_cache *cache, struct packed_reading *packed)
{
	const uint16_t tag = queued->len >= TAG_SIZE ? get_be16(queued->data) : 0;
	size_t head = TAG_SIZE;

	if ((tag & ~TAG_BITS) != TAG_MARK) {
		return -EINVAL;
	}
	if (tag == TAG_INLINE) {
		if (queued->len <= head || queued->data[head] >= queued->len - head) {
			return -EINVAL;
		}
		packed->shape = (struct packed){queued->data + head + 1, queued->data[head]};
		head += 1 + packed->shape.len;
	} else {
		unsigned int entry;
		const int len = tag == cache->tag ? cache->len
						  : find_shape(node, tag, cache->shape, &entry);

		cache->tag = len < 0 ? 0 : tag;
		if (len < 0) {
			return len;
		}
		cache->len = (uint16_t)len;
		packed->shape = (struct packed){cache->shape, cache->len};
	}
	packed->content = (struct packed){queued->data + head, queued->len - head};

	struct packed rest = packed->content;

	return ntru_unpack_past(packed->shape, &rest) && rest.len == 0 ? 0 : -EINVAL;
}

static NTRU_NOINLINE int write_packed(const struct ntru_node *node, struct source source,
				      const struct ntru_reading *queued, uint8_t *cbor)
{
	struct shape_cache cache = {0};
	const int err = ntru_node_unpack(node, queued, &cache, &source.packed);

	return err != 0 ? err : write_with_notes(node, &source, cbor);
}

/* Whatever is in the queue is sent, if only as bytes. */
static NTRU_NOINLINE int write_foreign(const struct ntru_node *node, struct source source,
				       const struct ntru_reading *queued, uint8_t *cbor)
{
	struct ntru_value values[NTRU_NODE_CONVERTED_MAX];
	int len = -EINVAL;

	source.reading.values = values;
	if (node->host->convert != NULL && queued->boot != node->queue->boot) {
		source.reading.value_count =
			node->host->convert(node->user, queued->data, queued->len, values);
	}
	if (source.reading.value_count > 0) {
		len = write_with_notes(node, &source, cbor);
	}
	if (len < 0) {
		values[0] = NTRU_BYTES("data", queued->data, queued->len);
		source.reading.value_count = 1;
		len = write_with_notes(node, &source, cbor);
	}
	return len;
}

int ntru_node_encode_queued(struct ntru_node *node, const struct ntru_reading *queued,
			    uint8_t *cbor)
{
	const struct source source = {
		.reading = {queued->boot, queued->sequence, queued->age_ms, NULL, 0},
		.dropped = queued->dropped,
	};
	const int len = write_packed(node, source, queued, cbor);

	if (len == -ENOENT && node->host->now(node->user) < NAMING_MS) {
		return -ENODATA;
	}
	if (len == -EIO && node->shape_failures < SHAPE_TRIES) {
		node->shape_failures++;
		return len;
	}
	node->shape_failures = len == -EIO ? SHAPE_TRIES : 0;
	return len >= 0 ? len : write_foreign(node, source, queued, cbor);
}
