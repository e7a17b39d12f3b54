/* SPDX-License-Identifier: Apache-2.0 */

#include "os/service/node.h"

static uint8_t copies[2][NTRU_NODE_RECORD_SIZE];
static struct ntru_reassembly reassembly;
static struct ntru_dispatch dispatches[] = {
	{.buffer = copies[0], .size = sizeof(copies[0]), .borrow = true},
	{.buffer = copies[1], .size = sizeof(copies[1]), .borrow = true},
};

void ntru_node_allow_fragments(struct ntru_channel *channel, uint8_t buffer[NODE_BUFFER_SIZE])
{
	reassembly.buffer = buffer;
	reassembly.size = NODE_BUFFER_SIZE;
	channel->reassemblies = &reassembly;
	channel->reassembly_count = NODE_HAS_SESSION ? 1 : 0;
	channel->dispatches = dispatches;
	channel->dispatch_count = ARRAY_SIZE(dispatches);
}
