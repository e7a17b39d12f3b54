/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Provisioning records: the keys and secrets that are flashed apart from the firmware.
 *
 * `./run provision` makes them, and docs/internals/protocol.md has the layout. A record knows its
 * own length, so give a reader the whole flash partition. Readers copy nothing: their results point
 * into the record, which must stay in place. Node and gateway records need CONFIG_NTRU_LINK.
 *
 * Writers return the record's length. Readers return 0, an error of the key's import, or:
 *
 * - `-ENOENT`: there is no record; the flash is erased or holds something else.
 * - `-ENOTSUP`: the record is of a later version.
 * - `-EBADMSG`: the record is damaged, cut short, or of another kind.
 */

#ifndef NTRU_PROVISION_H_
#define NTRU_PROVISION_H_

#include <stddef.h>
#include <stdint.h>

#include <ntru/check.h>
#include <ntru/link.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The most nodes in one gateway record. */
#define NTRU_PROVISION_NODES_MAX 800

/** @name The length of each kind of record */
/** @{ */
#define NTRU_PROVISION_NODE_SIZE(set)           (52 + NTRU_PUBLIC_KEY_SIZE(set))
#define NTRU_PROVISION_SEED_SIZE                52
#define NTRU_PROVISION_GATEWAY_SIZE(set, nodes) (20 + NTRU_PRIVATE_KEY_SIZE(set) + 36 * (nodes))
/** @} */

/** Read a node's record. */
NTRU_MUST_CHECK int ntru_provision_node_read(struct ntru_link_identity *identity,
					     const uint8_t *data, size_t size);

/** Write a node's record. */
NTRU_MUST_CHECK int ntru_provision_node_write(const struct ntru_link_identity *identity,
					      uint8_t *out, size_t out_size);

/**
 * The seed of a node that has no random generator. It is a record of its own, since the node
 * replaces it at each boot and erases the old one.
 */
struct ntru_provision_seed {
	uint32_t generation; /**< 0 from the factory; tells the newer of two records. */
	const uint8_t *seed; /**< #NTRU_SEED_SIZE bytes. */
};

/** Read a seed record. */
NTRU_MUST_CHECK int ntru_provision_seed_read(struct ntru_provision_seed *seed, const uint8_t *data,
					     size_t size);

/** Write a seed record. */
NTRU_MUST_CHECK int ntru_provision_seed_write(const struct ntru_provision_seed *seed, uint8_t *out,
					      size_t out_size);

/** One line of a gateway's enrolment list. */
struct ntru_provision_entry {
	uint32_t node;
	const uint8_t *secret; /**< #NTRU_LINK_SECRET_SIZE bytes. */
};

/** A gateway's key and enrolment list. */
struct ntru_provision_gateway {
	struct ntru_private_key key;
	size_t node_count;
	const uint8_t *list; /**< Private; see ntru_provision_gateway_find(). */
};

/** Read a gateway's record, and validate its key. Needs CONFIG_NTRU_DECRYPT. */
NTRU_MUST_CHECK int ntru_provision_gateway_read(const struct ntru_ctx *ctx,
						struct ntru_provision_gateway *gateway,
						const uint8_t *data, size_t size);

/**
 * Look a node up in the enrolment list.
 *
 * @param[out] secret Its enrolment secret.
 * @return Its place in the list, below ntru_provision_gateway::node_count.
 * @retval -ENOENT It is not enrolled.
 */
NTRU_MUST_CHECK int ntru_provision_gateway_find(const struct ntru_provision_gateway *gateway,
						uint32_t node, const uint8_t **secret);

/**
 * Write a gateway's record.
 *
 * @param key     A private key, as ntru_keygen() wrote it.
 * @param entries In ascending order of node, and none twice; otherwise the result is -EINVAL.
 * @retval -EMSGSIZE There are more than #NTRU_PROVISION_NODES_MAX entries, or @p key is too long.
 */
NTRU_MUST_CHECK int ntru_provision_gateway_write(const uint8_t *key, size_t key_len,
						 const struct ntru_provision_entry *entries,
						 size_t entry_count, uint8_t *out, size_t out_size);

#ifdef __cplusplus
}
#endif

#endif /* NTRU_PROVISION_H_ */
