/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The samples' payload: SenML (RFC 8428), as CBOR on the link and as JSON out of the gateway.
 * Freestanding, with no floating-point arithmetic. Needs zcbor.
 */

#ifndef SAMPLES_COMMON_SENML_H_
#define SAMPLES_COMMON_SENML_H_

#include <stddef.h>
#include <stdint.h>

/* Buffers that the samples agree on: a payload, and the JSON line that any such payload gives. */
#define SENML_CBOR_MAX 256
#define SENML_JSON_MAX SENML_JSON_SIZE(SENML_CBOR_MAX)

#define SENML_JSON_SIZE(cbor_len) (10 * (cbor_len) + 64)

#define SENML_AGE_UNKNOWN UINT32_MAX

/* A measurement of mantissa * 10^exponent. 21.5 degrees is {"temperature", "Cel", 215, -1}. */
struct senml_value {
	const char *name; /* letters, digits and - : . / _ */
	const char *unit; /* from the SenML registry, or NULL */
	int64_t mantissa;
	int8_t exponent;
};

/*
 * One reading. It does not name its node: the link's header does, and the gateway turns that into
 * the base name.
 */
struct senml_reading {
	uint32_t boot;     /* record "boot" */
	uint32_t sequence; /* record "seq": counts from the start of this boot */
	uint32_t age_ms;   /* record "age", in s; the string "unknown" for SENML_AGE_UNKNOWN */
	const struct senml_value *values;
	size_t value_count;
	/* What a sealed send costs this node. Left out if cost_source is NULL. */
	uint32_t cycles;         /* record "cycles" */
	uint32_t energy_nj;      /* record "energy_estimate", in J */
	const char *cost_source; /* record "cost_source": where the cycles come from */
};

/* Returns the length of `cbor`; -EINVAL for a name that SenML forbids; or -ENOBUFS. */
int senml_encode(const struct senml_reading *reading, uint8_t *cbor, size_t cbor_size);

/*
 * Turns a SenML pack from the authenticated `node` into one line of printable ASCII, with a NUL
 * and no newline. Every name in the result resolves to "node-<decimal id>:...", whatever base names
 * the pack has:
 *
 *   [{"bn":"node-7:","n":"boot","v":1},{"n":"temperature","u":"Cel","v":21.5}]
 *
 * A record that is not valid, or that JSON cannot hold, is left out, as are those that depend on a
 * base field of that kind. The last record then has the field "original": all of `cbor`, in
 * base64url.
 *
 * Returns the line's length; -EBADMSG if `cbor` is no pack, or none of its records is left; or
 * -ENOBUFS. After a failure the line is empty.
 */
int senml_to_json(uint32_t node, const uint8_t *cbor, size_t cbor_len, char *json,
		  size_t json_size);

/*
 * The line for a payload that senml_to_json() refuses, with its bytes in base64url:
 *
 *   [{"bn":"node-7:","payload":"AQID"}]
 *
 * Returns the line's length, or -ENOBUFS.
 */
int senml_wrap_payload(uint32_t node, const uint8_t *payload, size_t len, char *json,
		       size_t json_size);

#endif /* SAMPLES_COMMON_SENML_H_ */
