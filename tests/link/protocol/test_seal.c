/* SPDX-License-Identifier: Apache-2.0 */

#include "rig.h"

#include <limits.h>

#include <ntru/seal.h>

#define CHUNK        NTRU_SEAL_CHUNK_SIZE
#define SEALED_CHUNK (CHUNK + NTRU_SEAL_TAG_SIZE)
#define PREFIX       NTRU_SEAL_PREFIX_SIZE(EES443EP1)
#define DATA_LEN     (2 * CHUNK + 50)
#define SEALED_LEN   NTRU_SEALED_SIZE(EES443EP1, DATA_LEN)

static uint8_t data[DATA_LEN];
static uint8_t sealed[SEALED_LEN + SEALED_CHUNK];

static int seal_three_chunks(void)
{
	return ntru_seal(&rig.ctx, &rig.key.public_key, data, DATA_LEN, sealed, sizeof(sealed));
}

static void start(uint64_t seed)
{
	rig_start(RIG_SET, seed);
	prng_fill(&rig.prng, data, DATA_LEN);
	assert_int_equal(seal_three_chunks(), SEALED_LEN);
}

/* Returns 0 if the first `len` sealed bytes give the data, or the error if they give nothing. */
static int try_open(size_t len)
{
	uint8_t *in = memcpy(odd_alloc(len), sealed, len);
	uint8_t *out = odd_alloc(len);
	const int result = ntru_open(&rig.ctx, &rig.key, in, len, out, len);

	if (result < 0) {
		assert_blank(out, len);
	} else {
		assert_int_equal(result, DATA_LEN);
		assert_memory_equal(out, data, DATA_LEN);
	}
	odd_free(in);
	odd_free(out);
	return result < 0 ? result : 0;
}

static void round_trip(size_t len)
{
	const struct ntru_public_key *key = &rig.key.public_key;
	const size_t size = NTRU_SEALED_SIZE(EES443EP1, len) - NTRU_CIPHERTEXT_SIZE(EES443EP1) +
			    ntru_set_info(key->set)->ciphertext_size;
	uint8_t *in = odd_alloc(len);
	uint8_t *middle = odd_alloc(size);
	uint8_t *out = odd_alloc(len);

	prng_fill(&rig.prng, in, len);
	rig.operations = 0;
	assert_int_equal(ntru_seal(&rig.ctx, key, in, len, middle, size - 1), -ENOBUFS);
	assert_int_equal(ntru_seal(&rig.ctx, key, in, len, middle, size), size);
	assert_int_equal(ntru_open(&rig.ctx, &rig.key, middle, size, out, len), len);
	assert_memory_equal(out, in, len);
	assert_int_equal(rig.operations, 2);
	if (len > 0) {
		assert_int_equal(ntru_open(&rig.ctx, &rig.key, middle, size, out, len - 1),
				 -ENOBUFS);
	}
	odd_free(in);
	odd_free(middle);
	odd_free(out);
}

TEST(every_set_with_exact_buffers_at_odd_addresses)
{
	size_t i = 0;

	for (; ntru_set_at(i) != NULL; i++) {
		rig_start(ntru_set_at(i), i);
		round_trip(prng_below(&rig.prng, 4 * CHUNK));
	}
	assert_int_equal(i, 18);
}

TEST(lengths_around_the_chunks)
{
	rig_start(RIG_SET, 1);
	round_trip(0);
	round_trip(1);
	for (size_t chunks = 1; chunks <= 3; chunks++) {
		for (size_t len = chunks * CHUNK - 17; len <= chunks * CHUNK + 17; len++) {
			round_trip(len);
		}
	}
	round_trip(300 * CHUNK);
}

TEST(a_length_past_an_int_is_refused_before_any_work)
{
	static const size_t lengths[] = {INT_MAX - 1000, (size_t)INT_MAX + 1, SIZE_MAX};

	rig_start(RIG_SET, 2);
	for (size_t i = 0; i < 3; i++) {
		assert_int_equal(ntru_seal(&rig.ctx, &rig.key.public_key, data, lengths[i], sealed,
					   SIZE_MAX),
				 -EMSGSIZE);
	}
	assert_int_equal(ntru_open(&rig.ctx, &rig.key, sealed, lengths[1], data, SIZE_MAX),
			 -EMSGSIZE);
	assert_int_equal(rig.operations, 0);
}

TEST(a_flipped_bit_gives_no_data)
{
	start(3);
	for (size_t i = 0; i < SEALED_LEN; i += i < PREFIX ? 1 : 7) {
		sealed[i] ^= 0x80;
		assert_int_equal(try_open(SEALED_LEN), i == 4             ? -ENOTSUP
						       : i >= 8 && i < 12 ? -ENOENT
									  : -EBADMSG);
		sealed[i] ^= 0x80;
	}
	assert_int_equal(try_open(SEALED_LEN), 0);
}

TEST(data_that_is_cut_short_or_extended_is_refused)
{
	static const size_t edges[] = {
		17, PREFIX, PREFIX + SEALED_CHUNK, PREFIX + 2 * SEALED_CHUNK, SEALED_LEN,
	};

	start(4);
	for (size_t i = 0; i < sizeof(edges) / sizeof(edges[0]); i++) {
		for (size_t len = edges[i] - 17; len <= edges[i] + 17; len++) {
			assert_int_equal(try_open(len), len == SEALED_LEN ? 0 : -EBADMSG);
		}
	}
}

TEST(chunks_cannot_be_moved_or_borrowed)
{
	uint8_t *first = sealed + PREFIX;
	uint8_t *second = first + SEALED_CHUNK;
	uint8_t kept[SEALED_CHUNK];

	start(5);
	memcpy(kept, first, SEALED_CHUNK);
	memcpy(first, second, SEALED_CHUNK);
	memcpy(second, kept, SEALED_CHUNK);
	assert_int_equal(try_open(SEALED_LEN), -EBADMSG);

	assert_int_equal(seal_three_chunks(), SEALED_LEN);
	memcpy(first, kept, SEALED_CHUNK);
	assert_int_equal(try_open(SEALED_LEN), -EBADMSG);

	assert_int_equal(seal_three_chunks(), SEALED_LEN);
	memmove(second, second + SEALED_CHUNK, SEALED_CHUNK);
	assert_int_equal(try_open(SEALED_LEN - SEALED_CHUNK), -EBADMSG);
}

TEST(another_key_is_told_from_damage)
{
	start(6);
	rig_start(RIG_SET, 7);
	assert_int_equal(try_open(SEALED_LEN), -ENOENT);
	memcpy(sealed + 8, rig.key.public_key.fingerprint, 4);
	assert_int_equal(try_open(SEALED_LEN), -EBADMSG);
}

TEST(chunk_by_chunk_is_the_same_format)
{
	struct ntru_seal_stream sealing;
	struct ntru_seal_stream opening;
	uint8_t out[CHUNK];

	start(8);
	assert_int_equal(ntru_seal_begin(&rig.ctx, &sealing, &rig.key.public_key, sealed, PREFIX),
			 PREFIX);
	assert_int_equal(ntru_open_begin(&rig.ctx, &opening, &rig.key, sealed, PREFIX), PREFIX);
	for (size_t i = 0; i < 3; i++) {
		const bool last = i == 2;
		const size_t len = last ? DATA_LEN % CHUNK : CHUNK;
		uint8_t *chunk = sealed + PREFIX + i * SEALED_CHUNK;

		assert_int_equal(
			ntru_seal_chunk(&sealing, data + i * CHUNK, len, last, chunk, len + 16),
			len + 16);
		assert_int_equal(ntru_open_chunk(&opening, chunk, len + 16, last, out, len), len);
		assert_memory_equal(out, data + i * CHUNK, len);
	}
	assert_all_bytes(&sealing, 0, sizeof(sealing));
	assert_all_bytes(&opening, 0, sizeof(opening));
	assert_int_equal(ntru_seal_chunk(&sealing, data, 1, true, out, sizeof(out)), -EINVAL);
	assert_int_equal(try_open(SEALED_LEN), 0);
}

TEST(a_misused_stream_ends)
{
	static const struct {
		size_t len;
		size_t room;
		bool last;
		int error;
	} misuses[] = {
		{CHUNK - 1, 2 * CHUNK, false, -EMSGSIZE},
		{CHUNK + 1, 2 * CHUNK, true, -EMSGSIZE},
		{0, 2 * CHUNK, true, -EMSGSIZE},
		{10, 25, true, -ENOBUFS},
	};
	struct ntru_seal_stream stream;

	start(9);
	/* An opening stream that sealed would reuse the sender's nonces. */
	assert_int_equal(ntru_open_begin(&rig.ctx, &stream, &rig.key, sealed, PREFIX), PREFIX);
	assert_int_equal(ntru_seal_chunk(&stream, data, 1, true, sealed, sizeof(sealed)), -EINVAL);

	for (size_t i = 0; i < sizeof(misuses) / sizeof(misuses[0]); i++) {
		assert_int_equal(
			ntru_seal_begin(&rig.ctx, &stream, &rig.key.public_key, sealed, PREFIX),
			PREFIX);
		assert_int_equal(ntru_seal_chunk(&stream, data, CHUNK, false, sealed, SEALED_CHUNK),
				 SEALED_CHUNK);
		assert_int_equal(ntru_seal_chunk(&stream, data, misuses[i].len, misuses[i].last,
						 sealed, misuses[i].room),
				 misuses[i].error);
		assert_all_bytes(&stream, 0, sizeof(stream));
	}
}

/* Fails each call of one kind in turn, and returns how many there are. */
static unsigned int fail_sealing(struct fault *fault, int expected)
{
	for (unsigned int n = 1;; n++) {
		*fault = (struct fault){.fail_at = n};

		const int len = seal_three_chunks();

		if (fault->calls < n) {
			assert_int_equal(len, SEALED_LEN);
			fault->fail_at = 0;
			return n - 1;
		}
		assert_int_equal(len, expected);
		assert_all_bytes(sealed, 0, SEALED_LEN);
	}
}

TEST(a_failing_back_end_gives_an_error_and_no_output)
{
	start(10);
	assert_true(fail_sealing(&rig.random, -ENODATA) >= 2);
	assert_true(fail_sealing(&rig.symmetric, -EIO) >= 8);

	rig.symmetric.calls = 0;
	assert_int_equal(try_open(SEALED_LEN), 0);
	for (unsigned int n = rig.symmetric.calls; n > 0; n--) {
		rig.symmetric = (struct fault){.fail_at = n};
		assert_int_equal(try_open(SEALED_LEN), -EIO);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_set_with_exact_buffers_at_odd_addresses),
		cmocka_unit_test(lengths_around_the_chunks),
		cmocka_unit_test(a_length_past_an_int_is_refused_before_any_work),
		cmocka_unit_test(a_flipped_bit_gives_no_data),
		cmocka_unit_test(data_that_is_cut_short_or_extended_is_refused),
		cmocka_unit_test(chunks_cannot_be_moved_or_borrowed),
		cmocka_unit_test(another_key_is_told_from_damage),
		cmocka_unit_test(chunk_by_chunk_is_the_same_format),
		cmocka_unit_test(a_misused_stream_ends),
		cmocka_unit_test(a_failing_back_end_gives_an_error_and_no_output),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
