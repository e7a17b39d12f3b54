/* SPDX-License-Identifier: Apache-2.0 */

/* Reads a sensor at an interval that the gateway can set, and recovers from faults by itself. */

#include <errno.h>

#include <zephyr/drivers/sensor.h>
#include <zephyr/settings/settings.h>
#include <zephyr/sys/byteorder.h>

#include <ntru/node.h>
#include <ntru/recovery.h>

/* Time for the handshake, which comes first. */
#define FIRST_READING_MS (IS_ENABLED(CONFIG_NTRU_NODE_MODE_SESSION) ? 1000 : 0)

/* After so many readings in a row that failed, a reset may free a bus or a driver that is stuck. */
#define FAILURES_MAX 10

#define VALUES  2
#define COLDEST (-10000)

/* A board with no sensor reports how long it has been up. */
static const struct device *const sensor = DEVICE_DT_GET_OR_NULL(DT_ALIAS(ambient_temp0));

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

static struct ntru_node_config config = {
	.convert = convert,
	.interval_ms = CONFIG_SENSOR_NODE_INTERVAL_MS,
};

/* That release also kept its interval in the settings: a byte, and then the seconds. */
static int recall(const char *rest, size_t len, settings_read_cb read, void *source, void *user)
{
	uint8_t kept[1 + sizeof(uint32_t)];

	if (read(source, kept, sizeof(kept)) == sizeof(kept) &&
	    IN_RANGE(sys_get_be32(&kept[1]), 1, 24 * 60 * 60)) {
		config.interval_ms = sys_get_be32(&kept[1]) * MSEC_PER_SEC;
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
	size_t count = VALUES;

	if (sensor == NULL) {
		values[0] = NTRU_NUMBER("uptime", "s", k_uptime_seconds());
		return ntru_node_send(values, 1);
	}

	int err = sensor_sample_fetch(sensor);

	if (err == 0) {
		err = read_channel(SENSOR_CHAN_AMBIENT_TEMP, &temperature);
	}
	if (err == 0) {
		err = read_channel(SENSOR_CHAN_HUMIDITY, &humidity);
		count = err == -ENOTSUP ? 1 : VALUES; /* Not every sensor has it. */
		err = err == -ENOTSUP ? 0 : err;
	}
	if (err != 0) {
		printk("reading %u: the sensor failed (error %d)\n", number, err);
		return err;
	}
	describe(temperature, humidity, values);
	return ntru_node_send(values, count);
}

/* Returns when the reading after the one of `last_due` was due. */
static int64_t wait_for_next(int64_t last_due)
{
	int64_t interval_ms = ntru_node_interval_ms();

	/* A command that changes the interval ends the sleep. */
	do {
		ntru_node_sleep(K_TIMEOUT_ABS_MS(MAX(last_due + interval_ms, 0)));
		interval_ms = ntru_node_interval_ms();
	} while (k_uptime_get() < last_due + interval_ms);

	/* After a change of interval, do not make up for readings never due. */
	const int64_t now = k_uptime_get();

	return now - last_due < 2 * interval_ms ? last_due + interval_ms : now;
}

int main(void)
{
	if (ntru_node_start(&config) != 0) {
		ntru_recovery_restart();
	}
	if (sensor != NULL && !device_is_ready(sensor)) {
		printk("stopped: cannot use the sensor (error %d)\n", -ENODEV);
		ntru_recovery_restart();
	}
	if (IS_ENABLED(CONFIG_SETTINGS)) {
		settings_load_subtree_direct("node/interval", recall, NULL);
	}

	int64_t due = k_uptime_get() + FIRST_READING_MS - ntru_node_interval_ms();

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
