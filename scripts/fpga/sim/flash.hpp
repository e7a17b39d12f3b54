/* SPDX-License-Identifier: Apache-2.0 */

#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

/*
 * A serial NOR flash at its pins, in SPI mode 0. It writes and erases much sooner than a chip.
 * What a chip would silently ignore ends the simulation.
 */
class Flash
{
      public:
	explicit Flash(uint8_t *cells) : cells(cells)
	{
	}

	/* One clock of the system. Returns the level of the chip's output. */
	bool step(bool selected, bool clock, bool input)
	{
		busy -= busy > 0 ? 1 : 0;
		if (!selected) {
			if (bits > 0) {
				finish();
			}
		} else if (clock && !last_clock) {
			incoming = static_cast<uint8_t>(incoming << 1 | (input ? 1 : 0));
			if (++bits % 8 == 0) {
				heard.push_back(incoming);
			}
		} else if (!clock && last_clock) {
			outgoing = bits % 8 == 0 ? answer() : static_cast<uint8_t>(outgoing << 1);
		}
		last_clock = clock;
		return !selected || (outgoing & 0x80) != 0;
	}

      private:
	enum Command : uint8_t {
		PROGRAM = 0x02,
		READ = 0x03,
		WRITE_DISABLE = 0x04,
		READ_STATUS = 0x05,
		WRITE_ENABLE = 0x06,
		ERASE_4K = 0x20,
		READ_SFDP = 0x5A,
		READ_ID = 0x9F,
		WAKE = 0xAB,
		ERASE_64K = 0xD8,
	};

	static constexpr uint32_t PAGE = 256;
	static constexpr int BUSY_CLOCKS = 500;
	static constexpr uint8_t ID[] = {0x9D, 0x60, 0x16};
	/* JESD216: the header, then the basic table, with the size and the two erasures. */
	static constexpr uint32_t SFDP[] = {0x50444653, 0xFF000100,         0x09010000, 0xFF000010,
					    0xFF8020E5, 8 * FLASH_SIZE - 1, 0,          0,
					    0xFFFFFFEE, 0x0000FFFF,         0x0000FFFF, 0xD810200C,
					    0};

	uint32_t address() const
	{
		return static_cast<uint32_t>(heard[1] << 16 | heard[2] << 8 | heard[3]);
	}

	uint8_t answer() const
	{
		const size_t count = heard.size();

		if (count > 0 && heard[0] == READ_STATUS) {
			return busy > 0 ? 3 : writable ? 2 : 0;
		}
		if (count == 0 || busy > 0) {
			return 0xFF;
		}
		if (heard[0] == READ && count >= 4) {
			return cells[(address() + count - 4) % FLASH_SIZE];
		}
		if (heard[0] == READ_SFDP && count >= 5 && address() + count - 5 < sizeof(SFDP)) {
			const size_t at = address() + count - 5;

			return static_cast<uint8_t>(SFDP[at / 4] >> at % 4 * 8);
		}
		return heard[0] == READ_ID && count <= sizeof(ID) ? ID[count - 1] : 0xFF;
	}

	/* A command takes effect as the chip is deselected, and only after whole bytes. */
	void finish()
	{
		switch (bits % 8 == 0 ? heard[0] : uint8_t{READ}) {
		case WRITE_ENABLE:
		case WRITE_DISABLE:
			expect(busy == 0, "came while the chip was busy");
			writable = heard[0] == WRITE_ENABLE;
			break;
		case PROGRAM:
			begin_change();
			expect(address() % PAGE + heard.size() - 4 <= PAGE,
			       "passed its page's end");
			for (size_t i = 4; i < heard.size(); i++) {
				cells[address() + i - 4] &= heard[i];
			}
			break;
		case ERASE_4K:
		case ERASE_64K: {
			const uint32_t size = heard[0] == ERASE_4K ? 0x1000 : 0x10000;

			begin_change();
			std::fill_n(&cells[address() / size * size], size, 0xFF);
			break;
		}
		case READ:
		case READ_STATUS:
		case READ_SFDP:
		case READ_ID:
		case WAKE:
			break;
		default:
			expect(false, "is not modelled");
		}
		heard.clear();
		bits = 0;
		outgoing = 0xFF;
	}

	void begin_change()
	{
		expect(heard.size() >= 4 && address() < FLASH_SIZE, "has no address in the chip");
		expect(writable, "came without a write enable");
		writable = false;
		busy = BUSY_CLOCKS;
	}

	void expect(bool holds, const char *otherwise) const
	{
		if (!holds) {
			fprintf(stderr, "simulator: the flash's command 0x%02X %s\n", heard[0],
				otherwise);
			exit(EXIT_FAILURE);
		}
	}

	uint8_t *const cells;
	std::vector<uint8_t> heard;
	size_t bits = 0;
	int busy = 0;
	uint8_t incoming = 0, outgoing = 0xFF;
	bool last_clock = false, writable = false;
};
