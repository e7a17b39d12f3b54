/* SPDX-License-Identifier: Apache-2.0 */

#ifndef FIXTURE_H_
#define FIXTURE_H_

#include <zephyr/ztest.h>

#include <ntru/accel.h>

#include "faults.h"

#define ACCEL DEVICE_DT_GET(DT_NODELABEL(accel))
#define SMALL DEVICE_DT_GET(DT_NODELABEL(small))

#define STATUS_OFFSET 0x0c
#define ID_OFFSET     0x04
#define KEY_OFFSET    0x1c

#define MOST_N     543
#define MOST_TERMS 128

/* A product and its buffers. */
struct problem {
	uint16_t a[MOST_N + 1] __aligned(4);
	uint16_t out[MOST_N + 3] __aligned(4);
	uint16_t positions[MOST_TERMS] __aligned(4);
	struct ntru_sparse b;
	uint16_t expected[MOST_N];
};

/* One way for a product to run. */
struct mode {
	const char *name;
	const struct device *dev;
	volatile struct faults *faults;
	struct problem *problem;
};

enum {
	INTERRUPT,
	POLLED,
	BY_DMA,
	MODES
};

extern const struct mode modes[MODES];

/* A key, and a reading that software has encrypted to it with the one salt that there is. */
struct letter {
	struct ntru_private_key key;
	uint8_t blob[NTRU_PRIVATE_KEY_SIZE_MAX];
	uint8_t ciphertext[NTRU_CIPHERTEXT_SIZE_MAX];
};

static const uint8_t reading[] = "21.5 Cel";

/* Both have a random source that repeats itself, so that two runs can be compared. */
extern const struct ntru_ctx software;
struct ntru_ctx usual_ctx(void);

/* Each `seed` gives another key. */
void write_letter(struct letter *letter, uint8_t seed);

uint32_t next_random(void);

/* Makes up operands, and multiplies them by the definition. */
void pose(struct problem *problem, uint16_t n, uint16_t w1, uint16_t w2, uint16_t w3);

/* Returns the driver's result, or 1 if the buffers are not as that result promises. */
int solve(const struct device *dev, struct problem *problem);

struct ntru_accel_stats stats_of(const struct device *dev);

void force(volatile struct faults *faults, uint32_t offset, uint32_t mask, uint32_t value);
void mend(volatile struct faults *faults);

#endif /* FIXTURE_H_ */
