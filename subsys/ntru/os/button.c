/* SPDX-License-Identifier: Apache-2.0 */

/* The pin is polled, and only while a request waits, so an idle device pays nothing. */

#include <errno.h>

#include <zephyr/drivers/gpio.h>
#include <zephyr/kernel.h>

#include "os/button.h"

#ifdef CONFIG_NTRU_BUTTON

#define POLL_MS 20
/* A spike on the pin is not a press. */
#define POLLS_DOWN 2

static const struct gpio_dt_spec button = GPIO_DT_SPEC_GET(DT_ALIAS(sw0), gpios);

static K_MUTEX_DEFINE(lock);
static struct request {
	void (*pressed)(void);
	k_timepoint_t end;
	bool was_up;
	unsigned int polls_down;
} request;

static void poll(struct k_work *work)
{
	const int level = gpio_pin_get_dt(&button);

	k_mutex_lock(&lock, K_FOREVER);
	request.was_up |= level == 0;
	request.polls_down = level == 1 && request.was_up ? request.polls_down + 1 : 0;
	if (request.polls_down == POLLS_DOWN) {
		request.pressed();
		request.pressed = NULL;
	} else if (sys_timepoint_expired(request.end)) {
		request.pressed = NULL;
	} else {
		k_work_schedule(k_work_delayable_from_work(work), K_MSEC(POLL_MS));
	}
	k_mutex_unlock(&lock);
}

static K_WORK_DELAYABLE_DEFINE(polling, poll);

int ntru_button_watch(void (*pressed)(void))
{
	int err = 0;

	k_mutex_lock(&lock, K_FOREVER);
	if (request.pressed != NULL) {
		err = request.pressed == pressed ? -EALREADY : -EBUSY;
	} else if (!gpio_is_ready_dt(&button) || gpio_pin_configure_dt(&button, GPIO_INPUT) != 0) {
		err = -ENODEV;
	} else {
		request = (struct request){
			.pressed = pressed,
			.end = sys_timepoint_calc(K_SECONDS(NTRU_BUTTON_SECONDS)),
		};
		k_work_schedule(&polling, K_MSEC(POLL_MS));
	}
	k_mutex_unlock(&lock);
	return err;
}

#else

int ntru_button_watch(void (*pressed)(void))
{
	return -ENODEV;
}

#endif /* CONFIG_NTRU_BUTTON */
