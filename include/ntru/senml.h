/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Readings as SenML (RFC 8428): CBOR on the link, and JSON out of a gateway.
 *
 * The services of <ntru/node.h> and <ntru/gateway.h> call these for you. Needs CONFIG_NTRU_SENML.
 * docs/internals/protocol.md has the records of a reading.
 */

#ifndef NTRU_SENML_H_
#define NTRU_SENML_H_

#include <ntru/check.h>
#include <ntru/value.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The longest pack that the node service sends. */
#define NTRU_SENML_CBOR_MAX 256
/** Holds the line of any payload of @p len bytes. */
#define NTRU_SENML_JSON_SIZE(len) (10 * (len) + 64)
/** The same, for #NTRU_SENML_CBOR_MAX. */
#define NTRU_SENML_JSON_MAX NTRU_SENML_JSON_SIZE(NTRU_SENML_CBOR_MAX)

/** The age of a reading that has waited through a reset. */
#define NTRU_SENML_AGE_UNKNOWN UINT32_MAX

/** One reading. It does not name its node: the link's header does. */
struct ntru_senml_reading {
	uint32_t boot;     /**< How often the node has booted. */
	uint32_t sequence; /**< From 0 in each boot. */
	uint32_t age_ms;   /**< From measuring to sending, or #NTRU_SENML_AGE_UNKNOWN. */
	const struct ntru_value *values;
	size_t value_count;
};

/**
 * Write a reading as a pack.
 *
 * @return The pack's length.
 * @retval -EINVAL  A value has a name that SenML forbids, or NULL for its text or bytes.
 * @retval -ENOBUFS The pack is longer than @p cbor_size.
 */
NTRU_MUST_CHECK int ntru_senml_encode(const struct ntru_senml_reading *reading, uint8_t *cbor,
				      size_t cbor_size);

/**
 * Turn a pack from the authenticated @p node into one line of printable ASCII, with a NUL and no
 * newline. Every name in it starts with `node-ID:`, whatever base names the pack has:
 *
 * @code
 * [{"bn":"node-7:","n":"boot","v":1},{"n":"temperature","u":"Cel","v":21.5}]
 * @endcode
 *
 * A record that is not valid, or that JSON cannot hold, is left out, as are those that depend on a
 * base field of that kind. The last record then has the field `original`: all of @p cbor, in
 * base64url. After a failure the line is empty. These spoil a record:
 *
 * - NaN or an infinity, invalid UTF-8, or a name with other than letters, digits and `- : . / _`;
 * - a field of the wrong type or twice, or two values;
 * - an unknown integer label, a label that ends in `_`, or an unknown field in place of a value.
 *
 * Any other field with an unknown text label is passed over. The labels of JSON are read in CBOR
 * too, and so is -16, which KPN's and MicroPython's libraries write for the base sum. A pack is one
 * array, nested at most 8 deep, whose version is 1 to 10 or 26.
 *
 * @return The line's length.
 * @retval -EBADMSG @p cbor is no pack, or none of its records is left.
 * @retval -ENOBUFS The line is longer than @p json_size.
 */
NTRU_MUST_CHECK int ntru_senml_to_json(uint32_t node, const uint8_t *cbor, size_t cbor_len,
				       char *json, size_t json_size);

/**
 * The line for a payload that ntru_senml_to_json() refuses, with its bytes in base64url:
 * `[{"bn":"node-7:","payload":"AQID"}]`.
 *
 * @return The line's length, or -ENOBUFS.
 */
NTRU_MUST_CHECK int ntru_senml_wrap_payload(uint32_t node, const uint8_t *payload, size_t len,
					    char *json, size_t json_size);

#ifdef __cplusplus
}
#endif

#endif /* NTRU_SENML_H_ */
