/* SPDX-License-Identifier: Apache-2.0 */

/* Reads a sensor, sends each reading to the gateway as SenML, and prints what that cost. */

#include <errno.h>
#include <string.h>

#include <zephyr/drivers/sensor.h>
#include <zephyr/kernel.h>

#include <ntru/accel.h>

#include "node.h"

#define POWER_MODEL DT_CHOSEN(ntru_power_model)

/* One reading in this many also tells what transmitting and a handshake cost. */
#define COSTS_EVERY 32

/* After so many readings in a row that failed, a reset may free a bus or a driver that is stuck. */
#define FAILURES_MAX 10

static const struct device *const sensor = DEVICE_DT_GET(DT_ALIAS(ambient_temp0));
const struct ntru_power_model power = NTRU_POWER_MODEL_DT(POWER_MODEL);

static struct ntru_workspace workspace;
struct ntru_ctx ctx;
uint32_t boot;

static const char *counted; /* "cycles", or in Renode "instructions" */
static char cost_source[32];
static struct {
	uint32_t sequence;
	uint32_t encoding;
	uint32_t sealing;
	uint32_t transmit_uj;
	uint32_t handshake_uj;
	uint32_t sealing_nj;
} last;

int stop(const char *what, int err)
{
	if (err == -ENOENT) {
		printk("not provisioned: there is no %s in flash; see docs/boards.md\n", what);
	} else if (err == -ENOTSUP) {
		printk("stopped: the %s needs another parameter set or newer firmware\n", what);
	} else if (err == -EEXIST) {
		printk("stopped: the %s belongs to another node\n", what);
	} else {
		printk("stopped: cannot use the %s (error %d)\n", what, err);
	}
	return err;
}

void give_up(int err)
{
	if (err == -ENOENT || err == -ENOTSUP || err == -EEXIST) {
		ntru_recovery_halt();
	}
	ntru_recovery_restart();
}

int encode(struct senml_reading reading, const struct measurement *measured, uint32_t dropped,
	   uint8_t *payload, size_t size)
{
	const uint64_t began = ntru_thread_cycles();
	struct senml_value values[4] = {
		{"temperature", "Cel", measured->temperature, -2},
		{"humidity", "%RH", measured->humidity, -2},
		{"dropped", NULL, dropped, 0},
	};

	reading.values = values;
	reading.value_count = dropped == 0 ? 2 : 3;

	/* Not beside "dropped": the payload has no room for all three. */
	if (reading.sequence % COSTS_EVERY == 2 && dropped == 0 && last.sealing != 0) {
		values[2] = (struct senml_value){"energy_transmit", "J", last.transmit_uj, -6};
		values[3] = (struct senml_value){"energy_handshake", "J", last.handshake_uj, -6};
		reading.value_count = last.handshake_uj == 0 ? 3 : 4;
	}

	/* No message can hold its own cost, so the next one tells the gateway. */
	if (last.sealing != 0) {
		reading.cycles = last.sealing;
		reading.energy_nj = last.sealing_nj;
		reading.cost_source = cost_source;
	}

	const int len = senml_encode(&reading, payload, size);

	last.sequence = reading.sequence;
	last.encoding = (uint32_t)(ntru_thread_cycles() - began);
	return len;
}

static void report(const char *operation, uint32_t count, const char *unit, uint64_t nanojoules)
{
	printk("%s took %u %s, an estimated %u uJ\n", operation, count, unit,
	       (uint32_t)DIV_ROUND_CLOSEST(nanojoules, 1000));
}

/* The energy of the CPU's cycles, and of what the accelerator has done since the last call. */
static uint64_t crypto_energy(uint32_t cycles)
{
	uint64_t nanojoules = ntru_energy_run(&power, cycles);
#ifdef CONFIG_NTRU_ACCEL
	static uint64_t before;
	struct ntru_accel_stats stats;

	ntru_accel_get_stats(NTRU_ACCEL_DEVICE, &stats);

	const uint64_t total = ntru_accel_energy(NTRU_ACCEL_DEVICE, &power, &stats.usage);

	nanojoules += total - before;
	before = total;
#endif
	return nanojoules;
}

static void report_accelerator(void)
{
#ifdef CONFIG_NTRU_ACCEL
	struct ntru_accel_info info;

	ntru_accel_get_info(NTRU_ACCEL_DEVICE, &info);
	printk("accelerator: %s, %u lanes, N up to %u, %u uW while active (%s)\n",
	       device_is_ready(NTRU_ACCEL_DEVICE) ? "ready" : "NOT READY", info.lanes, info.max_n,
	       info.active_microwatt, DT_PROP_OR(NTRU_ACCEL_NODE, power_source, "not given"));
#endif
}

void report_sent(uint32_t cycles, uint32_t bytes, uint64_t nanojoules)
{
	last.sealing = cycles;
	last.transmit_uj = (uint32_t)DIV_ROUND_CLOSEST(nanojoules, 1000);
	last.sealing_nj = (uint32_t)crypto_energy(cycles);
	printk("reading %u: ", last.sequence);
	report("encode", last.encoding, counted, ntru_energy_run(&power, last.encoding));
	printk("reading %u: ", last.sequence);
	report("seal", cycles, counted, last.sealing_nj);
	printk("reading %u: ", last.sequence);
	report("transmit", bytes, "bytes", nanojoules);
}

void report_handshake(const char *step, uint32_t cycles)
{
	static uint32_t spent_uj;
	const uint64_t nanojoules = crypto_energy(cycles);

	/* A hello may be sent several times, and the welcome ends the handshake. */
	spent_uj += (uint32_t)DIV_ROUND_CLOSEST(nanojoules, 1000);
	if (strcmp(step, "welcome") == 0) {
		last.handshake_uj = spent_uj;
		spent_uj = 0;
	}
	printk("handshake: ");
	report(step, cycles, counted, nanojoules);
}

static int start(void)
{
	struct ntru_link_identity provisioned;
	size_t size;
	const uint8_t *record = ntru_provision_partition(&size);
	uint8_t trial;

	ntru_update_selftest();

	int err = ntru_provision_node_read(&provisioned, record, size);

	if (err != 0) {
		return stop("node record", err);
	}
	err = ntru_random(NULL, &trial, sizeof(trial));
	if (err != 0) {
		stop("random seed", err);
		if (err == -ENOENT) {
			printk("flash this node's records with `ntru flash`, which adds a seed\n");
		}
		return err;
	}
	err = ntru_count_boot(&boot);
	if (err != 0) {
		return stop("counter store", err);
	}
	if (!device_is_ready(sensor)) {
		return stop("sensor", -ENODEV);
	}

	counted = ntru_cycle_source();
	snprintk(cost_source, sizeof(cost_source), "counter of %s", counted);
	printk("node %u, boot %u, %s; the board's counter counts %s\n", provisioned.node, boot,
	       ntru_set_info(provisioned.gateway.set)->name, counted);
	printk("power model: %u uA at %u mV and %u MHz (%s)\n", power.run_microamp,
	       power.supply_microvolt / 1000, power.clock_frequency / 1000000,
	       DT_PROP(POWER_MODEL, run_source));
	report_accelerator();
	err = uplink_start(&provisioned);
	crypto_energy(0); /* Making or checking the node's key is part of no reading. */
	return err;
}

static int read_channel(enum sensor_channel channel, int16_t *hundredths)
{
	struct sensor_value value = {0};
	const int err = sensor_channel_get(sensor, channel, &value);
	const int64_t rounded = DIV_ROUND_CLOSEST(sensor_value_to_micro(&value), 10000);

	*hundredths = (int16_t)rounded;
	return err == 0 && *hundredths != rounded ? -ERANGE : err;
}

static int measure(struct measurement *measured)
{
	int err = sensor_sample_fetch(sensor);

	if (err == 0) {
		err = read_channel(SENSOR_CHAN_AMBIENT_TEMP, &measured->temperature);
	}
	return err != 0 ? err : read_channel(SENSOR_CHAN_HUMIDITY, &measured->humidity);
}

int main(void)
{
	ctx = ntru_ctx_for(&workspace);

	int err = start();
	int failures = 0;

	if (err != 0) {
		give_up(err);
	}
	for (uint32_t sequence = 0;; sequence++) {
		struct measurement measured;
		size_t unused;

		uplink_wait();
		err = measure(&measured);
		if (err != 0) {
			printk("reading %u: the sensor failed (error %d)\n", sequence, err);
		} else if ((err = uplink_send(sequence, &measured)) != 0) {
			printk("reading %u: not sent (error %d)\n", sequence, err);
		}
		if (err == 0) {
			failures = 0;
			ntru_recovery_succeeded();
		} else if (++failures == FAILURES_MAX) {
			ntru_recovery_restart();
		}
		if (k_thread_stack_space_get(k_current_get(), &unused) == 0) {
			printk("reading %u: %zu of %d bytes of stack were never used\n", sequence,
			       unused, CONFIG_MAIN_STACK_SIZE);
		}
	}
}
