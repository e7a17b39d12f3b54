/* SPDX-License-Identifier: Apache-2.0 */

/* Switches a node's UARTs through Zephyr's power management, and notes how long the chip sleeps. */

#include "os/service/node.h"

#include <zephyr/pm/device.h>
#include <zephyr/pm/device_runtime.h>
#include <zephyr/pm/pm.h>
#include <zephyr/pm/policy.h>

#define LINK    DT_CHOSEN(ntru_link_uart)
#define CONSOLE DT_CHOSEN(zephyr_console)

#define HAS_RUNTIME_UARTS                                                                          \
	(IS_ENABLED(CONFIG_NTRU_NODE_RUNTIME_UARTS) && IS_ENABLED(CONFIG_PM_DEVICE_RUNTIME))
#define IS_UARTE(node)                                                                             \
	(DT_NODE_HAS_COMPAT(node, nordic_nrf_uarte) && DT_NODE_HAS_STATUS(node, okay))

/* Nordic's chips sleep in any wait, unless a receiver holds their clock. */
#define SLEEPS_UNASKED                                                                             \
	(IS_ENABLED(CONFIG_DT_HAS_NORDIC_NRF_UARTE_ENABLED) && IS_ENABLED(CONFIG_PM_DEVICE) &&     \
	 !IS_ENABLED(CONFIG_PM) && !IS_ENABLED(CONFIG_NETWORKING) &&                               \
	 (HAS_RUNTIME_UARTS || (IS_ENABLED(CONFIG_NTRU_NODE_UART) &&                               \
				(!IS_UARTE(CONSOLE) || DT_PROP_OR(CONSOLE, disable_rx, 0)))))

static struct k_spinlock lock;
static struct {
	int64_t ticks;
	int64_t since;
	bool is_asleep;
} slept;

static void note_sleep(bool is_asleep)
{
	if (!IS_ENABLED(CONFIG_NTRU_NODE_COSTS)) {
		return;
	}
	K_SPINLOCK(&lock)
	{
		const int64_t now = k_uptime_ticks();

		slept.ticks += slept.is_asleep ? now - slept.since : 0;
		slept.since = now;
		slept.is_asleep = is_asleep;
	}
}

uint64_t ntru_node_asleep_ms(void)
{
	int64_t ticks = 0;

	K_SPINLOCK(&lock)
	{
		ticks = slept.ticks + (slept.is_asleep ? k_uptime_ticks() - slept.since : 0);
	}
	return k_ticks_to_ms_floor64(ticks);
}

#if defined(CONFIG_PM) && defined(CONFIG_NTRU_NODE_COSTS)
static void entered(enum pm_state state)
{
	note_sleep(state >= PM_STATE_SUSPEND_TO_IDLE);
}

static void left(enum pm_state state)
{
	note_sleep(false);
}
#endif

void ntru_node_power_start(void)
{
#if defined(CONFIG_PM) && defined(CONFIG_NTRU_NODE_COSTS)
	static struct pm_notifier notifier = {.state_entry = entered, .state_exit = left};

	pm_notifier_register(&notifier);
#endif
	/* In Stop mode a shell would not hear its user. */
	if (IS_ENABLED(CONFIG_SHELL) && IS_ENABLED(CONFIG_SOC_SERIES_STM32L0X)) {
		pm_policy_state_lock_get(PM_STATE_SUSPEND_TO_IDLE, PM_ALL_SUBSTATES);
	}
	/* The console wakes its UART for each thing that it prints. */
#if HAS_RUNTIME_UARTS && defined(CONFIG_UART_CONSOLE) && IS_UARTE(CONSOLE)
	(void)pm_device_runtime_enable(DEVICE_DT_GET(CONSOLE));
#endif
#if defined(CONFIG_NTRU_NODE_UART) || (HAS_RUNTIME_UARTS && IS_UARTE(LINK))
	const struct device *const link = DEVICE_DT_GET(LINK);

	if (IS_ENABLED(CONFIG_PM_DEVICE_RUNTIME)) {
		(void)pm_device_runtime_enable(link);
	} else if (IS_ENABLED(CONFIG_PM_DEVICE)) {
		(void)pm_device_action_run(link, PM_DEVICE_ACTION_SUSPEND);
	}
#endif
	note_sleep(SLEEPS_UNASKED);
}

/* A driver that cannot be switched stays on, so the results tell nothing. */
void ntru_node_power_uart(const struct device *uart, bool is_on)
{
	static bool was_on;

	if (is_on == was_on) {
		return;
	}
	was_on = is_on;
	/* In these states a UART has no clock. */
	for (enum pm_state state = PM_STATE_SUSPEND_TO_IDLE; state < PM_STATE_COUNT; state++) {
		if (is_on) {
			pm_policy_state_lock_get(state, PM_ALL_SUBSTATES);
		} else {
			pm_policy_state_lock_put(state, PM_ALL_SUBSTATES);
		}
	}
	if (IS_ENABLED(CONFIG_PM_DEVICE_RUNTIME)) {
		(void)(is_on ? pm_device_runtime_get(uart) : pm_device_runtime_put(uart));
	} else if (IS_ENABLED(CONFIG_PM_DEVICE)) {
		(void)pm_device_action_run(uart, is_on ? PM_DEVICE_ACTION_RESUME
						       : PM_DEVICE_ACTION_SUSPEND);
	}
	if (SLEEPS_UNASKED) {
		note_sleep(!is_on);
	}
}
