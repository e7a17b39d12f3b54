/* SPDX-License-Identifier: Apache-2.0 */

#include "senml/decimal.h"

#include <stddef.h>
#include <string.h>

/*
 * Each of at most 1,076 steps loses under one part in 10^46, and none loses anything if the result
 * has at most SCALED_DIGITS.
 */
#define WORK_DIGITS   48
#define SCALED_DIGITS 19 /* two more than a double needs, and they fit a uint64_t */
#define MOST_DIGITS   20 /* of a uint64_t */
#define MOST_PLACES   9  /* after the point, before an exponent reads better */

/* Most significant digit first. The top digit is room for a carry. */
struct wide {
	uint8_t digit[WORK_DIGITS];
	int exponent;
};

/* Brings the first nonzero digit, of which there must be one, to place 1. */
static void normalise(struct wide *wide)
{
	if (wide->digit[0] != 0) {
		memmove(wide->digit + 1, wide->digit, WORK_DIGITS - 1);
		wide->digit[0] = 0;
		wide->exponent++;
	}
	while (wide->digit[1] == 0) {
		memmove(wide->digit, wide->digit + 1, WORK_DIGITS - 1);
		wide->digit[WORK_DIGITS - 1] = 0;
		wide->exponent--;
	}
}

static void multiply(struct wide *wide, unsigned int factor)
{
	unsigned int carry = 0;

	for (size_t i = WORK_DIGITS; i-- > 0;) {
		carry += wide->digit[i] * factor;
		wide->digit[i] = (uint8_t)(carry % 10);
		carry /= 10;
	}
	normalise(wide);
}

/* significand * 2^power, which is not zero. */
static struct wide widen(uint64_t significand, int power)
{
	struct wide wide = {0};

	for (size_t i = WORK_DIGITS; significand != 0; significand /= 10) {
		wide.digit[--i] = (uint8_t)(significand % 10);
	}
	normalise(&wide);
	for (; power > 0; power--) {
		multiply(&wide, 2);
	}
	for (; power < 0; power++) {
		multiply(&wide, 5);
		wide.exponent--;
	}
	return wide;
}

/* How often 10^exponent goes into a number, and whether nothing is left. */
struct scaled {
	uint64_t count;
	bool exact;
};

static struct scaled scale(const struct wide *wide, int exponent)
{
	struct scaled scaled = {.exact = true};

	for (int i = 0; i < WORK_DIGITS; i++) {
		if (wide->exponent + (WORK_DIGITS - 1 - i) >= exponent) {
			scaled.count = 10 * scaled.count + wide->digit[i];
		} else if (wide->digit[i] != 0) {
			scaled.exact = false;
		}
	}
	return scaled;
}

/*
 * Finds the shortest decimal that rounds to significand * 2^power, and of those the nearest. The
 * float below is half as far away as the one above if `lopsided`. With `whole`, no digit before
 * the point is given up.
 */
static void shorten(struct decimal *number, uint64_t significand, int power, bool lopsided,
		    bool whole)
{
	struct wide wide = widen(4 * significand + 2, power - 2);
	int exponent = wide.exponent + (WORK_DIGITS - 1 - SCALED_DIGITS);
	const struct scaled above = scale(&wide, exponent);

	wide = widen(4 * significand - (lopsided ? 1 : 2), power - 2);

	const struct scaled below = scale(&wide, exponent);

	wide = widen(significand, power);

	const struct scaled value = scale(&wide, exponent);
	/* What lies halfway between two floats belongs to the even one. */
	const bool even = significand % 2 == 0;
	uint64_t least = below.count + !(below.exact && even);
	uint64_t most = above.count - (above.exact && !even);
	const bool plain = exponent <= 0;
	uint64_t step = 1;

	while ((least + 9) / 10 <= most / 10 && !(whole && exponent == 0)) {
		least = (least + 9) / 10;
		most /= 10;
		step *= 10;
		exponent++;
	}

	uint64_t nearest = value.count / step;
	const uint64_t rest = value.count % step;

	nearest += 2 * rest > step || (2 * rest == step && (!value.exact || nearest % 2 != 0));
	nearest = nearest < least ? least : nearest;
	nearest = nearest > most ? most : nearest;
	for (; plain && exponent > 0; exponent--) {
		nearest *= 10;
	}
	number->magnitude = nearest;
	number->exponent = (int16_t)exponent;
}

bool decimal_from_float(struct decimal *number, uint64_t bits, unsigned int bytes)
{
	static const struct {
		uint8_t fraction_bits;
		uint8_t exponent_bits;
	} formats[] = {{10, 5}, {23, 8}, {52, 11}};
	const unsigned int fraction_bits = formats[bytes / 4].fraction_bits;
	const unsigned int special = (1U << formats[bytes / 4].exponent_bits) - 1;
	const unsigned int biased = (unsigned int)(bits >> fraction_bits) & special;
	const uint64_t hidden = UINT64_C(1) << fraction_bits;
	const uint64_t significand = (bits & (hidden - 1)) | (biased != 0 ? hidden : 0);

	if (biased == special) {
		return false;
	}
	*number = (struct decimal){.negative = ((bits >> (8 * bytes - 1)) & 1) != 0};
	if (significand != 0) {
		const int top = (int)(biased != 0 ? biased : 1) - (int)(special / 2);

		shorten(number, significand, top - (int)fraction_bits,
			significand == hidden && biased > 1, top < 32);
	}
	return true;
}

/* Writes `value` with its last `places` digits behind a point, and returns the end. */
static char *put_digits(char *text, uint64_t value, size_t places)
{
	char reversed[MOST_DIGITS];
	size_t count = 0;

	do {
		reversed[count++] = (char)('0' + value % 10);
		value /= 10;
	} while (value != 0 || count <= places);
	while (count > 0) {
		if (count == places) {
			*text++ = '.';
		}
		*text++ = reversed[--count];
	}
	return text;
}

void decimal_format(const struct decimal *number, char text[DECIMAL_TEXT_SIZE])
{
	const int32_t exponent = number->exponent;
	int32_t digits = 1;

	for (uint64_t rest = number->magnitude; rest >= 10; rest /= 10) {
		digits++;
	}
	if (number->negative) {
		*text++ = '-';
	}
	if (exponent <= 0 && (-exponent <= MOST_PLACES || -exponent < digits)) {
		text = put_digits(text, number->magnitude, (size_t)-exponent);
	} else {
		text = put_digits(text, number->magnitude, 0);
		*text++ = 'e';
		if (exponent < 0) {
			*text++ = '-';
		}
		text = put_digits(text, (uint64_t)(exponent < 0 ? -exponent : exponent), 0);
	}
	*text = '\0';
}
