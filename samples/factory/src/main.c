/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The image that `ntru provision --serial` talks to. It writes a node's records to the board's own
 * partitions, and has no command that reads them. Flash the node's firmware over it afterwards.
 */

#include <errno.h>
#include <string.h>

#include <zephyr/shell/shell.h>
#include <zephyr/sys/crc.h>

#include <ntru_compat/flash_map.h>

#if !PARTITION_EXISTS(ntru_partition) && !PARTITION_EXISTS(ntru_provision_partition)
#error "NTRU: build this with the overlay that gives the node's firmware its ntru_partition"
#endif

#define PROTOCOL_VERSION 1
#define PIECE_MAX        64

#define PART(name, label) IF_ENABLED(PARTITION_EXISTS(label), ({name, PARTITION_ID(label)}, ))

static const struct part {
	const char *name;
	uint8_t id;
} parts[] = {
/* clang-format off */
#if PARTITION_EXISTS(ntru_partition)
	PART("image", ntru_partition)
#else
	/* The record is erased first: without it, the firmware uses none of the others. */
	{"record", PARTITION_ID(ntru_provision_partition)},
	PART("seed", ntru_seed_partition)
	PART("keys", ntru_keys_partition)
	PART("queue", ntru_queue_partition)
	PART("storage", storage_partition)
#endif
	/* clang-format on */
};

static int refuse(const struct shell *sh, int err, const char *why)
{
	shell_print(sh, "error: %s (%d)", why, err);
	return err;
}

/* Returns 0, -EEXIST if some byte of the range is in use, or an error of the flash. */
static int check_blank(const struct flash_area *area, size_t offset, size_t len)
{
	uint8_t piece[PIECE_MAX];

	for (size_t done = 0; done < len; done += sizeof(piece)) {
		const size_t count = MIN(len - done, sizeof(piece));
		const int err = flash_area_read(area, (off_t)offset + (off_t)done, piece, count);

		if (err != 0) {
			return err;
		}
		for (size_t i = 0; i < count; i++) {
			if (piece[i] != flash_area_erased_val(area)) {
				return -EEXIST;
			}
		}
	}
	return 0;
}

static int status(const struct shell *sh, size_t argc, char **argv)
{
	shell_fprintf(sh, SHELL_NORMAL, "factory version=%d", PROTOCOL_VERSION);
	ARRAY_FOR_EACH_PTR(parts, part)
	{
		const struct flash_area *area;
		const bool blank = flash_area_open(part->id, &area) == 0 &&
				   check_blank(area, 0, area->fa_size) == 0;

		shell_fprintf(sh, SHELL_NORMAL, " %s=%s", part->name, blank ? "blank" : "used");
	}
	shell_fprintf(sh, SHELL_NORMAL, "\n");
	return 0;
}

static int erase(const struct shell *sh, size_t argc, char **argv)
{
	ARRAY_FOR_EACH_PTR(parts, part)
	{
		const struct flash_area *area;
		int err = flash_area_open(part->id, &area);

		if (err == 0) {
			err = flash_area_flatten(area, 0, area->fa_size);
		}
		if (err != 0) {
			return refuse(sh, err, "cannot erase the flash");
		}
	}
	shell_print(sh, "erased");
	return 0;
}

static int store(const char *name, size_t offset, const uint8_t *data, size_t len)
{
	const struct flash_area *area = NULL;
	uint8_t stored[PIECE_MAX];
	int err = -ENOENT;

	ARRAY_FOR_EACH_PTR(parts, part)
	{
		if (strcmp(name, part->name) == 0) {
			err = flash_area_open(part->id, &area);
		}
	}
	err = err != 0 ? err : check_blank(area, offset, len);
	err = err != 0 ? err : flash_area_write(area, (off_t)offset, data, len);
	err = err != 0 ? err : flash_area_read(area, (off_t)offset, stored, len);
	return err == 0 && memcmp(stored, data, len) != 0 ? -EIO : err;
}

static int write_piece(const struct shell *sh, size_t argc, char **argv)
{
	uint8_t data[PIECE_MAX];
	int err = 0;
	const unsigned long offset = shell_strtoul(argv[2], 10, &err);
	const unsigned long sent = shell_strtoul(argv[4], 16, &err);
	const size_t len = hex2bin(argv[3], strlen(argv[3]), data, sizeof(data));
	uint32_t crc = 0;

	for (int i = 1; i <= 3; i++) {
		crc = crc32_ieee_update(crc, (const uint8_t *)argv[i], strlen(argv[i]));
	}
	if (err != 0 || len == 0 || crc != sent) {
		return refuse(sh, -EBADMSG, "the line was damaged on its way");
	}
	err = store(argv[1], offset, data, len);
	if (err != 0) {
		return refuse(sh, err, err == -EEXIST ? "not blank" : "cannot write the flash");
	}
	shell_print(sh, "wrote %s %lu", argv[1], offset);
	return 0;
}

/* "write PART OFFSET HEX CRC" has the CRC-32 of the three words before it, run together. */
SHELL_STATIC_SUBCMD_SET_CREATE(commands, SHELL_CMD_ARG(erase, NULL, NULL, erase, 1, 0),
			       SHELL_CMD_ARG(status, NULL, NULL, status, 1, 0),
			       SHELL_CMD_ARG(write, NULL, NULL, write_piece, 5, 0),
			       SHELL_SUBCMD_SET_END);

SHELL_CMD_REGISTER(factory, &commands, NULL, NULL);
