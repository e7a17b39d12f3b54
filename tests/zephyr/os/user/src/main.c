/* SPDX-License-Identifier: Apache-2.0 */

/* Threads in user mode, behind the MPU: the core works, and what needs the kernel is refused. */

#include <string.h>

#include <zephyr/app_memory/partitions.h>
#include <zephyr/random/random.h>
#include <zephyr/ztest.h>
#include <zephyr/ztest_error_hook.h>

#include <ntru/keys.h>
#include <ntru/queue_flash.h>
#include <ntru/seal.h>
#include <ntru/transport_uart.h>
#include <ntru/zephyr.h>
#include <ntru_compat/flash_map.h>

#define CONSOLE DEVICE_DT_GET(DT_CHOSEN(zephyr_console))
#define QUEUE   PARTITION_ID(queue_partition)
#define NODE    7

static const uint8_t text[] = "21.5";
static const uint8_t secret[NTRU_LINK_SECRET_SIZE] = {1};
static const uint8_t other_secret[NTRU_LINK_SECRET_SIZE] = {2};

static ZTEST_BMEM struct ntru_workspace workspace;
static ZTEST_BMEM struct ntru_ctx ctx;
static ZTEST_BMEM uint8_t blob[NTRU_PRIVATE_KEY_SIZE_MAX];
static ZTEST_BMEM uint8_t sealed[NTRU_LINK_MESSAGE_SIZE_MAX(sizeof(text))];

/* The supervisor prepares these, and hands them over. */
static ZTEST_BMEM struct ntru_keyring ring;
static ZTEST_BMEM struct ntru_queue queue;
static ZTEST_BMEM struct ntru_link_identity identity;
static ZTEST_BMEM struct ntru_link_sender sender;

static ZTEST_BMEM unsigned int expected_reason;
static volatile uint32_t kernel_variable; /* Or the compiler would put it in flash. */

static int own_random(void *user, uint8_t *out, size_t len)
{
	return sys_csrand_get(out, len);
}

static void *prepare(void)
{
	ctx = ntru_ctx_for(&workspace);
	if (IS_ENABLED(CONFIG_NTRU_RANDOM_SEED)) {
		ctx.random = own_random;
	}
	zassert_ok(ntru_key_store_open_default(&ring.store));
	zassert_ok(ntru_keyring_load(&ring, &ctx));
	zassert_ok(ntru_keyring_rotate(&ring));
	identity = (struct ntru_link_identity){NODE, secret, ring.keys[0].public_key};

	const int len =
		ntru_public_key_export(&identity.gateway, NTRU_FORMAT_BLOB, blob, sizeof(blob));

	zassert_ok(ntru_keyring_enrol(&ring, NODE, secret, blob, len));
	zassert_ok(ntru_sender_init(&sender, &identity));
	zassert_ok(ntru_queue_open(&queue, QUEUE, NODE, 1, sizeof(text)));
	zassert_ok(ntru_queue_push(&queue, text, sizeof(text), 0));
	return NULL;
}

static void before(void *fixture)
{
	expected_reason = K_ERR_KERNEL_OOPS;
}

void ztest_post_fatal_error_hook(unsigned int reason, const struct arch_esf *pEsf)
{
	/* Renode does not give the cause of a memory fault. */
	if (reason == K_ERR_CPU_EXCEPTION) {
		reason = K_ERR_ARM_MEM_DATA_ACCESS;
	}
	if (reason != expected_reason) {
		printk("the thread ended for reason %u\n", reason);
		TC_END_REPORT(TC_FAIL);
		k_fatal_halt(reason);
	}
	ztest_test_pass();
}

ZTEST_SUITE(user_mode, NULL, prepare, before, NULL, NULL);

/* Without this, the others would prove nothing. */
ZTEST_USER(user_mode, test_the_mpu_stops_a_read_of_kernel_memory)
{
	expected_reason = K_ERR_ARM_MEM_DATA_ACCESS;
	ztest_set_fault_valid(true);
	zassert_unreachable("read %u", kernel_variable);
}

ZTEST_USER(user_mode, test_both_schemes_make_keys_seal_and_open)
{
	struct ntru_private_key key;
	uint8_t opened[sizeof(text)];

	for (size_t i = 0; ntru_set_at(i) != NULL; i++) {
		zassert_true(ntru_keygen(&ctx, ntru_set_at(i), &key, blob, sizeof(blob)) > 0);

		const int len = ntru_seal(&ctx, &key.public_key, text, sizeof(text), sealed,
					  sizeof(sealed));

		zassert_equal(ntru_open(&ctx, &key, sealed, len, opened, sizeof(opened)),
			      sizeof(text));
		zassert_mem_equal(opened, text, sizeof(text));
	}
}

ZTEST_USER(user_mode, test_the_generator_serves_it_and_the_seed_does_not)
{
	const struct ntru_ctx own = ntru_ctx_for(&workspace);

	zassert_equal(ntru_keygen(&own, NTRU_SET(NTRU_DEFAULT), NULL, blob, sizeof(blob)),
		      IS_ENABLED(CONFIG_NTRU_RANDOM_SEED) ? -EPERM
							  : NTRU_PRIVATE_KEY_SIZE(NTRU_DEFAULT));
}

static int keep_nothing(void *user, uint32_t reserved)
{
	return 0;
}

static int find(void *user, uint32_t node, struct ntru_link_peer *peer)
{
	*peer = (struct ntru_link_peer){.secret = secret};
	return 0;
}

static int store_nothing(void *user, uint32_t node, uint32_t counter)
{
	return 0;
}

/* The private key is in flash, which this MPU lets every thread read. */
ZTEST_USER(user_mode, test_the_link_works_with_callbacks_of_its_own)
{
	struct ntru_link_sender own = {.identity = &identity, .block = 1, .reserve = keep_nothing};
	const struct ntru_link_gateway gateway = {
		.keys = ring.keys, .key_count = 1, .find = find, .store = store_nothing};
	const int len = ntru_link_send(&ctx, &own, text, sizeof(text), sealed, sizeof(sealed));
	uint8_t opened[sizeof(text)];
	uint32_t node;

	zassert_equal(ntru_link_receive(&ctx, &gateway, sealed, len, &node, opened, sizeof(opened)),
		      sizeof(text));
	zassert_mem_equal(opened, text, sizeof(text));
	zassert_equal(
		ntru_link_receive(&ctx, &ring.link, sealed, len, &node, opened, sizeof(opened)),
		-EPERM);
}

ZTEST_USER(user_mode, test_counters_are_refused)
{
	const struct ntru_provision_gateway record = {0};
	struct ntru_link_gateway gateway;
	struct ntru_link_sender own;
	uint32_t boot;

	zassert_equal(ntru_count_boot(&boot), -EPERM);
	zassert_equal(ntru_sender_init(&own, &identity), -EPERM);
	zassert_equal(ntru_gateway_init(&gateway, &record, NULL), -EPERM);
	zassert_equal(ntru_link_send(&ctx, &sender, text, sizeof(text), sealed, sizeof(sealed)),
		      -EPERM);
}

ZTEST_USER(user_mode, test_changes_to_keys_are_refused)
{
	const int len =
		ntru_public_key_export(&identity.gateway, NTRU_FORMAT_BLOB, blob, sizeof(blob));
	struct ntru_key_store store;

	zassert_equal(ntru_key_store_open_default(&store), -EPERM);
	zassert_equal(ntru_keyring_load(&ring, &ctx), -EPERM);
	zassert_equal(ntru_keyring_rotate(&ring), -EPERM);
	zassert_equal(ntru_keyring_enrol(&ring, NODE + 1, other_secret, blob, len), -EPERM);
	zassert_equal(ntru_keyring_revoke(&ring, NODE), -EPERM);
	zassert_equal(ntru_keyring_count(&ring), 1);
}

ZTEST_USER(user_mode, test_the_queue_in_flash_is_refused)
{
	struct ntru_reading reading;
	struct ntru_queue own;

	zassert_equal(ntru_queue_open(&own, QUEUE, NODE, 2, sizeof(text)), -EPERM);
	zassert_equal(ntru_queue_push(&queue, text, sizeof(text), 0), -EPERM);
	zassert_equal(ntru_queue_peek(&queue, &reading, 0), -EPERM);
}

ZTEST_USER(user_mode, test_listening_to_a_uart_is_refused)
{
	struct ntru_uart_transport line = {0};

	zassert_equal(ntru_uart_listen(&line.receiver, CONSOLE, blob, sizeof(blob)), -EPERM);
	zassert_equal(ntru_uart_receive(&line.receiver, &line.reader, K_NO_WAIT), -EPERM);
	zassert_equal(ntru_uart_transport_init(&line, CONSOLE, NTRU_TRANSPORT_MTU_MIN, sealed,
					       sizeof(sealed), blob, sizeof(blob)),
		      -EPERM);
}

ZTEST_USER(user_mode, test_the_totals_are_refused)
{
	struct ntru_energy_total total;

	zassert_equal(ntru_energy_get(NTRU_OP_KEYGEN, &total), -EPERM);
}

ZTEST_USER(user_mode, test_a_call_with_no_error_to_return_ends_the_thread)
{
	ztest_set_fault_valid(true);
	ntru_energy_reset();
	zassert_unreachable();
}
