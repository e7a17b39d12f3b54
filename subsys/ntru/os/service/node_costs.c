/* SPDX-License-Identifier: Apache-2.0 */

/* Logs what each reading and handshake costs a node, and tells the gateway with the next one. */

#include "os/service/node.h"

#include <zephyr/logging/log.h>

#include <ntru/accel.h>
#include <ntru/transport_ble.h>

LOG_MODULE_DECLARE(ntru_node, CONFIG_NTRU_NODE_LOG_LEVEL);

#define POWER_MODEL DT_CHOSEN(ntru_power_model)

/* One reading in this many also tells what transmitting and a handshake cost. */
#define COSTS_EVERY 32

/* The whole node's power needs the current of each state, and a line whose time is known. */
#if DT_NODE_HAS_PROP(POWER_MODEL, idle_nanoamp) && DT_NODE_HAS_PROP(POWER_MODEL, sleep_nanoamp) && \
	(defined(CONFIG_NTRU_NODE_UART) || defined(CONFIG_NTRU_NODE_BLE))
#define KNOWS_POWER NODE_SLEEPS
#else
#define KNOWS_POWER 0
#endif

static const struct ntru_power_model power = NTRU_POWER_MODEL_DT(POWER_MODEL);

static const char *counted; /* "cycles", or in Renode "instructions" */
static char cost_source[sizeof("counter of simulated ticks")];

static struct {
	uint32_t began;
	uint32_t sequence;
	uint32_t encoding;
	uint32_t working; /* on the message that is being sent */
	uint32_t sealing;
	uint32_t sealing_nj;
	uint32_t transmit_uj;
	uint32_t shaking_uj; /* a hello may be sent several times */
	uint32_t handshake_uj;
} last;

static uint32_t microjoules(uint64_t nanojoules)
{
	return (uint32_t)DIV_ROUND_CLOSEST(nanojoules, 1000);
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

void ntru_node_costs_start(const struct ntru_node *node)
{
	counted = ntru_cycle_source();
	snprintk(cost_source, sizeof(cost_source), "counter of %s", counted);
	LOG_INF("the board's counter counts %s", counted);
	LOG_INF("power model: %u uA at %u mV and %u MHz (%s)", power.run_microamp,
		power.supply_microvolt / 1000, power.clock_frequency / 1000000,
		DT_PROP(POWER_MODEL, run_source));
#ifdef CONFIG_NTRU_ACCEL
	struct ntru_accel_info info;

	ntru_accel_get_info(NTRU_ACCEL_DEVICE, &info);
	LOG_INF("accelerator: %s, %u lanes, N up to %u, %u uW while active (%s)",
		device_is_ready(NTRU_ACCEL_DEVICE) ? "ready" : "NOT READY", info.lanes, info.max_n,
		info.active_microwatt, DT_PROP_OR(NTRU_ACCEL_NODE, power_source, "not given"));
#endif
	crypto_energy(0); /* Making or checking the node's key is part of no reading. */
}

static void report(const char *operation, uint32_t count, const char *unit, uint64_t nanojoules)
{
	LOG_INF("reading %u: %s took %u %s, an estimated %u uJ", last.sequence, operation, count,
		unit, microjoules(nanojoules));
}

static void report_reading(size_t len)
{
	last.sealing = last.working;
	last.sealing_nj = (uint32_t)crypto_energy(last.sealing);
	report("encode", last.encoding, counted, ntru_energy_run(&power, last.encoding));
	report("seal", last.sealing, counted, last.sealing_nj);

	const uint64_t nanojoules = ntru_node_line_cost(&power, &len);

	last.transmit_uj = microjoules(nanojoules);
	report("transmit", len, "bytes", nanojoules);
}

static void report_handshake(const char *step, uint32_t cycles)
{
	const uint32_t spent = microjoules(crypto_energy(cycles));

	last.shaking_uj += spent;
	LOG_INF("handshake: %s took %u %s, an estimated %u uJ", step, cycles, counted, spent);
}

static uint32_t cycles_so_far(void)
{
	return (uint32_t)ntru_thread_cycles() - last.began;
}

void ntru_node_costs_step(void *user, enum ntru_node_step step, size_t len)
{
	if (step == NTRU_NODE_ENCODED) {
		last.encoding = cycles_so_far();
	} else if (step == NTRU_NODE_SEALED) {
		last.working = cycles_so_far();
	} else if (step == NTRU_NODE_SENT_HELLO) {
		report_handshake("hello", last.working);
	} else if (step == NTRU_NODE_SENT_READING) {
		report_reading(len);
	}
	last.began = (uint32_t)ntru_thread_cycles();
}

void ntru_node_costs_welcome(void)
{
	report_handshake("welcome", cycles_so_far());
	last.handshake_uj = last.shaking_uj;
	last.shaking_uj = 0;
}

/* Nanojoules since the boot. The core runs while it waits for the flash, or sends on a UART. */
static uint64_t spent_by(uint64_t now_ms)
{
	const struct ntru_power_model idling = {
		.supply_microvolt = power.supply_microvolt,
		.sleep_nanoamp = DT_PROP_OR(POWER_MODEL, idle_nanoamp, 0),
	};
	const uint64_t cycles = ntru_thread_cycles();
	const uint64_t waiting_ms = now_ms - MIN(now_ms, cycles / (power.clock_frequency / 1000));
	const uint64_t slept_ms = NODE_SLEEPS ? ntru_node_asleep_ms() : 0;
	const uint64_t asleep_ms = MIN(slept_ms, waiting_ms);
	struct ntru_airtime radio = {0};

	if (IS_ENABLED(CONFIG_NTRU_NODE_BLE)) {
		ntru_ble_node_airtime(&radio);
	}
	return ntru_energy_run(&power, cycles) + ntru_energy_sleep(&power, asleep_ms) +
	       ntru_energy_sleep(&idling, waiting_ms - asleep_ms) +
	       ntru_energy_radio(&power, &radio);
}

/* The mean since the first call, in nanowatts. 0 until that has had time to settle. */
static uint64_t mean_power(void)
{
	static struct {
		uint64_t ms;
		uint64_t nanojoules;
	} first;
	const uint64_t now_ms = k_uptime_get();
	const uint64_t spent = spent_by(now_ms);

	if (first.ms == 0) {
		first.ms = now_ms;
		first.nanojoules = spent;
	}
	return now_ms - first.ms < MSEC_PER_SEC || spent < first.nanojoules
		       ? 0
		       : (spent - first.nanojoules) * MSEC_PER_SEC / (now_ms - first.ms);
}

/* No message can hold its own cost, so the next one tells the gateway. */
size_t ntru_node_costs_annotate(void *user, uint32_t sequence, struct ntru_value *notes)
{
	size_t count = 0;

	last.sequence = sequence;
	if (last.sealing == 0) {
		return 0;
	}
	if (KNOWS_POWER && (sequence == 1 || sequence % COSTS_EVERY == 3)) {
		const uint64_t nanowatts = mean_power();

		if (sequence != 1 && nanowatts != 0) {
			notes[count++] = NTRU_FIXED("power_estimate", "W", nanowatts, -9);
		}
	}
	if (sequence % COSTS_EVERY == 2) {
		notes[count++] = NTRU_FIXED("energy_transmit", "J", last.transmit_uj, -6);
	}
	if (sequence % COSTS_EVERY == 2 && last.handshake_uj != 0) {
		notes[count++] = NTRU_FIXED("energy_handshake", "J", last.handshake_uj, -6);
	}
	notes[count++] = NTRU_NUMBER("cycles", NULL, last.sealing);
	notes[count++] = NTRU_FIXED("energy_estimate", "J", last.sealing_nj, -9);
	notes[count++] = NTRU_TEXT("cost_source", cost_source);
	return count;
}
