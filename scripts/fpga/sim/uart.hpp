/* SPDX-License-Identifier: Apache-2.0 */

#pragma once

#include <cstdint>

#include <poll.h>
#include <unistd.h>

/* The far end of a serial line, bit by bit, between the FPGA's pins and two file descriptors. */
class Uart
{
      public:
	Uart(int input, int output) : input(input), output(output)
	{
	}

	/* One clock. Takes the level of the FPGA's output, and returns that of its input. */
	bool step(bool level)
	{
		listen(level);
		if (--until_sent == 0) {
			until_sent = BIT;
			sending = sending > 1 ? sending >> 1 : next_frame();
		}
		return (sending & 1) != 0;
	}

      private:
	static constexpr int BIT = (CLOCK_HZ + BAUD / 2) / BAUD;
	static constexpr unsigned STOP = 1U << 9;

	void listen(bool level)
	{
		if (until_heard == 0) {
			if (!level) {
				until_heard = BIT / 2;
				bits = 0;
			}
		} else if (--until_heard == 0) {
			heard = heard >> 1 | (level ? STOP : 0);
			if (++bits < 10) {
				until_heard = BIT;
			} else if (level) {
				const auto byte = static_cast<uint8_t>(heard >> 1);

				/* As on a wire, what nobody takes is lost. */
				[[maybe_unused]] const ssize_t taken = write(output, &byte, 1);
			}
		}
	}

	unsigned next_frame()
	{
		pollfd waiting = {input, POLLIN, 0};
		uint8_t byte = 0;

		/* The host is asked once in a frame's time. */
		if (rest > 0) {
			rest--;
		} else if (poll(&waiting, 1, 0) == 1 && read(input, &byte, 1) == 1) {
			return STOP | static_cast<unsigned>(byte) << 1;
		} else {
			rest = 9;
		}
		return 1;
	}

	const int input, output;
	int until_heard = 0, bits = 0, until_sent = BIT, rest = 0;
	unsigned heard = 0, sending = 1;
};
