/* SPDX-License-Identifier: Apache-2.0 */

/* The trial of a new image. Every way of failing it is a reset, at which MCUboot reverts. */

#include <errno.h>

#include <zephyr/dfu/mcuboot.h>
#include <zephyr/fatal.h>
#include <zephyr/init.h>
#include <zephyr/kernel.h>
#include <zephyr/sys/reboot.h>

#include <ntru/update.h>
#include <ntru_compat/flash_map.h>

#include "os/selftest/selftest.h"
#include "os/supervisor.h"
#include "os/update/say.h"

enum state {
	CONFIRMED,
	UNTESTED,
	TESTED,
};

static atomic_t state = ATOMIC_INIT(UNTESTED);
static K_MUTEX_DEFINE(confirming);

static FUNC_NORETURN void give_up(const char *reason, const char *detail)
{
	printk("update: rolling back: %s%s\n", reason, detail);
	sys_reboot(SYS_REBOOT_COLD);
}

/* A timer, not a work item: no thread that hangs can hold this back. */
static void time_is_up(struct k_timer *timer)
{
	give_up("not confirmed in time", "");
}

static K_TIMER_DEFINE(deadline, time_is_up, NULL);

#ifdef CONFIG_NTRU_UPDATE_RESET_ON_FAULT
void k_sys_fatal_error_handler(unsigned int reason, const struct arch_esf *esf)
{
	printk("fatal error %u: resetting\n", reason);
	sys_reboot(SYS_REBOOT_COLD);
}
#endif

static int begin(void)
{
	/* An image that a programmer wrote counts as confirmed. */
	if (boot_is_img_confirmed()) {
		atomic_set(&state, CONFIRMED);
	} else {
		k_timer_start(&deadline, K_SECONDS(CONFIG_NTRU_UPDATE_TRIAL_SECONDS), K_NO_WAIT);
	}
	return 0;
}

/* As soon as the flash driver is there, so that the trial also covers the application's own. */
SYS_INIT(begin, APPLICATION, 0);

static void say_version(void)
{
	struct mcuboot_img_header header;

	if (boot_read_bank_header(PARTITION_ID(slot0_partition), &header, sizeof(header)) == 0) {
		const struct mcuboot_img_sem_ver *version = &header.h.v1.sem_ver;

		update_say("update: running %u.%u.%u, %s\n", version->major, version->minor,
			   version->revision, ntru_update_on_trial() ? "on trial" : "confirmed");
	}
}

void ntru_update_selftest(void)
{
	NTRU_SUPERVISOR_ONLY();
	say_version();
	if (atomic_get(&state) != UNTESTED) {
		return;
	}
	for (size_t i = 0; ntru_set_at(i) != NULL; i++) {
		uint64_t cycles[NTRU_OPS];
		const char *failed = ntru_selftest(ntru_set_at(i), cycles);

		if (failed != NULL) {
			give_up("the self-test failed at ", failed);
		}
	}
	atomic_cas(&state, UNTESTED, TESTED);
	update_say("update: self-test passed\n");
}

int ntru_update_confirm(void)
{
	int err = 0;

	if (k_is_user_context()) {
		return -EPERM;
	}
	k_mutex_lock(&confirming, K_FOREVER);
	if (atomic_get(&state) == UNTESTED) {
		err = -EPERM;
	} else if (atomic_get(&state) == TESTED) {
		err = boot_write_img_confirmed() == 0 ? 0 : -EIO;
		if (err == 0) {
			k_timer_stop(&deadline);
			atomic_set(&state, CONFIRMED);
		}
		update_say("update: %s\n", err == 0 ? "confirmed" : "cannot write to the flash");
	}
	k_mutex_unlock(&confirming);
	return err;
}

bool ntru_update_on_trial(void)
{
	NTRU_SUPERVISOR_ONLY();
	return atomic_get(&state) != CONFIRMED;
}
