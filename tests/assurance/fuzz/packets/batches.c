/* SPDX-License-Identifier: Apache-2.0 */

/* Batches from a node gone bad, one after another, into the gateway's dictionary. */

#include "../fuzz.h"

#include <errno.h>

#include <ntru/senml.h>

#include "service/gateway_batch.h"

static unsigned int taken;

static int take_pack(void *user, uint32_t node, const uint8_t *cbor, size_t len)
{
	(void)user, (void)node, (void)exact_copy(cbor, len);
	taken++;
	return 0;
}

static void prepare_batches(void)
{
	/* An entry and two readings; then one more, with notes. */
	SEED(NULL, 0, 0, 19, 0, 7, 6, 0, 0xfe, 't', 0, 'V', 0, 0x78, 2, 0, 2, 1, 0, 0x38, 0, 2, 0,
	     0, 15, 0x81, 7, 7, 0x84, 0, 's', 0, 0, 1, 'x', 0x88, 3, 2, 5, 0);
}

static void batches(struct input *in)
{
	struct ntru_dictionary *dictionary = &(struct ntru_dictionary){0};
	struct ntru_session_arrival arrival = {0};

	for (int count = 0; count < 8 && in->len > 0; count++) {
		const uint8_t event = take8(in);
		const size_t len = take8(in);
		const uint32_t node = event == 0xff ? 2 : 1;
		uint8_t *batch = exact(len);

		take_into(in, batch, len);
		arrival.session += event & 1;
		taken = 0;

		const int err = ntru_dictionary_read(dictionary, node, &arrival, batch, len,
						     take_pack, NULL);

		assert_true(err == 0 ? taken >= 1 && taken <= BATCH_READINGS_MAX
				     : err == -EBADMSG && taken == 0);
		(void)ntru_dictionary_memo(dictionary, node,
					   exact(BATCH_ENTRIES * BATCH_DIGEST_SIZE));

		/* Of a repeat, only the last reading comes again. */
		taken = 0;
		assert_int_equal(ntru_dictionary_read(dictionary, node, &arrival, batch, len,
						      take_pack, NULL),
				 err);
		assert_int_equal(taken, err == 0);
	}
}

TARGET(prepare_batches, batches)
