/* SPDX-License-Identifier: Apache-2.0 */

#pragma once

#include <cstdint>
#include <cstdio>
#include <vector>

/*
 * Charges each clock to the next instruction that retires. Every read of mcycle ends a section,
 * which is written as one line of ADDRESS:CLOCKS.
 */
class Profile
{
      public:
	explicit Profile(FILE *file) : file(file), clocks(RAM_SIZE / 4)
	{
	}

	void step(bool retires, uint32_t address, uint32_t instruction)
	{
		waited++;
		if (!retires) {
			return;
		}
		if (address - RAM_ADDRESS < RAM_SIZE) {
			clocks[(address - RAM_ADDRESS) / 4] += waited;
		}
		waited = 0;
		if ((instruction & ~DESTINATION) == READ_MCYCLE) {
			end_section();
		}
	}

      private:
	static constexpr uint32_t READ_MCYCLE = 0xB0002073, DESTINATION = 0xF80;

	void end_section()
	{
		for (size_t i = 0; i < clocks.size(); i++) {
			if (clocks[i] != 0) {
				fprintf(file, "%zu:%zu ", RAM_ADDRESS + 4 * i, clocks[i]);
				clocks[i] = 0;
			}
		}
		fputc('\n', file);
		fflush(file);
	}

	FILE *const file;
	std::vector<size_t> clocks;
	size_t waited = 0;
};
