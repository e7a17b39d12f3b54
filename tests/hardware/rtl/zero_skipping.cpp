// SPDX-License-Identifier: Apache-2.0

#include <cstring>

#include "Vtop.h"

static void tick(Vtop &top)
{
	top.clk = 0;
	top.eval();
	top.clk = 1;
	top.eval();
}

// The arguments are the bits of the ports, in whole little-endian words. Returns the cycles.
extern "C" int multiply(const void *a, const void *b, void *c)
{
	static Vtop &top = *new Vtop;
	int cycles = 0;

	memcpy(top.a.data(), a, sizeof(top.a));
	memcpy(top.b.data(), b, sizeof(top.b));
	top.start = 1;
	tick(top);
	top.start = 0;
	for (; !top.done && cycles < 10000; cycles++) {
		tick(top);
	}
	memcpy(c, top.c.data(), sizeof(top.c));
	return cycles;
}
