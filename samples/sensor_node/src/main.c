/* SPDX-License-Identifier: Apache-2.0 */

/* Reads a sensor at an interval that the gateway can set, and recovers from faults by itself. */

#include <errno.h>

#include <zephyr/drivers/sensor.h>
#include <zephyr/settings/settings.h>
#include <zephyr/sys/byteorder.h>

#include <ntru/node.h>
#include <ntru/recovery.h>

#include "command.h"

/* Time for the handshake, which comes first. */
#define FIRST_READING_MS (IS_ENABLED(CONFIG_NTRU_NODE_MODE_SESSION) ? 1000 : 0)
#define INTERVAL_SETTING "node/interval"

/* After so many readings in a row that failed, a reset may free a bus or a driver that is stuck. */
#define FAILURES_MAX 10

#define VALUES  2
#define COLDEST (-10000)

static const struct device *const sensor = DEVICE_DT_GET(DT_ALIAS(ambient_temp0));
static uint32_t interval_ms = CONFIG_SENSOR_NODE_INTERVAL_MS;

/* Both are in hundredths. */
static void describe(int16_t temperature, int16_t humidity, struct ntru_value values[VALUES])
{
	values[0] = NTRU_FIXED("temperature", "Cel", temperature, -2);
	values[1] = NTRU_FIXED("humidity", "%RH", humidity, -2);
}

/* Release 0d64fdb queued a reading as two big-endian numbers. */
static size_t convert(void *user, const uint8_t *data, size_t len, struct ntru_value *values)
{
	if (len != VALUES * sizeof(int16_t) || (int16_t)sys_get_be16(data) < COLDEST) {
		return 0;
	}
	describe((int16_t)sys_get_be16(&data[0]), (int16_t)sys_get_be16(&data[2]), values);
	return VALUES;
}

static bool set_interval(const uint8_t *command, size_t len)
{
	if (len != COMMAND_INTERVAL_SIZE || command[0] != COMMAND_INTERVAL ||
	    !IN_RANGE(sys_get_be32(&command[1]), INTERVAL_MIN_S, INTERVAL_MAX_S)) {
		return false;
	}
	interval_ms = sys_get_be32(&command[1]) * MSEC_PER_SEC;
	printk("interval: %u s\n", interval_ms / MSEC_PER_SEC);
	ntru_node_wake();
	return true;
}

static int obey(void *user, const uint8_t *command, size_t len)
{
	return set_interval(command, len) ? settings_save_one(INTERVAL_SETTING, command, len)
					  : -ENOTSUP;
}

static int recall(const char *rest, size_t len, settings_read_cb read, void *source, void *user)
{
	uint8_t command[COMMAND_INTERVAL_SIZE];

	if (read(source, command, sizeof(command)) == (ssize_t)len) {
		set_interval(command, len);
	}
	return 0;
}

static int read_channel(enum sensor_channel channel, int16_t *hundredths)
{
	struct sensor_value value = {0};
	const int err = sensor_channel_get(sensor, channel, &value);
	const int64_t rounded = DIV_ROUND_CLOSEST(sensor_value_to_micro(&value), 10000);

	*hundredths = (int16_t)rounded;
	return err == 0 && *hundredths != rounded ? -ERANGE : err;
}

static int measure_and_send(uint32_t number)
{
	struct ntru_value values[VALUES];
	int16_t temperature = 0;
	int16_t humidity = 0;
	int err = sensor_sample_fetch(sensor);

	if (err == 0) {
		err = read_channel(SENSOR_CHAN_AMBIENT_TEMP, &temperature);
	}
	if (err == 0) {
		err = read_channel(SENSOR_CHAN_HUMIDITY, &humidity);
	}
	if (err != 0) {
		printk("reading %u: the sensor failed (error %d)\n", number, err);
		return err;
	}
	describe(temperature, humidity, values);
	return ntru_node_send(values, VALUES);
}

/* Returns when the reading after the one of `last_due` was due. */
static int64_t wait_for_next(int64_t last_due)
{
	do {
		ntru_node_sleep(K_TIMEOUT_ABS_MS(MAX(last_due + interval_ms, 0)));
	} while (k_uptime_get() < last_due + interval_ms);

	/* After a change of interval, do not make up for readings never due. */
	const int64_t now = k_uptime_get();

	return now - last_due < 2LL * interval_ms ? last_due + interval_ms : now;
}

int main(void)
{
	static const struct ntru_node_config config = {.command = obey, .convert = convert};

	if (ntru_node_start(&config) != 0) {
		ntru_recovery_restart();
	}
	if (!device_is_ready(sensor)) {
		printk("stopped: cannot use the sensor (error %d)\n", -ENODEV);
		ntru_recovery_restart();
	}
	settings_load_subtree_direct(INTERVAL_SETTING, recall, NULL);

	int64_t due = k_uptime_get() + FIRST_READING_MS - interval_ms;

	for (uint32_t number = 0, failures = 0;; number++) {
		size_t unused;

		due = wait_for_next(due);
		if (measure_and_send(number) == 0) {
			failures = 0;
			ntru_recovery_succeeded();
		} else if (++failures == FAILURES_MAX) {
			ntru_recovery_restart();
		}
		if (k_thread_stack_space_get(k_current_get(), &unused) == 0) {
			printk("reading %u: %zu of %d bytes of stack were never used\n", number,
			       unused, CONFIG_MAIN_STACK_SIZE);
		}
	}
}
