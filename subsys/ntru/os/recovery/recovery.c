/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>

#include <zephyr/drivers/watchdog.h>
#include <zephyr/fatal.h>
#include <zephyr/init.h>
#include <zephyr/kernel.h>
#include <zephyr/linker/devicetree_regions.h>
#include <zephyr/sys/reboot.h>

#include <ntru/recovery.h>

#include "os/recovery/budget.h"

#define PERIOD_S  CONFIG_NTRU_RECOVERY_PERIOD_SECONDS
#define PERIOD_MS ((int64_t)PERIOD_S * MSEC_PER_SEC)

/* A bootloader overwrites the RAM that it shares with the application. */
#if DT_NODE_EXISTS(DT_NODELABEL(ntru_retained))
#define RETAINED Z_GENERIC_SECTION(LINKER_DT_NODE_REGION_NAME_TOKEN(DT_NODELABEL(ntru_retained)))
#else
#define RETAINED __noinit
#endif

/* What outlasts a reset. After a loss of power the check fails, and the counts start at 0. */
static volatile struct {
	uint16_t debt;
	uint16_t failures;
	uint32_t check;
} past RETAINED;

static uint32_t periods_paid;

static uint32_t check_of(uint32_t debt, uint32_t failures)
{
	return ((debt << 16 | failures) + 1) * 0x9e3779b1U;
}

static void remember(uint32_t debt, uint32_t failures)
{
	past.debt = MIN(debt, UINT16_MAX);
	past.failures = MIN(failures, UINT16_MAX);
	past.check = check_of(past.debt, past.failures);
}

#define WATCHDOG DT_ALIAS(watchdog0)

#if defined(CONFIG_WATCHDOG) && DT_NODE_HAS_STATUS(WATCHDOG, okay)
static const struct device *const watchdog = DEVICE_DT_GET(WATCHDOG);
/* Kconfig keeps the time within what the STM32's takes, which spares small chips the timer. */
#define HAS_TIMER !DT_NODE_HAS_COMPAT(WATCHDOG, st_stm32_watchdog)
#else
static const struct device *const watchdog;
#define HAS_TIMER 1
#endif

static int channel = -ENODEV;

#if HAS_TIMER
/* Where no watchdog can wait so long, a timer catches every hang that leaves interrupts on. */
static void bite(struct k_timer *timer)
{
	sys_reboot(SYS_REBOOT_COLD);
}

static K_TIMER_DEFINE(hunger, bite, NULL);
#endif

static void feed_watchdog(void)
{
	if (watchdog != NULL && channel >= 0) {
		(void)wdt_feed(watchdog, channel);
		return;
	}
#if HAS_TIMER
	k_timer_start(&hunger, K_MSEC(CONFIG_NTRU_RECOVERY_HANG_MS), K_NO_WAIT);
#endif
}

static int start_watchdog(void)
{
	const struct wdt_timeout_cfg timeout = {
		.window.max = CONFIG_NTRU_RECOVERY_HANG_MS,
		.flags = WDT_FLAG_RESET_SOC,
	};

	if (watchdog != NULL && device_is_ready(watchdog)) {
		channel = wdt_install_timeout(watchdog, &timeout);

		int err = channel < 0 ? channel : wdt_setup(watchdog, WDT_OPT_PAUSE_HALTED_BY_DBG);

		if (HAS_TIMER && channel >= 0 && err != 0) {
			err = wdt_setup(watchdog, 0); /* Not all can pause under a debugger. */
		}
		channel = err == 0 ? channel : err;
		if (channel < 0 && HAS_TIMER) {
			printk("recovery: the watchdog refuses a time of %d ms (error %d), "
			       "so a timer stands in\n",
			       CONFIG_NTRU_RECOVERY_HANG_MS, channel);
			(void)wdt_disable(watchdog); /* Some run from reset. */
		}
	}
	feed_watchdog();
	return HAS_TIMER ? 0 : MIN(channel, 0);
}

uint32_t ntru_recovery_feed(void)
{
	feed_watchdog();
	if (k_uptime_get() >= (periods_paid + 1) * PERIOD_MS) {
		periods_paid++;
		remember(MAX(past.debt, 1) - 1, past.failures);
	}
	return CONFIG_NTRU_RECOVERY_HANG_MS / 2;
}

static void rest(uint32_t seconds)
{
	const int64_t end = k_uptime_get() + (int64_t)seconds * MSEC_PER_SEC;

	for (;;) {
		const int64_t left = end - k_uptime_get();
		const uint32_t hungry_ms = ntru_recovery_feed();

		if (left <= 0) {
			return;
		}
		k_sleep(K_MSEC(MIN(left, hungry_ms)));
	}
}

void ntru_recovery_succeeded(void)
{
	remember(past.debt, 0);
}

void ntru_recovery_finished(void)
{
	remember(MAX(past.debt, 1) - 1, 0);
}

void ntru_recovery_restart(void)
{
	remember(past.debt, past.failures + 1);

	const uint32_t wait = ntru_recovery_doubled(past.failures, PERIOD_S);

	printk("recovery: resetting in %u s\n", wait);
	rest(wait);
	sys_reboot(SYS_REBOOT_COLD);
}

void ntru_recovery_halt(void)
{
	for (;;) {
		rest(PERIOD_S);
	}
}

#ifdef CONFIG_NTRU_RECOVERY_RESET_ON_FAULT
void k_sys_fatal_error_handler(unsigned int reason, const struct arch_esf *esf)
{
	printk("fatal error %u: resetting\n", reason);
	sys_reboot(SYS_REBOOT_COLD);
}
#endif

static int begin(void)
{
	if (past.check != check_of(past.debt, past.failures)) {
		remember(0, 0);
	}
	remember(past.debt + 1, past.failures);

	const int err = start_watchdog();
	const uint32_t wait = ntru_recovery_boot_wait(past.debt, PERIOD_S);

	if (err != 0) {
		printk("recovery: the watchdog refuses a time of %d ms (error %d)\n",
		       CONFIG_NTRU_RECOVERY_HANG_MS, err);
		ntru_recovery_restart();
	}
	if (wait > 0) {
		printk("recovery: many resets, so waiting %u s to spare the flash; "
		       "cycle the power to start at once\n",
		       wait);
		rest(wait);
	}
	return 0;
}

/* After the watchdog's driver and the console; before the sensors, which may hang, and the seed. */
SYS_INIT(begin, POST_KERNEL, 70);
