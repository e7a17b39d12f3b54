/* SPDX-License-Identifier: Apache-2.0 */

/* Usage: round_trips SET COUNT. Prints how many came back as they were sent. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ntru/ntru.h>

#include "prng.h"

#define TRIPS_PER_KEY 1000

static struct prng prng = {1};
static struct ntru_workspace workspace;
static const struct ntru_ctx ctx = {&workspace, prng_fill, &prng, NULL};

static int round_trip(const struct ntru_private_key *key, size_t longest)
{
	uint8_t ciphertext[NTRU_CIPHERTEXT_SIZE_MAX];
	uint8_t sent[NTRU_MESSAGE_SIZE_MAX];
	uint8_t received[NTRU_MESSAGE_SIZE_MAX];
	int len;

	if (longest == 0) {
		len = ntru_kem_encapsulate(&ctx, &key->public_key, ciphertext, sizeof(ciphertext),
					   sent);
		return len > 0 && ntru_kem_decapsulate(&ctx, key, ciphertext, len, received) == 0 &&
		       memcmp(sent, received, NTRU_SECRET_SIZE) == 0;
	}

	const size_t sent_len = prng_below(&prng, longest + 1);

	prng_fill(&prng, sent, sent_len);
	len = ntru_encrypt(&ctx, &key->public_key, sent, sent_len, ciphertext, sizeof(ciphertext));
	return len > 0 &&
	       ntru_decrypt(&ctx, key, ciphertext, len, received, sizeof(received)) ==
		       (int)sent_len &&
	       memcmp(sent, received, sent_len) == 0;
}

int main(int argc, char **argv)
{
	const struct ntru_set *set = argc == 3 ? ntru_set_by_name(argv[1]) : NULL;
	uint8_t blob[NTRU_PRIVATE_KEY_SIZE_MAX];
	struct ntru_private_key key;
	unsigned long good = 0;

	if (set == NULL) {
		return 2;
	}
	for (unsigned long i = 0; i < strtoul(argv[2], NULL, 10); i++) {
		if (i % TRIPS_PER_KEY == 0 &&
		    ntru_keygen(&ctx, set, &key, blob, sizeof(blob)) < 0) {
			return 1;
		}
		good += round_trip(&key, ntru_set_info(set)->message_size);
	}
	printf("%lu\n", good);
	return 0;
}
