/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A gateway's channel and an honest node's, on a line that the input works. The input also plays a
 * second node, whose secret it has, so that any packet of that node bears the right tag.
 */

#include "../fuzz.h"

#include "link/channel/fragment.h"

#define HONEST    1
#define ROGUE     2
#define LONGEST   1400
#define LOG_SIZE  128
#define STEPS_MAX 64

enum {
	NODE,
	GATEWAY,
};

enum step {
	SEND,
	PASS,
	PASS_ALL,
	LOSE,
	REPLAY,
	ALTER,
	WAIT,
	OFFER,
	FRAGMENT,
	REQUEST,
	STEP_KINDS,
};

struct packet {
	uint8_t bytes[NTRU_FRAGMENT_PACKET_MAX + 8];
	size_t len;
	int to;
};

struct end {
	struct ntru_transport transport;
	struct ntru_channel channel;
	struct ntru_reassembly reassemblies[3];
	struct ntru_dispatch dispatches[2];
	struct input arriving;
	struct input sent[STEPS_MAX + 1];
	size_t sent_count;
	struct input received;
};

static struct {
	struct end ends[2];
	struct packet log[LOG_SIZE]; /* the last packets sent */
	size_t head;
	size_t tail;
	uint32_t now;
	struct ntru_transfer forged;
} net;

static uint32_t now(void *user)
{
	(void)user;
	return net.now;
}

static int secret(void *user, uint32_t node, uint8_t out[NTRU_LINK_SECRET_SIZE])
{
	memset(out, (int)node, NTRU_LINK_SECRET_SIZE);
	return node == HONEST || (node == ROGUE && user == &net.ends[GATEWAY]) ? 0 : -ENOENT;
}

static int transmit(struct ntru_transport *transport, const struct ntru_address *to,
		    const uint8_t *bytes, size_t len)
{
	struct packet *packet = &net.log[net.head++ % LOG_SIZE];

	(void)to;
	assert_in_range(len, 1, transport->mtu);
	memcpy(packet->bytes, bytes, len);
	packet->len = len;
	packet->to = transport == &net.ends[NODE].transport ? GATEWAY : NODE;
	net.tail += net.head - net.tail > LOG_SIZE;
	return 0;
}

static int listen(struct ntru_transport *transport, struct ntru_address *from, uint8_t **packet,
		  uint32_t timeout_ms)
{
	struct input *arriving = &((struct end *)transport)->arriving;
	const struct input taken = take_bytes(arriving, arriving->len);

	(void)from, (void)timeout_ms;
	*packet = exact_copy(taken.bytes, taken.len);
	return taken.len > 0 ? (int)taken.len : -EAGAIN;
}

static bool was_sent(const struct end *end, const uint8_t *message, size_t len)
{
	for (size_t i = 0; i < end->sent_count; i++) {
		if (same_bytes(end->sent[i].bytes, end->sent[i].len, message, len)) {
			return true;
		}
	}
	return false;
}

/* With no bytes, the end only does what is due. */
static void arrive(int to, const uint8_t *bytes, size_t len)
{
	struct end *end = &net.ends[to];
	uint8_t *message = NULL;

	end->arriving = (struct input){bytes, len};

	const int got = ntru_channel_receive(&end->channel, NULL, &message, 0);

	if (got < 0) {
		assert_int_equal(got, -EAGAIN);
		return;
	}
	end->received = (struct input){exact_copy(message, got), got};
	for (size_t i = 0; i < end->channel.reassembly_count; i++) {
		const struct ntru_reassembly *slot = &end->reassemblies[i];

		/* Whatever the rogue does, what is put together in the honest node's name is right.
		 */
		if (message == slot->buffer) {
			assert_true(transfer_node(&slot->transfer) == ROGUE ||
				    was_sent(&net.ends[!to], message, got));
			return;
		}
	}
	assert_true(same_bytes(message, got, bytes, len));
}

static void pass(size_t count)
{
	for (; count > 0 && net.tail < net.head; count--) {
		const struct packet packet = net.log[net.tail++ % LOG_SIZE];

		arrive(packet.to, packet.bytes, packet.len);
	}
}

static void wait(uint32_t ms)
{
	net.now += ms;
	arrive(NODE, (const uint8_t *)"", 0);
	arrive(GATEWAY, (const uint8_t *)"", 0);
}

static int send(int from, uint32_t node, size_t len, uint8_t first, uint8_t rest)
{
	struct end *end = &net.ends[from];
	uint8_t *message = exact(len);

	for (size_t i = 0; i < len; i++) {
		message[i] = (uint8_t)(i == 0 ? first : rest * i + i / 256);
	}
	if (node == HONEST) {
		end->sent[end->sent_count++] = (struct input){message, len};
	}
	return ntru_channel_send(&end->channel, node, NULL, message, len);
}

/* Tags a packet as the holder of the transfer's key would, and gives it to the gateway. */
static void forge(const struct ntru_transfer *transfer, uint8_t *packet, size_t len)
{
	struct ntru_transport anywhere = {.mtu = SIZE_MAX, .send = transmit};
	struct ntru_channel channel = {.transport = &anywhere};

	assert_int_equal(ntru_transfer_send(&channel, transfer, NULL, packet, len), 0);
	net.head--;
	arrive(GATEWAY, packet, len);
}

static void forge_offer(struct input *in)
{
	uint8_t packet[CONTROL_SIZE] = {TYPE_OFFER | (take8(in) & ROUND_MASK)};
	uint8_t *name = net.forged.name;

	put_be32(name + NAME_NODE, ROGUE);
	take_into(in, name + NAME_DIGEST, NAME_SIZE - NAME_DIGEST);
	/* For a name that no transfer can have, the key stays the last one's. */
	ntru_transfer_begin(&net.ends[GATEWAY].channel, &net.forged, false);
	memcpy(packet + 1, name, NAME_SIZE);
	forge(&net.forged, packet, sizeof(packet));
}

static void forge_fragment(struct input *in)
{
	const size_t index = take16(in) % NTRU_FRAGMENT_COUNT_MAX;
	const size_t len = (piece_length(&net.forged, index) + take8(in)) % 256;
	uint8_t packet[NTRU_FRAGMENT_PACKET_MAX] = {0};

	put_be16(packet, TYPE_FRAGMENT << 8 | transfer_label(&net.forged) << INDEX_BITS | index);
	forge(&net.forged, packet, len + NTRU_FRAGMENT_OVERHEAD);
}

static void forge_request(struct input *in)
{
	const struct ntru_transfer *transfer =
		&net.ends[GATEWAY].dispatches[take8(in) % 2].transfer;
	uint8_t packet[CONTROL_SIZE] = {TYPE_REQUEST | (take8(in) & ROUND_MASK),
					transfer_label(transfer)};

	take_into(in, packet + REQUEST_FIRST, CONTROL_SIZE - CONTROL_TAG_SIZE - REQUEST_FIRST);
	if (transfer_node(transfer) == ROGUE) {
		forge(transfer, packet, sizeof(packet));
	}
}

static void step(struct input *in)
{
	const enum step kind = take8(in) % STEP_KINDS;

	if (kind == SEND) {
		const uint8_t route = take8(in) % 3;
		const size_t len = take16(in) % (LONGEST + 50);
		const uint8_t first = take8(in);
		const int err = send(route > 0, route == 2 ? ROGUE : HONEST, len, first, take8(in));

		assert_true(err == 0 || err == -EBUSY || err == -EMSGSIZE);
	} else if (kind == PASS || kind == PASS_ALL) {
		pass(kind == PASS ? 1 : take8(in));
	} else if (kind == LOSE) {
		net.tail += net.tail < net.head;
	} else if (kind == REPLAY || kind == ALTER) {
		const uint8_t which = take8(in);
		struct packet packet = net.log[(net.head - 1 - which / 2) % LOG_SIZE];

		if (kind == ALTER) {
			packet.len = edit(in, packet.bytes, packet.len, sizeof(packet.bytes));
		}
		arrive(packet.to ^ (which & 1), packet.bytes, packet.len);
	} else if (kind == WAIT) {
		wait(20U * take8(in));
	} else if (kind == OFFER) {
		forge_offer(in);
	} else if (kind == FRAGMENT) {
		forge_fragment(in);
	} else {
		forge_request(in);
	}
}

static void start(struct end *end, size_t mtu, uint8_t shape)
{
	end->transport = (struct ntru_transport){.mtu = mtu, .send = transmit, .receive = listen};
	end->channel = (struct ntru_channel){
		.transport = &end->transport,
		.gateway = end == &net.ends[GATEWAY],
		.now = now,
		.secret = secret,
		.user = end,
		.reassemblies = end->reassemblies,
		.reassembly_count = 1 + shape % 3,
		.dispatches = end->dispatches,
		.dispatch_count = 1 + shape / 3 % 2,
		.tries = 4,
	};
	for (size_t i = 0; i < COUNT_OF(end->reassemblies); i++) {
		end->reassemblies[i].size = LONGEST >> 2 * i;
		end->reassemblies[i].buffer = exact(end->reassemblies[i].size);
	}
	end->dispatches[0] =
		(struct ntru_dispatch){.buffer = exact(44), .size = 44, .borrow = true};
	end->dispatches[1] = (struct ntru_dispatch){.buffer = exact(300), .size = 300};
}

static void fragments(struct input *in)
{
	const size_t mtu = NTRU_TRANSPORT_MTU_MIN + take8(in) % 248;
	const uint8_t shape = take8(in);

	memset(&net, 0, sizeof(net));
	net.now = UINT32_MAX - 1000;
	start(&net.ends[NODE], mtu, shape / 6);
	start(&net.ends[GATEWAY], mtu, shape);
	for (int steps = 0; steps < STEPS_MAX && in->len > 0; steps++) {
		step(in);
	}

	/* Left alone, both ends fall silent, and then a message gets through each way. */
	for (int i = 0; i < 16; i++) {
		wait(45000); /* one and a half of the longest round trip */
	}
	net.tail = net.head;
	for (int from = NODE; from <= GATEWAY; from++) {
		struct end *end = &net.ends[from];
		const struct input *received = &net.ends[!from].received;

		assert_false(ntru_channel_sending(&end->channel));
		assert_int_equal(send(from, HONEST, mtu + 1, 0xfe, 3), 0);
		pass(16);
		assert_false(ntru_channel_sending(&end->channel));
		assert_true(same_bytes(received->bytes, received->len,
				       end->sent[end->sent_count - 1].bytes, mtu + 1));
	}
}

static void fragment_seeds(void)
{
	SEED("", 0, 0, 11, SEND, 0, 4, 0, 1, 7, PASS, PASS, PASS, LOSE, PASS_ALL, 200, REPLAY, 4);
	SEED("", 0, 90, 35, SEND, 1, 0, 200, 1, 4, SEND, 1, 1, 0, 1, 2, WAIT, 20, PASS_ALL, 30);
	SEED("", 0, 9, 2, SEND, 0, 0, 99, 1, 1, PASS, PASS, ALTER, 2, 1, 0, 0, 5, 1, PASS_ALL, 9);
	SEED("", 0, 0, 2, OFFER, 0, 1, 2, 3, 4, 0, 20, 14, FRAGMENT, 0, 1, 0, FRAGMENT, 0, 0, 0);
	SEED("", 0, 0, 5, SEND, 2, 0, 90, 1, 1, REQUEST, 0, 0, 0, 1, 0xff);
}

TARGET(fragment_seeds, fragments)
