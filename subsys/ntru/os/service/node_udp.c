/* SPDX-License-Identifier: Apache-2.0 */

/* A node on UDP. While the network is down, its datagrams count as lost. */

#include "os/service/node.h"

#include <errno.h>

#include <zephyr/net/net_ip.h>

#include <ntru/transport_udp.h>

static uint8_t packet[CONFIG_NTRU_NODE_UDP_MTU];
static struct ntru_udp_transport udp;

int ntru_node_line_open(struct ntru_node *node, uint8_t buffer[NODE_BUFFER_SIZE])
{
	static const char address[] = CONFIG_NTRU_NODE_UDP_GATEWAY;
	struct sockaddr gateway = {0};

	if (!net_ipaddr_parse(address, sizeof(address) - 1, &gateway)) {
		return ntru_node_stop("address " CONFIG_NTRU_NODE_UDP_GATEWAY, -EINVAL);
	}

	const int err = ntru_udp_transport_open(&udp, NULL, &gateway, sizeof(packet), packet,
						sizeof(packet));

	ntru_node_allow_fragments(node->channel, buffer);
	node->channel->transport = &udp.transport;
	return err == 0 ? 0 : ntru_node_stop("UDP socket", err);
}

bool ntru_node_line_is_up(struct ntru_node *node)
{
	return true;
}

uint64_t ntru_node_line_cost(const struct ntru_power_model *power, size_t *len)
{
	return ntru_energy_send(power, *len);
}
