/* SPDX-License-Identifier: Apache-2.0 */

/* Any bytes of any length as a key, up to the checks that one set's proofs take over. */

#ifdef CONFIG_NTRU_NEEDS_SNTRUP

#include "sves/private_key.c"

#include "sntrup/keys.h"
#include "proof.h"

/* Takes the place of ntru_sves_element_check(); see unpack.c. */
int element_contract(const struct ntru_set *set, const uint8_t *element)
{
	CLAIM(SET_IS(set, SVES), "the set is NTRUEncrypt's");
	READABLE(element, set->info.ciphertext_size);
	return nondet_bool() ? 0 : -EBADMSG;
}

/* Takes the place of check_pair(); see secret.c. */
int pair_contract(const struct ntru_ctx *ctx, const struct ntru_private_key *key)
{
	const struct ntru_set *set = key->public_key.set;
	const uint8_t *start = key->secret - set->info.public_key_size;
	const size_t len = nondet_size();

	CLAIM(SET_IS(set, SVES), "the set is NTRUEncrypt's");
	CLAIM(key->form == SVES_TAG_INDICES || key->form == SVES_TAG_TRITS, "the form is known");
	CLAIM(key->public_key.element == start + BLOB_HEADER_SIZE, "F follows the public key");
	if (ntru_sves_secret_fits(set, key->form, len)) {
		READABLE(key->secret, len);
	}
	return any_status();
}

/* See prime_key.c. */
int ntru_sntrup_check_private(const struct ntru_sntrup_set *set, void *work,
			      const uint8_t *public_key, const uint8_t *smalls, const uint8_t *tail)
{
	READABLE(public_key, set->public_key_size);
	READABLE(smalls, 2 * (size_t)set->small_size);
	READABLE(tail, set->small_size + SNTRUP_HASH_SIZE);
	return any_status();
}

int ntru_sntrup_key_hash(const struct ntru_sntrup_set *set, uint8_t *key_hash,
			 const uint8_t *public_key)
{
	READABLE(public_key, set->public_key_size);
	for (size_t i = 0; i < SNTRUP_HASH_SIZE; i++) {
		key_hash[i] = nondet_u8();
	}
	return any_status();
}

static const struct ntru_set *any_set(void)
{
	return ntru_set_at(nondet_size());
}

static void check_public(const struct ntru_public_key *key, int status)
{
	if (status != 0) {
		CLAIM(key->set == NULL && key->element == NULL, "a refused key is empty");
		return;
	}
	READABLE(key->element, key->set->info.public_key_size - BLOB_HEADER_SIZE);
	REACH(key->set == NTRU_SET(EES743EP1), "a key of NTRUEncrypt");
	REACH(key->set == NTRU_SET(SNTRUP761), "a key of Streamlined NTRU Prime");
}

void prove_public_key(void)
{
	const size_t len = any_length();
	const uint8_t *data = any_bytes(len);
	struct ntru_public_key key;
	const int status = nondet_bool() ? ntru_public_key_import(&key, data, len)
					 : ntru_public_key_import_raw(&key, any_set(), data, len);

	check_public(&key, status);
	REACH(status == 0 && len == NTRU_PUBLIC_DER_SIZE(EES443EP1) && data[0] == 0x30, "DER");
}

void prove_private_key(void)
{
	const struct ntru_ctx ctx = {.workspace = any_bytes(sizeof(struct ntru_workspace))};
	const size_t len = any_length();
	const uint8_t *data = any_bytes(len);
	struct ntru_private_key key;
	const int status = nondet_bool()
				   ? ntru_private_key_import(&ctx, &key, data, len)
				   : ntru_private_key_import_raw(&ctx, &key, any_set(), data, len);

	check_public(&key.public_key, status);
	CLAIM(status == 0 || key.secret == NULL, "a refused key has no secret");
	REACH(status == 0 && key.form == SVES_TAG_TRITS, "F as trits");
	REACH(status == 0 && key.form == SVES_TAG_INDICES, "F as positions");
}

#endif
