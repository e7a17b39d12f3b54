/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief What the operations cost on this board.
 *
 * The functions need CONFIG_NTRU_ENERGY. docs/reference/energy.md tells how they count.
 */

#ifndef NTRU_ENERGY_TOTALS_H_
#define NTRU_ENERGY_TOTALS_H_

#include <stdint.h>

#include <zephyr/devicetree.h>

#include <ntru/check.h>
#include <ntru/energy.h>
#include <ntru/engine.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The totals of one #ntru_op, over all threads and sets, since boot or ntru_energy_reset(). */
struct ntru_energy_total {
	uint64_t count;       /**< Operations that ran, whether they succeeded or not. */
	uint64_t cycles;      /**< As ntru_thread_cycles() counts them. */
	uint64_t microjoules; /**< An estimate; 0 if ntru_board_power_model() is NULL. */
};

/** Keeps the totals. ntru_ctx_for() uses it; put it in a context that you make yourself. */
extern const struct ntru_engine ntru_energy_engine;

/** Read the totals of @p op. @retval -EINVAL There is no such operation. */
NTRU_MUST_CHECK int ntru_energy_get(enum ntru_op op, struct ntru_energy_total *total);

/** Set all totals to zero. An operation that is running counts in full when it ends. */
void ntru_energy_reset(void);

/** @return The model of the chosen node "ntru,power-model", or NULL if there is none. */
const struct ntru_power_model *ntru_board_power_model(void);

/**
 * @return How long the calling thread has run, in cycles of the power model's clock, or without a
 *         model in counts of Zephyr's timing API. Other threads' time is left out; on Cortex-M
 *         that of interrupts is not.
 */
uint64_t ntru_thread_cycles(void);

/**
 * @return What ntru_thread_cycles() really counts: "cycles" on hardware, "instructions" in Renode,
 *         and "simulated ticks" in other emulators and on native_sim.
 */
const char *ntru_cycle_source(void);

/** An initialiser of struct ntru_power_model, from a devicetree node of "ntru,power-model". */
#define NTRU_POWER_MODEL_DT(node)                                                                  \
	{                                                                                          \
		.supply_microvolt = DT_PROP(node, supply_microvolt),                               \
		.clock_frequency = DT_PROP(node, clock_frequency),                                 \
		.run_microamp = DT_PROP(node, run_microamp),                                       \
		.send_microamp = DT_PROP_OR(node, send_microamp, 0),                               \
		.receive_microamp = DT_PROP_OR(node, receive_microamp, 0),                         \
		.link_bytes_per_second = DT_PROP_OR(node, link_bytes_per_second, 0),               \
		.flash_microamp = DT_PROP_OR(node, flash_microamp, 0),                             \
		.flash_write_ns_per_byte = DT_PROP_OR(node, flash_write_ns_per_byte, 0),           \
		.flash_erase_us_per_page = DT_PROP_OR(node, flash_erase_us_per_page, 0),           \
		.sleep_nanoamp = DT_PROP_OR(node, sleep_nanoamp, 0),                               \
		.radio_send_microamp = DT_PROP_OR(node, radio_send_microamp, 0),                   \
		.radio_receive_microamp = DT_PROP_OR(node, radio_receive_microamp, 0),             \
	}

#ifdef __cplusplus
}
#endif

#endif /* NTRU_ENERGY_TOTALS_H_ */
