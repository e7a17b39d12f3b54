/* SPDX-License-Identifier: Apache-2.0 */

#pragma once

#include <cstdint>

/* An SHT4x on I2C, at its pins. It takes any command, and always reads 25 degrees and 44 %. */
class Sensor
{
      public:
	/* Takes the levels that the FPGA leaves the wires at. Returns the sensor's for SDA. */
	bool step(bool scl, bool sda)
	{
		if (scl && last_scl && sda != last_sda) {
			/* A start, or a stop. */
			listening = !sda;
			clocks = 0;
		} else if (scl && !last_scl) {
			header = clocks < 8 ? static_cast<uint8_t>(header << 1 | sda) : header;
			listening &= !(reading() && clocks > 8 && clocks % 9 == 8 && sda);
			clocks++;
		} else if (!scl && last_scl) {
			level = !listening || next_bit();
		}
		last_scl = scl;
		last_sda = sda;
		return level;
	}

      private:
	static constexpr uint8_t ADDRESS = 0x44;
	/* Two fifths of each range, and its CRC. */
	static constexpr uint8_t READING[] = {0x66, 0x66, 0x93, 0x66, 0x66, 0x93};

	bool reading() const
	{
		return (header & 1) != 0;
	}

	bool next_bit() const
	{
		const unsigned byte = clocks / 9, bit = clocks % 9;

		if (clocks < 8 || header >> 1 != ADDRESS) {
			return true;
		}
		if (byte == 0 || !reading()) {
			return bit != 8;
		}
		return bit == 8 || byte > sizeof(READING) || (READING[byte - 1] << bit & 0x80) != 0;
	}

	unsigned clocks = 0;
	uint8_t header = 0;
	bool last_scl = true, last_sda = true, listening = false, level = true;
};
