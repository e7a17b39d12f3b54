/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A node on Zephyr's UDP transport, which sends three readings to a port of the host's loopback
 * interface. Its test arguments are that port, and in hex its record and its private key.
 */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <cmdline.h>
#include <posix_board_if.h>
#include <zephyr/kernel.h>

#include <ntru/fragment.h>
#include <ntru/provision.h>
#include <ntru/session.h>
#include <ntru/transport_udp.h>
#include <ntru/zephyr.h>

#define MTU      512
#define READINGS 3

static struct ntru_workspace workspace;
static struct ntru_ctx ctx;
static struct ntru_link_identity identity;
static struct ntru_private_key key;
static struct ntru_udp_transport udp;
static struct ntru_channel channel;
static uint32_t delivered;

static int64_t now(void *user)
{
	return k_uptime_get();
}

static uint32_t now_32(void *user)
{
	return k_uptime_get_32();
}

static int copy_secret(void *user, uint32_t node, uint8_t secret[NTRU_LINK_SECRET_SIZE])
{
	memcpy(secret, identity.secret, NTRU_LINK_SECRET_SIZE);
	return 0;
}

static int reserve(void *user, uint32_t reserved)
{
	return 0;
}

static int put(void *user, const uint8_t *message, size_t len)
{
	return ntru_channel_send(&channel, identity.node, NULL, message, len);
}

static int next(void *user, uint8_t *payload, size_t size, uint32_t *id)
{
	*id = delivered;
	return snprintk((char *)payload, size, "reading %u", delivered);
}

static int acknowledged(void *user, uint32_t id)
{
	delivered++;
	return 0;
}

static int start(char **arguments)
{
	static uint8_t record[NTRU_PROVISION_NODE_SIZE(EES443EP1)];
	static uint8_t blob[NTRU_PRIVATE_KEY_SIZE_MAX];
	static uint8_t packet[MTU];
	const struct sockaddr_in local = {.sin_family = AF_INET, .sin_addr = INADDR_LOOPBACK_INIT};
	struct sockaddr_in gateway = local;
	const size_t record_len =
		hex2bin(arguments[1], strlen(arguments[1]), record, sizeof(record));
	const size_t blob_len = hex2bin(arguments[2], strlen(arguments[2]), blob, sizeof(blob));
	int err = ntru_provision_node_read(&identity, record, record_len);

	gateway.sin_port = htons(strtoul(arguments[0], NULL, 10));
	if (err == 0) {
		err = ntru_private_key_import(&ctx, &key, blob, blob_len);
	}
	return err != 0 ? err
			: ntru_udp_transport_open(&udp, (const struct sockaddr *)&local,
						  (const struct sockaddr *)&gateway, MTU, packet,
						  sizeof(packet));
}

int main(void)
{
	static uint8_t welcome[NTRU_SESSION_WELCOME_SIZE_MAX];
	static uint8_t record[64];
	static struct ntru_reassembly in = {.buffer = welcome, .size = sizeof(welcome)};
	static struct ntru_dispatch out = {.borrow = true};
	static struct ntru_link_sender sender = {
		.identity = &identity, .block = 1, .reserve = reserve};
	static struct ntru_session_node node = {
		.ctx = &ctx,
		.sender = &sender,
		.key = &key,
		.record = record,
		.record_size = sizeof(record),
		.now = now,
		.send = put,
		.next = next,
		.acknowledged = acknowledged,
	};
	char **arguments;
	int count;

	ctx = ntru_ctx_for(&workspace);
	native_get_test_cmd_line_args(&count, &arguments);

	const int err = count == 3 ? start(arguments) : -EINVAL;

	channel = (struct ntru_channel){
		.transport = &udp.transport,
		.now = now_32,
		.secret = copy_secret,
		.reassemblies = &in,
		.reassembly_count = 1,
		.dispatches = &out,
		.dispatch_count = 1,
	};
	while (err == 0 && delivered < READINGS) {
		uint32_t wait_ms;
		uint8_t *message;

		NTRU_IGNORE(ntru_session_node_poll(&node, &wait_ms));

		const int len = ntru_channel_receive(&channel, NULL, &message, wait_ms);

		if (len > 0) {
			NTRU_IGNORE(ntru_session_node_receive(&node, message, len));
		}
	}
	printk("error %d; %u fragments sent\n", err, channel.stats.fragments_sent);
	posix_exit(err != 0);
	return 0;
}
