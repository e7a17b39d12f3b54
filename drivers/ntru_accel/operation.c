/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The engine's commands, and the key that it holds. Keys and messages start at any address, so the
 * CPU moves them, also where there is DMA.
 */

#include <errno.h>
#include <string.h>

#include <zephyr/sys/byteorder.h>

#include "accel.h"
#include "base/wipe.h"
#include "sves/secret.h"

struct accel_operation {
	struct accel_job job;
	const struct ntru_operation *operation;
	const struct ntru_private_key *key;
	uint8_t *scratch;
	uint32_t result;
};

static void send(const struct device *dev, const uint8_t *from, size_t len)
{
	const mem_addr_t port = DEVICE_MMIO_GET(dev) + ACCEL_DATA;
	uint32_t last = 0;

	for (; len >= 4; len -= 4, from += 4) {
		sys_write32(sys_get_le32(from), port);
	}
	if (len > 0) {
		while (len > 0) {
			last = last << 8 | from[--len];
		}
		sys_write32(last, port);
	}
}

static void receive(const struct device *dev, uint8_t *to, size_t len)
{
	const mem_addr_t port = DEVICE_MMIO_GET(dev) + ACCEL_DATA;

	for (; len >= 4; len -= 4, to += 4) {
		sys_put_le32(sys_read32(port), to);
	}
	for (uint32_t last = len > 0 ? sys_read32(port) : 0; len > 0; len--, last >>= 8) {
		*to++ = (uint8_t)last;
	}
}

static int begin(const struct device *dev, uint16_t n)
{
	const int err = ntru_accel_begin(dev, n);

	return err == 0 && !accel_has(dev, NTRU_ACCEL_FEATURE_ENGINE) ? -ENOSYS : err;
}

static void start(const struct device *dev, enum accel_command command, const struct ntru_set *set,
		  size_t length)
{
	accel_write(dev, ACCEL_CONTROL,
		    CONTROL_START | FIELD_PREP(CONTROL_OPERATION, command) |
			    FIELD_PREP(CONTROL_SET, set->info.id) |
			    FIELD_PREP(CONTROL_LENGTH, length));
}

/* The output is read whatever the verdict, so that a rejection takes no less time. */
static int finish(const struct device *dev, struct accel_operation *turn, uint8_t *out, size_t len)
{
	const int err = ntru_accel_wait(dev, &turn->job);

	if (err == 0) {
		turn->result = accel_read(dev, ACCEL_RESULT);
		receive(dev, out, len);
	}
	return ntru_accel_end(dev, &turn->job, err);
}

static int encrypt(const struct device *dev, struct accel_job *job)
{
	struct accel_operation *turn = CONTAINER_OF(job, struct accel_operation, job);
	const struct ntru_operation *operation = turn->operation;
	const struct ntru_set *set = operation->set;
	const int err = begin(dev, set->n);

	if (err != 0) {
		return err;
	}
	start(dev, COMMAND_ENCRYPT, set, operation->in_len);
	send(dev, operation->public_key->element, set->info.ciphertext_size);
	send(dev, turn->scratch, set->salt_size);
	send(dev, operation->in, operation->in_len);
	return finish(dev, turn, operation->out, set->info.ciphertext_size);
}

/* By its fingerprint: after a rotation, another key may lie at the same address. */
static bool is_kept(const struct accel_data *data, const struct ntru_private_key *key)
{
	return data->keeps &&
	       memcmp(data->kept, key->public_key.fingerprint, sizeof(data->kept)) == 0;
}

/* Leaves the hardware holding the key. It may have lost even a kept one, with its power. */
static int load(const struct device *dev, struct accel_operation *turn)
{
	struct accel_data *data = dev->data;
	const struct ntru_private_key *key = turn->key;
	const struct ntru_set *set = key->public_key.set;
	int err = begin(dev, set->n);

	if (err != 0 ||
	    (data->holds && is_kept(data, key) && accel_read(dev, ACCEL_KEY) == set->info.id)) {
		return err;
	}
	data->holds = false;
	start(dev, key->form == SVES_TAG_INDICES ? COMMAND_LOAD_INDICES : COMMAND_LOAD_TRITS, set,
	      0);
	send(dev, key->public_key.element, set->info.ciphertext_size);
	send(dev, key->secret, ntru_sves_secret_size(set, key->form));
	err = finish(dev, turn, NULL, 0);

	/* An import has made the same checks, so the key's bytes or the bus are damaged. */
	if (err == 0 && (turn->result & RESULT_OK) == 0) {
		err = -EIO;
	}
	data->holds = err == 0 && is_kept(data, key);
	turn->job.key_loads = 1;
	return err;
}

static int forget(const struct device *dev)
{
	ntru_accel_abort(dev);

	const uint32_t held = accel_read(dev, ACCEL_KEY);
	const int err = ntru_accel_identify(dev);

	if (err == 0 && held != 0) {
		ntru_accel_abort(dev);
		return -EIO;
	}
	return err;
}

static int decrypt(const struct device *dev, struct accel_job *job)
{
	struct accel_operation *turn = CONTAINER_OF(job, struct accel_operation, job);
	const struct accel_data *data = dev->data;
	const struct ntru_set *set = turn->operation->set;
	int err = load(dev, turn);

	if (err == 0) {
		err = begin(dev, set->n);
	}
	if (err != 0) {
		return err;
	}
	start(dev, COMMAND_DECRYPT, set, 0);
	send(dev, turn->operation->in, set->info.ciphertext_size);
	err = finish(dev, turn, turn->scratch, set->info.message_size);
	return err != 0 || data->holds ? err : forget(dev);
}

int ntru_accel_operate(const struct device *dev, const struct ntru_operation *operation,
		       uint8_t *scratch, uint32_t *result, struct ntru_accel_usage *usage)
{
	struct accel_operation turn = {
		.job = {.run = operation->op == NTRU_OP_ENCRYPT ? encrypt : decrypt,
			.operations = 1},
		.operation = operation,
		.key = operation->private_key,
		.scratch = scratch,
	};
	const int err = ntru_accel_submit(dev, &turn.job, usage);

	*result = turn.result;
	return err;
}

static int keep(const struct device *dev, struct accel_job *job)
{
	struct accel_operation *turn = CONTAINER_OF(job, struct accel_operation, job);
	struct accel_data *data = dev->data;
	int err;

	if (turn->key == NULL) {
		err = begin(dev, 0);
		return err != 0 ? err : forget(dev);
	}
	memcpy(data->kept, turn->key->public_key.fingerprint, sizeof(data->kept));
	data->keeps = true;
	err = load(dev, turn);
	data->keeps = err == 0;
	return err;
}

int ntru_accel_keep(const struct device *dev, const struct ntru_private_key *key)
{
	if (k_is_user_context()) {
		return -EPERM;
	}
	if (k_is_in_isr()) {
		return -EWOULDBLOCK;
	}
	if (key != NULL && (key->public_key.set == NULL || key->secret == NULL ||
			    !SET_IS(key->public_key.set, SVES))) {
		return -EINVAL;
	}

	struct accel_operation turn = {.job.run = keep, .key = key};
	struct accel_data *data = dev->data;

	/* Even if the hardware cannot be reached now: the next job then wipes the old key. */
	k_mutex_lock(&data->turn, K_FOREVER);
	data->keeps = data->holds = false;

	const int err = ntru_accel_submit(dev, &turn.job, NULL);

	k_mutex_unlock(&data->turn);
	ntru_wipe_stack();
	return err;
}
