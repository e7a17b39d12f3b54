/* SPDX-License-Identifier: Apache-2.0 */

/* Ciphertexts and sealed data of every set: honest ones, edited or not. */

#include "../keys.h"

#include <ntru/seal.h>

#include "sves/sves.h"

#define DATA_MAX (2 * NTRU_SEAL_CHUNK_SIZE + 2)

/* Returns an edited copy of `honest`, and changes `*len` to its length. */
static const uint8_t *edited(struct input *in, const uint8_t *honest, size_t *len)
{
	uint8_t *bytes = memcpy(exact(*len + 64), honest, *len);

	*len = edit(in, bytes, *len, *len + 64);
	return exact_copy(bytes, *len);
}

static void message(struct input *in)
{
	const struct ntru_private_key *key = &key_at(take8(in))->key;
	const struct ntru_set_info *info = &key->public_key.set->info;
	const size_t sent_len = take8(in) % (info->message_size + 1U);
	const size_t room = take8(in);
	uint8_t *sent = exact(sent_len);
	uint8_t *honest = exact(info->ciphertext_size);
	uint8_t *out = exact(room);
	size_t len = info->ciphertext_size;

	if (!SET_IS(key->public_key.set, SVES)) {
		return;
	}
	take_into(in, sent, LESSER(sent_len, 8));
	assert_int_equal(ntru_encrypt(&context, &key->public_key, sent, sent_len, honest, len),
			 len);

	const uint8_t *ciphertext = edited(in, honest, &len);
	const int result = ntru_decrypt(&context, key, ciphertext, len, out, room);

	assert_true(all_are(context.workspace, 0, sizeof(*context.workspace)));
	if (!same_bytes(ciphertext, len, honest, info->ciphertext_size)) {
		assert_int_equal(result, -EBADMSG);
	} else if (room < sent_len) {
		assert_int_equal(result, -ENOBUFS);
	} else {
		assert_true(result >= 0 && same_bytes(out, result, sent, sent_len));
	}
	assert_true(result >= 0 || all_are(out, UNTOUCHED, room));
}

static void encapsulation(struct input *in)
{
	const struct ntru_private_key *key = &key_at(take8(in))->key;
	const size_t honest_len = key->public_key.set->info.ciphertext_size;
	uint8_t *honest = exact(honest_len);
	uint8_t sent[NTRU_SECRET_SIZE];
	uint8_t received[NTRU_SECRET_SIZE];
	size_t len = honest_len;

	assert_int_equal(ntru_kem_encapsulate(&context, &key->public_key, honest, len, sent), len);

	const uint8_t *ciphertext = edited(in, honest, &len);
	const bool same = same_bytes(ciphertext, len, honest, honest_len);
	const bool implicit = !SET_IS(key->public_key.set, SVES) && len == honest_len;
	const int result = ntru_kem_decapsulate(&context, key, ciphertext, len, received);

	assert_int_equal(result, same || implicit ? 0 : -EBADMSG);
	assert_int_equal(memcmp(sent, received, sizeof(sent)) == 0, same);
	assert_true(result == 0 || all_are(received, 0, sizeof(received)));
}

/* Bytes that no encryption made. Only a KEM with implicit rejection takes them. */
static void raw(struct input *in)
{
	const struct ntru_private_key *key = &key_at(take8(in))->key;
	const size_t len = key->public_key.set->info.ciphertext_size;
	uint8_t *ciphertext = exact(len);
	uint8_t secret[NTRU_SECRET_SIZE];

	take_into(in, ciphertext, len);
	assert_int_equal(ntru_kem_decapsulate(&context, key, ciphertext, len, secret),
			 SET_IS(key->public_key.set, SVES) ? -EBADMSG : 0);
}

static void sealed(struct input *in)
{
	const struct ntru_private_key *key = &key_at(take8(in))->key;
	const size_t sent_len = take16(in) % (DATA_MAX + 1);
	const uint8_t *sent = exact(sent_len);
	uint8_t honest[NTRU_SEALED_SIZE_MAX(DATA_MAX)];
	const int honest_len =
		ntru_seal(&context, &key->public_key, sent, sent_len, honest, sizeof(honest));
	size_t len = honest_len;

	assert_true(honest_len > 0);

	const uint8_t *data = edited(in, honest, &len);
	const size_t room = take8(in) % 2 != 0 ? len : sent_len;
	uint8_t *out = memset(exact(room), 0, room);
	const int result = ntru_open(&context, key, data, len, out, room);

	if (same_bytes(data, len, honest, honest_len)) {
		assert_true(result >= 0 && same_bytes(out, result, sent, sent_len));
	} else {
		assert_true(result < 0 && all_are(out, 0, room));
	}
}

static void seeds(void)
{
	for (size_t set = 0; set < SET_COUNT; set++) {
		(void)key_at(set);
		SEED(NULL, 0, set, 4, 200, 1, 0, 0, 9, 1);
		SEED(NULL, 0, set, 1, 0, 0, 9, 1);
	}
}

TARGET(seeds, message)
TARGET(seeds, encapsulation)
TARGET(seeds, raw)
TARGET(seeds, sealed)
