/* SPDX-License-Identifier: Apache-2.0 */

/*
 * simulator FLASH CONSOLE LINK [PROFILE]: the board around the FPGA, until it is killed. FLASH is
 * the chip itself, so a kill is a loss of power. CONSOLE and LINK are names for new terminals, or -
 * for standard input and output. The compiler is given the constants of layout.py.
 */

#include <cstring>
#include <optional>

#include <err.h>
#include <fcntl.h>
#include <pty.h>
#include <sys/mman.h>

#include "Vtop.h"
#include "Vtop___024root.h"
#include "flash.hpp"
#include "profile.hpp"
#include "sensor.hpp"
#include "uart.hpp"

#define INNER(cell, signal) fpga.rootp->ntru_ulx3s__DOT__##cell##__DOT__##signal

static uint8_t *open_flash(const char *path)
{
	const int file = open(path, O_RDWR);

	if (file < 0) {
		err(EXIT_FAILURE, "%s", path);
	}
	if (lseek(file, 0, SEEK_END) != FLASH_SIZE) {
		errx(EXIT_FAILURE, "%s is not a flash of %d bytes", path, FLASH_SIZE);
	}

	void *cells = mmap(nullptr, FLASH_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);

	if (cells == MAP_FAILED) {
		err(EXIT_FAILURE, "%s", path);
	}
	return static_cast<uint8_t *>(cells);
}

/* A new terminal, with `path` as a link to it. */
static Uart open_uart(const char *path)
{
	if (strcmp(path, "-") == 0) {
		return {STDIN_FILENO, STDOUT_FILENO};
	}

	int ours = -1;
	int theirs = -1; /* It stays open, so that the other side may come and go. */
	termios raw = {};

	cfmakeraw(&raw);
	if (openpty(&ours, &theirs, nullptr, &raw, nullptr) != 0 ||
	    fcntl(ours, F_SETFL, O_NONBLOCK) != 0 || symlink(ttyname(theirs), path) != 0) {
		err(EXIT_FAILURE, "%s", path);
	}
	return {ours, ours};
}

int main(int argc, char **argv)
{
	if (argc != 4 && argc != 5) {
		errx(2, "usage: FLASH CONSOLE LINK [PROFILE]");
	}

	Flash flash(open_flash(argv[1]));
	Uart link = open_uart(argv[3]);
	Uart console = open_uart(argv[2]);
	Sensor sensor;
	std::optional<Profile> profile;

	if (argc == 5) {
		FILE *file = fopen(argv[4], "w");

		if (file == nullptr) {
			err(EXIT_FAILURE, "%s", argv[4]);
		}
		profile.emplace(file);
	}

	Vtop fpga;

	fpga.serial_rx = fpga.link_rx = fpga.i2c_scl = fpga.i2c_sda = 1;
	for (uint64_t clock = 0;; clock++) {
		fpga.rst = clock < 4;
		fpga.clk25 = 0;
		fpga.eval();
		fpga.clk25 = 1;
		fpga.eval();

		fpga.serial_rx = console.step(fpga.serial_tx || fpga.rst);
		fpga.link_rx = link.step(fpga.link_tx || fpga.rst);
		fpga.spiflash_miso = flash.step(!fpga.spiflash_cs_n, INNER(USRMCLK, USRMCLKI),
						fpga.spiflash_mosi);
		fpga.i2c_sda = sensor.step(INNER(TRELLIS_IO, T), INNER(TRELLIS_IO_1, T));
		if (profile) {
			profile->step(INNER(VexRiscv, lastStageIsFiring),
				      INNER(VexRiscv, lastStagePc),
				      INNER(VexRiscv, lastStageInstruction));
		}
	}
}
