/* SPDX-License-Identifier: Apache-2.0 */

/* Where a channel meets its transport. */

#include "link/channel/fragment.h"

#ifdef CONFIG_NTRU_LINK

#include <errno.h>

int ntru_channel_put(struct ntru_channel *channel, const struct ntru_address *to,
		     const uint8_t *packet, size_t len)
{
	/* A burst of fragments that has begun goes whole. */
	if (packet[0] < TYPE_FRAGMENT && channel_is_congested(channel)) {
		return 0;
	}

	const int err = channel->transport->send(channel->transport, to, packet, len);

	if (err == 0) {
		channel->stats.packets_sent++;
		channel->stats.bytes_sent += (uint32_t)len;
	}

	const uint32_t backlog = channel_backlog_ms(channel);

	if (backlog != 0) {
		channel_note_busy(channel, backlog);
	}
	return err;
}

/* Returns the length of `message`, 0 if the packet completes none, or -EBADMSG. */
static int take(struct ntru_channel *channel, const struct ntru_address *from, uint8_t *packet,
		size_t len, uint8_t **message)
{
	const uint8_t type = packet[0] & (uint8_t)~ROUND_MASK;

	if (type < TYPE_OFFER) {
		*message = packet;
		return (int)len;
	}
	if (type == TYPE_OFFER && len == CONTROL_SIZE) {
		return ntru_reassembly_take_offer(channel, from, packet, message);
	}
	if (type == TYPE_REQUEST && len == CONTROL_SIZE) {
		return ntru_dispatch_take_request(channel, packet);
	}
	if (type >= TYPE_FRAGMENT && len > NTRU_FRAGMENT_OVERHEAD) {
		return ntru_reassembly_take_fragment(channel, from, packet, len, message);
	}
	return -EBADMSG;
}

uint32_t ntru_channel_service(struct ntru_channel *channel)
{
	return sooner(ntru_dispatch_service(channel), ntru_reassembly_service(channel));
}

/* At least 1 while it moves, since the timer that ends it may not have been served yet. */
static uint32_t time_left(const struct ntru_transfer *transfer, uint32_t wait, uint32_t now)
{
	const uint32_t waited = now - transfer->since;

	return transfer->phase != TRANSFER_MOVING ? 0 : waited < wait ? wait - waited : 1;
}

uint32_t ntru_channel_listen_ms(const struct ntru_channel *channel)
{
	const uint32_t now = channel->now(channel->user);
	uint32_t left = 0;

	for (size_t i = 0; i < channel->dispatch_count; i++) {
		const struct ntru_dispatch *slot = &channel->dispatches[i];

		left = longer(left, time_left(&slot->transfer, slot->wait, now));
	}
	for (size_t i = 0; i < channel->reassembly_count; i++) {
		const struct ntru_transfer *transfer = &channel->reassemblies[i].transfer;

		left = longer(left,
			      time_left(transfer, transfer_patience_ms(channel, transfer), now));
	}
	return left;
}

int32_t ntru_channel_idle_ms(const struct ntru_channel *channel)
{
	bool busy = ntru_channel_sending(channel) || channel_backlog_ms(channel) != 0;

	for (size_t i = 0; i < channel->reassembly_count; i++) {
		busy |= channel->reassemblies[i].transfer.phase == TRANSFER_MOVING;
	}
	if (busy) {
		return -1;
	}
	return channel->was_busy
		       ? (int32_t)sooner(channel->now(channel->user) - channel->busy_until,
					 INT32_MAX)
		       : INT32_MAX;
}

int ntru_channel_receive(struct ntru_channel *channel, struct ntru_address *from, uint8_t **message,
			 uint32_t timeout_ms)
{
	if (channel == NULL || channel->transport == NULL || channel->now == NULL ||
	    message == NULL) {
		return -EINVAL;
	}

	const uint32_t start = channel->now(channel->user);
	uint32_t left = timeout_ms;

	do {
		const uint32_t due = ntru_channel_service(channel);
		struct ntru_address source = {0};
		uint8_t *packet = NULL;
		int len = channel->transport->receive(channel->transport, &source, &packet,
						      sooner(left, due));

		if (len > 0) {
			len = take(channel, &source, packet, (size_t)len, message);
		}
		if (len > 0) {
			if (from != NULL) {
				*from = source;
			}
			return len;
		}
		if (len == -EBADMSG) {
			channel->stats.refused++;
		} else if (len != 0 && len != -EAGAIN) {
			return len;
		}
		if (timeout_ms != NTRU_FOREVER) {
			left = timeout_ms - sooner(timeout_ms, channel->now(channel->user) - start);
		}
	} while (left > 0);

	return -EAGAIN;
}

#endif /* CONFIG_NTRU_LINK */
