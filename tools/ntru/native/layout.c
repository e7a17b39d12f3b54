/* SPDX-License-Identifier: Apache-2.0 */

/* What ctypes cannot see: macros, and the sizes of the structs that structs.py mirrors. */

#include <ntru/provision.h>
#include <ntru/seal.h>
#include <ntru/session.h>

#define EXPORT(name, value)                                                                        \
	extern const size_t ntru_layout_##name;                                                    \
	const size_t ntru_layout_##name = (value)

EXPORT(workspace, sizeof(struct ntru_workspace));
EXPORT(message_overhead, NTRU_LINK_MESSAGE_SIZE_MAX(0));
EXPORT(frame_message_max, NTRU_FRAME_MESSAGE_MAX);
EXPORT(nodes_max, NTRU_PROVISION_NODES_MAX);
EXPORT(record_max, NTRU_SESSION_OVERHEAD + NTRU_LINK_PAYLOAD_MAX);
EXPORT(seal_header, NTRU_SEAL_HEADER_SIZE);
EXPORT(seal_chunk, NTRU_SEAL_CHUNK_SIZE);
EXPORT(seal_tag, NTRU_SEAL_TAG_SIZE);
EXPORT(seal_stream, sizeof(struct ntru_seal_stream));
EXPORT(session_node, sizeof(struct ntru_session_node));
EXPORT(session_slot, sizeof(struct ntru_session_slot));
EXPORT(session_reply, sizeof(struct ntru_session_reply));

EXPORT(Ctx, sizeof(struct ntru_ctx));
EXPORT(SetInfo, sizeof(struct ntru_set_info));
EXPORT(PublicKey, sizeof(struct ntru_public_key));
EXPORT(PrivateKey, sizeof(struct ntru_private_key));
EXPORT(Stats, sizeof(struct ntru_link_stats));
EXPORT(Identity, sizeof(struct ntru_link_identity));
EXPORT(Sender, sizeof(struct ntru_link_sender));
EXPORT(Peer, sizeof(struct ntru_link_peer));
EXPORT(Gateway, sizeof(struct ntru_link_gateway));
EXPORT(FrameReader, sizeof(struct ntru_frame_reader));
EXPORT(Seed, sizeof(struct ntru_provision_seed));
EXPORT(Entry, sizeof(struct ntru_provision_entry));
EXPORT(GatewayRecord, sizeof(struct ntru_provision_gateway));
EXPORT(SessionNode, offsetof(struct ntru_session_node, state));
EXPORT(Arrival, sizeof(struct ntru_session_arrival));
EXPORT(SessionGateway, sizeof(struct ntru_session_gateway));
